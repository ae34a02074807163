"""Helpers, labels and blueprints that nothing uses."""

from collections.abc import AsyncIterator
from functools import partial

from homeassistant.helpers import entity_registry as er

from ....graph.library import Entry, index_key
from ....home import entities
from ....home.hop import paced
from ....model.const import DOMAIN
from ..finding import Finding, Place, Severity
from ..fixes import changing
from ..survey import Check, Survey

_INPUTS = ("input_", "counter.", "timer.", "schedule.")


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    if survey.unread:
        survey.gaps.append("Not run: what could not be read may use any of them.")
        return
    async for entry in survey.entries("helper", "blueprint"):
        place = Place.of(entry)
        if entry.kind == "helper" and _is_unused_helper(survey, entry):
            # No fix: a generated dashboard or an outside system may use it unseen.
            message = "No configuration names this helper, and no voice assistant has it."
            yield Finding(Severity.INFO, place, message, "# helpers seem unused.")
        # Home Assistant brings its own examples, and so do we.
        elif (
            entry.kind == "blueprint"
            and place.id.split("/")[1] not in ("homeassistant", DOMAIN)
            and not entry.item.facts
        ):
            remove = partial(changing, survey, place, None)
            yield Finding(
                Severity.INFO,
                place,
                "Nothing uses this blueprint.",
                "# blueprints are unused.",
                remove,
            )
    mirror = survey.mirror
    on_areas = {label for area in mirror.areas.values() for label in area.labels}
    async for label in paced(list(mirror.labels.values())):
        key = label.label_id
        if not (
            mirror.by_label[key]
            or mirror.labelled_devices[key]
            or key in on_areas
            or any(survey.is_used(index_key("label", it)) for it in (key, label.name))
        ):
            place = Place("label", key)
            remove = partial(changing, survey, place, None)
            yield Finding(
                Severity.INFO,
                place,
                "Nothing has or names this label.",
                "# labels are unused.",
                remove,
            )


def _is_unused_helper(survey: Survey, entry: Entry) -> bool:
    entity_id = entry.item.entity_id or ""
    state = survey.state(entity_id)
    # A derived sensor is of use for its history alone.
    if state is None or not entity_id.startswith(_INPUTS):
        return False
    card, known = survey.mirror.cards[entity_id], er.async_get(survey.hass).async_get(entity_id)
    keys = [entity_id, *(index_key("label", it) for it in card.labels), known.id if known else ""]
    return not (
        any(map(survey.is_used, keys))
        # An area puts it on the generated dashboard, and a user in its context has set it by hand.
        or card.area_id
        or state.context.user_id
        or entities.settings(survey.hass, entity_id).get("exposed_to")
    )


CHECK = Check("unused", _run, on_request=True)
