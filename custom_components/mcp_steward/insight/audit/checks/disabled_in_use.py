"""Disabled entities that something relies on."""

from collections.abc import AsyncIterator
from functools import partial

from homeassistant.helpers import entity_registry as er

from ....automation.references import is_switched_off
from ....home.hop import paced
from ..finding import Finding, Place, Severity
from ..fixes import changing
from ..survey import Check, Survey


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    registry = er.async_get(survey.hass)
    async for entry in survey.entries():
        if entry.kind == "snapshot" or survey.is_off(entry):
            continue
        seen = set()
        async for it in paced(entry.references):
            known = registry.async_get(it.id) if it.kind in ("entity", "maybe") else None
            if (
                known is None
                or known.disabled_by is None
                or known.entity_id in seen
                or not survey.view.has(known.entity_id)
                or "exclude" in it.path
                or is_switched_off(entry.item.config, it.path)
            ):
                continue
            seen.add(known.entity_id)
            # What a person disabled is not ours to enable.
            by_default = known.disabled_by is er.RegistryEntryDisabler.INTEGRATION
            enable = partial(
                changing, survey, Place("entity", known.entity_id), {"disabled": False}
            )
            yield Finding(
                Severity.WARNING,
                Place.of(entry, it.path),
                f"It uses {known.entity_id}, which is disabled (by: {known.disabled_by}).",
                f"# objects use the disabled {known.entity_id}.",
                enable if by_default else None,
            )


CHECK = Check("disabled_in_use", _run, for_drafts=True)
