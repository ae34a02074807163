"""Helpers, labels and blueprints that nothing uses."""

from collections.abc import AsyncIterator
from functools import partial

from ....compat import lookups
from ....const import DOMAIN
from ....kinds.index.configs import IndexedConfig, index_key
from ....kinds.registries import entity_settings
from ....model.text import Text
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Place, Severity
from ..fixes import changing

_INPUTS = ("input_", "counter.", "timer.", "schedule.")


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    if context.unread:
        context.gaps.append(Text("gap.unused"))
        return
    async for entry in context.entries("helper", "blueprint"):
        place = Place.of(entry)
        if entry.kind == "helper" and _is_unused_helper(context, entry):
            # No fix: a generated dashboard or an outside system may use it unseen.
            message = Text("finding.unused_helper")
            yield Finding(
                Severity.INFO, place, message, Text("findings.unused_helper", count=SEVERAL)
            )
        # Home Assistant brings its own examples, and so do we.
        elif (
            entry.kind == "blueprint"
            and place.id.split("/")[1] not in ("homeassistant", DOMAIN)
            and not entry.item.facts
        ):
            remove = partial(changing, context, place, None)
            yield Finding(
                Severity.INFO,
                place,
                Text("finding.unused_blueprint"),
                Text("findings.unused_blueprint", count=SEVERAL),
                remove,
            )
    registries = context.registries
    on_areas = {label for area in registries.areas.values() for label in area.labels}
    for label in list(registries.labels.values()):
        key = label.label_id
        if not (
            registries.by_label[key]
            or registries.labelled_devices[key]
            or key in on_areas
            or any(context.is_used(index_key("label", it)) for it in (key, label.name))
        ):
            place = Place("label", key)
            remove = partial(changing, context, place, None)
            yield Finding(
                Severity.INFO,
                place,
                Text("finding.unused_label"),
                Text("findings.unused_label", count=SEVERAL),
                remove,
            )


def _is_unused_helper(context: AuditContext, entry: IndexedConfig) -> bool:
    entity_id = entry.item.entity_id or ""
    state = context.state(entity_id)
    # A derived sensor is of use for its history alone.
    if state is None or not entity_id.startswith(_INPUTS):
        return False
    info, known = (
        context.registries.entities[entity_id],
        lookups.entity(context.hass, entity_id),
    )
    keys = [entity_id, *(index_key("label", it) for it in info.labels), known.id if known else ""]
    return not (
        any(map(context.is_used, keys))
        # An area puts it on the generated dashboard, and a user in its context has set it by hand.
        or info.area_id
        or state.context.user_id
        or entity_settings.settings(context.hass, entity_id).get("exposed_to")
    )


CHECK = Check("unused", _run, on_request=True)
