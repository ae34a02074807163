"""Setting up, and the Configure screen with each client's URL."""

from __future__ import annotations

import re
from typing import Any, override
from urllib.parse import quote

from homeassistant.components import webhook
from homeassistant.config_entries import (
    ConfigEntry,
    ConfigEntryState,
    ConfigFlow,
    ConfigFlowResult,
    OptionsFlow,
)
from homeassistant.const import CONF_NAME
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import config_validation as cv, selector

from .const import DOMAIN, NAME, PANEL_PATH
from .ha_version import IS_SUPPORTED, VERSIONS

if IS_SUPPORTED:
    import probatio

    from .api.connection import addresses
    from .api.editing import async_edit_settings
    from .compat.storage import NotSavedError
    from .helpers.translation import async_get_translator
    from .model.caller import Profile
    from .model.errors import Code, StewardError
    from .policy.merging import with_changes
    from .policy.store import PolicyStore

_SWITCHES = ("read_only", "ask_always", "local_only", "llm_api", "lan_enabled")
_PLACES = {"cloud": "Nabu Casa", "external": "External", "local": "Local", "lan": "LAN port"}
# The most used of the apps for which the panel has steps, by its names for them.
_APPS = ("Claude", "Claude Desktop", "Claude Code", "ChatGPT", "Codex", "Cursor", "VS Code")


class StewardConfigFlow(ConfigFlow, domain=DOMAIN):
    """Asks for the first client, and ends on its URL."""

    @override
    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Create the entry."""
        if not IS_SUPPORTED:
            return self.async_abort(reason="too_old", description_placeholders=VERSIONS)
        if user_input is None:
            return self.async_show_form(step_id="user", data_schema=_first_client())
        return self.async_create_entry(
            title=NAME, data=user_input | {CONF_NAME: user_input[CONF_NAME].strip() or "Assistant"}
        )

    @override
    async def async_on_create_entry(self, result: ConfigFlowResult) -> ConfigFlowResult:
        """Show the URL, which exists only once the entry is set up, and a link for each app."""
        entry = result["result"]
        if entry.state is not ConfigEntryState.LOADED:
            return result
        welcome = f"{PANEL_PATH}/welcome"
        result["description"] = "connect"
        result["description_placeholders"] = {
            "urls": _urls(self.hass, entry.runtime_data.store),
            "apps": " · ".join(f"[{app}]({welcome}?app={quote(app)})" for app in _APPS),
            "welcome": welcome,
        }
        return result

    @staticmethod
    @callback
    @override
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlow:
        """Return the Configure screen."""
        return StewardOptionsFlow()


class StewardOptionsFlow(OptionsFlow):
    """Shows the URLs and the main switches, which are kept in our own store."""

    def __init__(self) -> None:
        self._seen: dict[str, Any] = {}
        """The values that the screen showed, so that only what the person changed is saved."""

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Show the screen, or save it."""
        if self.config_entry.state is not ConfigEntryState.LOADED:
            return self.async_abort(reason="not_loaded")
        runtime, refusal = self.config_entry.runtime_data, ""
        store: PolicyStore = runtime.store
        fields: dict[str, Any] = dict.fromkeys(_SWITCHES, bool) | {"lan_port": cv.port}
        if user_input is None:
            self._seen = {key: getattr(store.settings, key) for key in fields}
        else:
            try:
                await async_edit_settings(
                    runtime, lambda it: with_changes(it, user_input, self._seen), from_form=True
                )
            except NotSavedError:
                return self.async_abort(reason="not_saved")
            except StewardError as err:
                if err.code is Code.CONFLICT:
                    key = err.details["field"]
                    self._seen[key] = user_input[key] = getattr(store.settings, key)
                refusal = (await async_get_translator(self.hass)).translate(err.message)
            else:
                return self.async_create_entry(data={})
        shown = self._seen | (user_input or {})
        schema = {probatio.Required(key, default=shown[key]): it for key, it in fields.items()}
        return self.async_show_form(
            step_id="init",
            data_schema=probatio.Schema(schema),
            errors={"base": "refused"} if refusal else None,
            description_placeholders={"urls": _urls(self.hass, store), "refusal": refusal},
        )


def _first_client() -> probatio.Schema:
    profiles = selector.SelectSelectorConfig(options=list(Profile), translation_key="profile")
    return probatio.Schema(
        {
            probatio.Required(CONF_NAME, default="Assistant"): probatio.All(
                str, probatio.Length(min=1, max=64)
            ),
            probatio.Required("profile", default=Profile.BUILD.value): selector.SelectSelector(
                profiles
            ),
        }
    )


def _urls(hass: HomeAssistant, store: PolicyStore) -> str:
    bases = addresses(hass, store.settings)
    lines = []
    for client in store.clients.values():
        if not client.webhook_id:
            continue
        path = webhook.async_generate_path(client.webhook_id)
        # The screen renders Markdown, and a name must stay text.
        name = re.sub(r"[^\w ]", lambda found: f"&#{ord(found[0])};", client.name).replace(
            "_", "&#95;"
        )
        lines += ["", f"**{name}** ({client.profile})", ""]
        lines += [f"- {_PLACES[place]}: `{base}{path}`" for place, base in bases.items()] or [
            f"- `{path}`"
        ]
    return "\n".join(lines)
