"""One interface to all of Home Assistant's flow managers. The coroutines run on its loop."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.config_entries import DISCOVERY_SOURCES, SOURCE_REAUTH
from homeassistant.core import HomeAssistant, callback
from homeassistant.data_entry_flow import FlowManager, FlowResultType, UnknownFlow
from homeassistant.helpers import translation
from homeassistant.helpers.llm import substitute_translation_placeholders

from ..helpers.forms import MENU_CHOICE, Field, fields_of, lines
from ..model.values import drop_empty
from .probes import Feature, Private

_PROGRESS = Private(
    Feature.INTEGRATIONS, "data_entry_flow", "FlowManager._progress", "FlowHandler.cur_step"
)


@dataclass(frozen=True, kw_only=True, slots=True)
class Step:
    """The current step of a flow."""

    type: FlowResultType
    flow_id: str
    id: str = ""
    fields: Sequence[Field] = ()
    menu: Mapping[str, str] = field(default_factory=dict)
    errors: Mapping[str, Any] = field(default_factory=dict)
    reason: str = ""
    """Why it ended, or what it is busy with."""
    placeholders: Mapping[str, Any] = field(default_factory=dict)
    last: bool | None = None
    entry_id: str | None = None

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> Step:
        """Read what a flow handler returned."""
        menu = result.get("menu_options") or ()
        return cls(
            type=result["type"],
            flow_id=result["flow_id"],
            id=str(result.get("step_id", "")),
            fields=() if menu else fields_of(result.get("data_schema")),
            menu=menu if isinstance(menu, Mapping) else dict.fromkeys(map(str, menu), ""),
            errors=result.get("errors") or {},
            reason=result.get("reason") or result.get("progress_action") or "",
            placeholders=result.get("description_placeholders") or {},
            last=result.get("last_step"),
            entry_id=getattr(result.get("result"), "entry_id", None),
        )

    def say(self, texts: Mapping[str, str], key: str, fallback: str = "") -> str:
        """Return one of the flow's texts, filled in."""
        text = texts.get(key, fallback)
        return substitute_translation_placeholders(text, self.placeholders) or ""

    def shown(self, texts: Mapping[str, str]) -> dict[str, Any]:
        """Describe a form or a menu."""
        prefix = f"step.{self.id}"
        own = {key: self.say(texts, key) for key in texts if key.startswith(f"{prefix}.")}
        labels = {it: own.get(f"{prefix}.menu_options.{it}", self.menu[it]) for it in self.menu}
        return drop_empty(
            step=self.id,
            title=own.get(f"{prefix}.title"),
            description=own.get(f"{prefix}.description", "")[:1500],
            fields=lines(self.fields, own, prefix),
            **{MENU_CHOICE: labels},
        )


def manager(hass: HomeAssistant, sort: str) -> FlowManager[Any, Any, Any]:
    """Return what runs the flows of this sort."""
    if sort == "repair":
        return repairs_flow_manager(hass)
    entries = hass.config_entries
    managers: dict[str, FlowManager[Any, Any, Any]] = {
        "options": entries.options,
        "subentry": entries.subentries,
    }
    return managers.get(sort, entries.flow)


@callback
def async_step(hass: HomeAssistant, sort: str, flow_id: str) -> Step | None:
    """Return a flow's step. The public way to ask runs the step again, which may act."""
    _PROGRESS.require()
    flow = manager(hass, sort)._progress.get(flow_id)
    return Step.of(flow.cur_step) if flow and flow.cur_step else None


@callback
def async_abort(hass: HomeAssistant, sort: str, flow_id: str) -> None:
    """End a flow, unless it has ended."""
    with suppress(UnknownFlow):
        manager(hass, sort).async_abort(flow_id)


@callback
def async_offered(hass: HomeAssistant) -> list[Mapping[str, Any]]:
    """Return the flows that Home Assistant began itself: discoveries and new sign-ins."""
    return [
        it
        for it in hass.config_entries.flow.async_progress()
        if it["context"].get("source") in (*DISCOVERY_SOURCES, SOURCE_REAUTH)
    ]


async def async_texts(hass: HomeAssistant, domain: str, section: str) -> dict[str, str]:
    """Return the texts under a section such as `options`, in the home's language."""
    category, prefix = section.partition(".")[0], f"component.{domain}.{section}."
    texts = await translation.async_get_translations(hass, hass.config.language, category, [domain])
    return {key.removeprefix(prefix): it for key, it in texts.items() if key.startswith(prefix)}
