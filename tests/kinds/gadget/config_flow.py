import asyncio

import probatio as vol

from homeassistant.config_entries import ConfigFlow, ConfigSubentryFlow, OptionsFlowWithReload
from homeassistant.helpers import selector

PASSWORD = selector.TextSelector({"type": "password"})
HOST = vol.Schema({vol.Required("host"): str, vol.Optional("phrase"): PASSWORD})
LOGIN = vol.Schema({vol.Required("user"): str, vol.Required("phrase"): PASSWORD})
OPTIONS = vol.Schema(
    {
        vol.Optional("interval"): vol.All(int, vol.Range(min=1, max=60)),
        vol.Optional("nickname"): str,
        vol.Optional("phrase"): PASSWORD,
        vol.Optional("proxy_url"): str,
        vol.Optional("prompt"): str,
        vol.Optional("watched"): selector.EntitySelector(),
        vol.Optional("on_press"): selector.ActionSelector(),
    }
)


class Flow(ConfigFlow, domain="gadget"):
    task = None

    @staticmethod
    def async_get_options_flow(entry):
        return Options()

    @classmethod
    def async_get_supported_subentry_types(cls, entry):
        return {"channel": Channel}

    async def async_step_user(self, answers=None):
        return self.async_show_menu(menu_options=["local", "account", "cloud", "pair"])

    async def async_step_local(self, answers=None):
        if answers and answers["host"] != "nowhere":
            self._async_abort_entries_match({"host": answers["host"]})
            return self.async_create_entry(title=answers["host"].title(), data=answers)
        errors = {"host": "cannot_connect"} if answers else None
        return self.async_show_form(step_id="local", data_schema=HOST, errors=errors)

    async def async_step_account(self, answers=None):
        return self.async_show_form(step_id="account", data_schema=LOGIN)

    async def async_step_cloud(self, answers=None):
        return self.async_external_step(step_id="cloud", url="https://example.invalid/?state=xyz")

    async def async_step_pair(self, answers=None):
        self.task = self.task or self.hass.async_create_task(asyncio.sleep(0.01))
        if self.task.done():
            return self.async_show_progress_done(next_step_id="local")
        return self.async_show_progress(progress_action="pairing", progress_task=self.task)

    async def async_step_integration_discovery(self, found):
        await self.async_set_unique_id(found["host"])
        self.context["title_placeholders"] = {"name": found["host"]}
        return await self.async_step_confirm()

    async def async_step_confirm(self, answers=None):
        if answers is None:
            return self.async_show_form(
                step_id="confirm", description_placeholders={"name": self.unique_id}
            )
        return self.async_create_entry(title=self.unique_id, data={"host": self.unique_id})

    async def async_step_reauth(self, data):
        schema = self.add_suggested_values_to_schema(LOGIN, data)
        return self.async_show_form(step_id="account", data_schema=schema)

    async def async_step_reconfigure(self, answers=None):
        entry = self._get_reconfigure_entry()
        if answers:
            return self.async_update_reload_and_abort(entry, data=answers)
        schema = self.add_suggested_values_to_schema(HOST, entry.data)
        return self.async_show_form(step_id="reconfigure", data_schema=schema)


class Options(OptionsFlowWithReload):
    async def async_step_init(self, answers=None):
        if answers is not None:
            return self.async_create_entry(data=answers)
        schema = self.add_suggested_values_to_schema(OPTIONS, self.config_entry.options)
        return self.async_show_form(data_schema=schema)


class Channel(ConfigSubentryFlow):
    SCHEMA = vol.Schema({vol.Required("number"): int, vol.Optional("label"): str})

    async def async_step_user(self, answers=None):
        if answers:
            return self.async_create_entry(title=f"Channel {answers['number']}", data=answers)
        return self.async_show_form(data_schema=self.SCHEMA)

    async def async_step_reconfigure(self, answers=None):
        if answers:
            subentry = self._get_reconfigure_subentry()
            return self.async_update_and_abort(self._get_entry(), subentry, data=answers)
        return self.async_show_form(data_schema=self.SCHEMA)
