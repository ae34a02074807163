"""A simulated house for the demo, the tests and the benchmarks.

`folder.write_house` writes a config folder; `process.HouseProcess` runs Home Assistant on it.
The same options always give the same house, but for its password and the dates of its history.

Unless the house is clean, these faults are planted:

- `automation.pantry_light` turns on `light.pantry_celing`, a typo for `light.pantry_ceiling`.
- `automation.dinner_bell` fails when run: its template reads an unavailable sensor.
- The device Shed (`sensor.shed_temperature`, `sensor.shed_humidity`) is unavailable.
- `sensor.workshop_smoke_battery` is at 4%.
- `sensor.freezer_temperature` last reported six days ago.
- The dashboard has a card for `switch.christmas_tree`, which does not exist.
"""
