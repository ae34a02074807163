blueprint:
  name: Light on motion
  domain: automation
  input:
    motion:
      name: Motion sensor
      selector:
        entity:
          filter:
            domain: binary_sensor
    light:
      name: Light
      selector:
        entity:
          filter:
            domain: light

triggers:
  - trigger: state
    entity_id: !input motion
    to: "on"
actions:
  - action: light.turn_on
    target:
      entity_id: !input light
