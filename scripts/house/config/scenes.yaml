- id: movie_night
  name: Movie night
  entities:
    light.living_room_ceiling: "off"
    light.living_room_floor_lamp:
      state: "on"
      brightness: 40

- id: cooking
  name: Cooking
  entities:
    light.kitchen_ceiling:
      state: "on"
      brightness: 255
    light.kitchen_lamp:
      state: "on"
      brightness: 255
