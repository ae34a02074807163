
# Odds and ends

- id: pantry_light
  alias: Pantry light
  triggers:
    - trigger: state
      entity_id: binary_sensor.pantry_door
      to: "on"
  actions:
    - action: light.turn_on
      target:
        entity_id: light.pantry_celing

- id: dinner_bell
  alias: Dinner bell
  triggers:
    - trigger: state
      entity_id: input_button.dinner_bell
  actions:
    - action: persistent_notification.create
      data:
        message: "Dinner! It is {{ states('sensor.shed_temperature') | float | round }} °C outside."
