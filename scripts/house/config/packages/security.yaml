# Everything about the alarm lives here, out of reach of the automation editor.

input_boolean:
  auto_arm:
    name: Auto Arm
    initial: true

automation:
  # zone.home counts the people who are at home.
  - id: arm_when_empty
    alias: Arm the alarm when everyone has left
    triggers:
      - trigger: numeric_state
        entity_id: zone.home
        below: 1
        for: "00:10:00" # Long enough to take out the bins.
    conditions:
      - condition: state
        entity_id: input_boolean.auto_arm
        state: "on"
    actions:
      - action: alarm_control_panel.alarm_arm_away
        target:
          entity_id: alarm_control_panel.home
        data:
          code: !secret alarm_code
