"""Devices and entities that are unavailable, by integration."""

from collections.abc import AsyncIterator

from homeassistant.config_entries import ConfigEntry, ConfigEntryState

from ....compat import lookups
from ....index.entity_info import EntityInfo
from ....model.text import Text, from_core, listed
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Place, Severity


def failed_entry(context: AuditContext, entity_id: str) -> ConfigEntry | None:
    """Return the config entry behind an entity, if it is not running."""
    known = lookups.entity(context.hass, entity_id)
    entry = known and lookups.config_entry(context.hass, known.config_entry_id or "")
    return entry if entry and entry.state is not ConfigEntryState.LOADED else None


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    down: dict[str, list[EntityInfo]] = {}
    async for info in context.entities(context.registries.by_state["unavailable"]):
        state = context.state(info.entity_id)
        orphan = (
            state and state.attributes.get("restored") and not failed_entry(context, info.entity_id)
        )
        if info.domain not in ("automation", "script") and not orphan:
            down.setdefault(info.device_id or info.entity_id, []).append(info)
    async for info in context.entities(
        min(it.entity_id for it in entities) for entities in down.values()
    ):
        entities = down[info.device_id or info.entity_id]
        ids = sorted(it.entity_id for it in entities)
        family = context.family(info)
        whole = len(entities) >= len(family)
        # An idle washing machine has no programme, and a television that is off does not answer.
        usual = not whole or any(it.domain == "media_player" for it in family)
        entry = failed_entry(context, info.entity_id)
        if usual and not entry and not any(map(context.is_used, ids)):
            continue
        source = info.platform or info.domain
        key = "finding.unavailable" if whole else "finding.partly_unavailable"
        words = Text(key, name=context.owner_name(info), entities=listed(ids, 3))
        why = f" Its integration is not running ({entry.state.value})." if entry else ""
        yield Finding(
            Severity.ERROR if entry else Severity.INFO if usual else Severity.WARNING,
            Place("entity", info.entity_id),
            words + why if entry else words,
            Text(
                "findings.idle_or_unavailable" if usual and not entry else "findings.unavailable",
                count=SEVERAL,
                integration=from_core(f"{source}.title", source),
            ),
            for_owner=Text("finding.integration_down", finding=words) if entry else None,
        )


CHECK = Check("unavailable", _run)
