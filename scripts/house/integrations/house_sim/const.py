"""Names shared across the simulation."""

DOMAIN = "house_sim"

# The key in hass.data of the commands that devices have received.
CALLS = "house_sim.calls"

PLATFORMS = (
    "alarm_control_panel",
    "binary_sensor",
    "button",
    "camera",
    "climate",
    "cover",
    "device_tracker",
    "fan",
    "light",
    "lock",
    "media_player",
    "number",
    "select",
    "sensor",
    "siren",
    "switch",
    "update",
    "valve",
)
