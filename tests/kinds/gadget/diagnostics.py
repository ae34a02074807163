async def async_get_config_entry_diagnostics(hass, entry):
    return {
        "entry": dict(entry.data),
        "radio": {"channel": 11, "network_key": "0011223344"},
        "log": [f"line {number}" for number in range(1000)],
    }
