"""Home Assistant loads a config entry only if its integration has a flow."""

from homeassistant.config_entries import ConfigFlow, ConfigFlowResult

from .const import DOMAIN


class SimulationFlow(ConfigFlow, domain=DOMAIN):
    """The entries are written with the config folder."""

    async def async_step_user(self, _user_input: object = None) -> ConfigFlowResult:
        """Refuse a second house."""
        return self.async_abort(reason="single_instance_allowed")
