movie_time:
  alias: Movie time
  sequence:
    - action: scene.turn_on
      target:
        entity_id: scene.movie_night
    - action: media_player.turn_on
      target:
        entity_id: media_player.living_room_tv

# Run from the tablet by the bed.
good_night:
  alias: Good night
  sequence:
    - action: light.turn_off
      target:
        floor_id: ground_floor
    - action: light.turn_on
      target:
        entity_id: light.bedroom_bedside_lamp
      data:
        brightness_pct: "{{ states('input_number.night_brightness') | int(15) }}"
    - action: lock.lock
      target:
        entity_id: lock.front_door
