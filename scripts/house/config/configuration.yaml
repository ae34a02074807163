# No default_config: it would scan the network.
homeassistant:
  packages: !include_dir_named packages

automation: !include automations.yaml
script: !include scripts.yaml
scene: !include scenes.yaml

sun:

input_boolean:
  guest_mode:
    name: Guest Mode
    icon: mdi:account-plus
  vacation_mode:
    name: Vacation Mode
    icon: mdi:beach

input_number:
  night_brightness:
    name: Night Brightness
    min: 1
    max: 100
    initial: 15
    unit_of_measurement: "%"

input_select:
  house_mode:
    name: House Mode
    options: [Home, Away, Night]

input_text:
  fridge_note:
    name: Fridge Note
    initial: Buy oat milk

input_datetime:
  wake_up:
    name: Wake Up
    has_time: true
    initial: "06:45"

input_button:
  dinner_bell:
    name: Dinner Bell

counter:
  coffees:
    name: Coffees

timer:
  laundry:
    name: Laundry
    duration: "01:30:00"
