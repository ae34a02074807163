"""An integration that publishes tools."""


async def async_setup(hass, config):
    hass.data["greenhouse"] = []
    return True
