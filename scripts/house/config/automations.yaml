# Lighting

- id: hallway_motion_light
  alias: Hallway motion light
  description: Light the hallway while someone is in it.
  triggers:
    - trigger: state
      entity_id: binary_sensor.hallway_motion
      to: "on"
  conditions:
    # Guests sleep next to the hallway.
    - condition: state
      entity_id: input_boolean.guest_mode
      state: "off"
  actions:
    - action: light.turn_on
      target:
        entity_id: light.hallway_ceiling
      data:
        brightness_pct: 60 # Full brightness dazzles at night.

- id: hallway_light_off
  alias: Hallway light off
  triggers:
    - trigger: state
      entity_id: binary_sensor.hallway_motion
      from: "on"
      to: "off"
      for: "00:05:00"
  actions:
    - action: light.turn_off
      target:
        entity_id: light.hallway_ceiling

- id: vacation_porch_light
  alias: Porch light on vacation
  triggers:
    - trigger: sun
      event: sunset
      offset: "-00:15:00"
  conditions:
    - condition: state
      entity_id: input_boolean.vacation_mode
      state: "on"
  actions:
    - action: light.turn_on
      target:
        entity_id: light.porch_light

- id: office_motion_light
  alias: Office motion light
  use_blueprint:
    path: house/motion_light.yaml
    input:
      motion: binary_sensor.office_motion
      light: light.office_desk_lamp

# Too eager in winter; try again in spring.
# - id: kitchen_morning
#   alias: Kitchen in the morning
#   triggers:
#     - trigger: time
#       at: "06:30:00"
#   actions:
#     - action: switch.turn_on
#       target:
#         entity_id: switch.coffee_maker

# Air and water

- id: bathroom_fan
  alias: Bathroom fan after a shower
  triggers:
    - trigger: numeric_state
      entity_id: sensor.bathroom_humidity
      above: 75
  actions:
    - action: fan.turn_on
      target:
        entity_id: fan.bathroom_fan

- id: leak_warning
  alias: Warn of a leak
  triggers:
    - trigger: state
      entity_id: binary_sensor.laundry_room_leak
      to: "on"
  actions:
    - action: persistent_notification.create
      data:
        title: Water leak
        message: "Water by the washing machine at {{ now().strftime('%H:%M') }}."
