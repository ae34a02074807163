"""What acting on a config entry means for the policy."""

from collections.abc import Iterator, Mapping
import re
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.helpers.template import is_template_string

from ...automation.behavior import Revision
from ...automation.parser import parse_actions
from ...compat import lookups
from ...const import DOMAIN
from ...model.effects import Effect, Hazard
from ...model.trees import leaves
from ...model.values import strings
from ..base import Impact, Undo, Workspace

_AGENT_DOMAINS = ("conversation.", "ai_task.", "assist_satellite.")
_AGENT_KEYS = frozenset({"llm_hass_api", "prompt"})
# Their options decide what something outside may see or command.
_BRIDGES = frozenset({"esphome", "homekit", "knx", "mcp", "mcp_server", "mqtt", "zha", "zwave_js"})
_OUTWARD_KEY = re.compile(
    r"host|url|uri|address|server|broker|port\b|proxy|endpoint|resource|ssl|tls|path|file|folder"
    r"|command|query|script|arguments|(?:^|_)ip(?:_|$)"
)
_OUTWARD_VALUE = re.compile(r"://|^/|^\d+(?:\.\d+){3}")


def forbidden(domain: str) -> list[Effect]:
    """Return a forbidden effect if the domain is this integration's own."""
    own = Effect(action=f"change {DOMAIN}", hazard=Hazard.FORBIDDEN)
    return [own] if domain == DOMAIN else []


def entry_impact(
    workspace: Workspace, entry: ConfigEntry, verb: str | None, undo: Undo = Undo.EXACT
) -> Impact:
    """Return the impact of stopping or starting an entry.

    With no `verb`, the act leaves it running.
    """
    if verb is None:
        return Impact(hazards=forbidden(entry.domain))
    stops = Effect(action=f"{verb} {entry.title} ({entry.domain})", hazard=Hazard.DISRUPTIVE)
    return Impact(
        hazards=[stops, *forbidden(entry.domain)],
        entities=lookups.config_entry_entity_ids(workspace.hass, entry.entry_id),
        undo=undo,
    )


def answers_impact(
    workspace: Workspace, domain: str, entry: ConfigEntry | None, answers: Mapping[str, Any]
) -> Impact:
    """Describe giving an integration these settings."""
    own = (
        lookups.config_entry_entity_ids(workspace.hass, entry.entry_id) if entry and answers else []
    )
    entities = workspace.registries.entities
    texts = (lookups.resolve_entity_id(workspace.hass, it) for it in strings(answers))
    nested = [it for it in answers.values() if isinstance(it, (list, dict))]
    hazards = [
        Effect(action=f"{what} {domain}", hazard=hazard)
        for what, hazard in (_hazards(domain, entry, own, answers) if answers else ())
    ]
    return Impact(
        hazards=hazards + forbidden(domain),
        entities=sorted({*own, *(it for it in texts if it and it in entities)}),
        revisions=[
            Revision(domain, None, parse_actions([it for it in nested if _are_actions(it)]))
        ],
    )


def _are_actions(value: Any) -> bool:
    return any(
        path[-1] in ("action", "service", "event", "scene", "device_id")
        for path, _ in leaves(value)
    )


def _hazards(
    domain: str, entry: ConfigEntry | None, own: list[str], answers: Mapping[str, Any]
) -> Iterator[tuple[str, Hazard]]:
    keys = {step for path, _ in leaves(dict(answers)) for step in path if isinstance(step, str)}
    texts = list(strings(answers))
    if any(it.startswith(_AGENT_DOMAINS) for it in own) or not _AGENT_KEYS.isdisjoint(
        {*keys, *(entry.options if entry else ())}
    ):
        yield "change a conversation agent of", Hazard.PROTECTION
    if domain in _BRIDGES:
        yield "change what passes through", Hazard.PROTECTION
    if any(map(is_template_string, texts)):
        yield "give a template to", Hazard.CODE
    if any(map(_OUTWARD_KEY.search, keys)) or any(map(_OUTWARD_VALUE.search, texts)):
        yield "give an address, a file or a command to", Hazard.DISCLOSURE
