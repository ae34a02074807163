"""ha_get_overview: the home on one page, whatever its size."""

from collections import Counter
from collections.abc import Set as AbstractSet
import heapq
from typing import Any

from homeassistant.const import __version__
from homeassistant.util import dt as dt_util

from ..helpers.batteries import low_batteries
from ..helpers.repairs import async_health
from ..helpers.thread_bridge import call_on
from ..kinds.note import overview_notes
from ..model.arguments import Arg
from ..model.values import drop_empty, encode
from ..policy.scope import CallerScope
from .base import Call, Tool
from .home_document import home_document
from .states import CAMERAS_OFF

_BUDGET = 3000
_ACTIVE = {
    "lights_on": ("light", "on"),
    "switches_on": ("switch", "on"),
    "fans_on": ("fan", "on"),
    "heating_or_cooling": ("climate", "heat", "cool", "heat_cool", "auto"),
    "playing": ("media_player", "playing"),
    "covers_open": ("cover", "open", "opening"),
    "unlocked": ("lock", "unlocked", "open"),
    "alarms_armed": (
        "alarm_control_panel",
        "armed_away",
        "armed_home",
        "armed_night",
        "armed_vacation",
    ),
    "people_home": ("person", "home"),
}
_ONLY_IN_BRIEF = ("domains", "areas_by_floor", "now", "problems")
_OPENINGS = ("door", "garage_door", "opening", "window")
_ALERTS = ("carbon_monoxide", "gas", "moisture", "problem", "safety", "smoke")


async def overview(
    scope: CallerScope, *, guest: bool, unlisted: AbstractSet[str] = frozenset()
) -> dict[str, Any]:
    """Describe the home, with as many examples as fit in 3 KB. An alert is never unlisted."""
    hass = scope.registries.hass
    health = {} if guest else await call_on(hass.loop, async_health, hass)
    registries = scope.registries

    def among(ids: AbstractSet[str], *states: str) -> set[str]:
        return {it for state in states for it in ids & registries.by_state[state]} - scope.hidden

    active = {
        name: among(registries.by_domain[domain], *states)
        for name, (domain, *states) in _ACTIVE.items()
    }
    active["doors_or_windows_open"] = among(registries.by_class.union(_OPENINGS), "on")
    wrong: dict[str, AbstractSet[str]] = {
        "alerts": among(registries.by_class.union(_ALERTS), "on")
        | among(registries.by_domain["alarm_control_panel"], "triggered")
        | among(registries.by_domain["lock"], "jammed"),
        "unavailable": registries.by_state["unavailable"] - scope.hidden,
        "low_batteries": low_batteries(hass, registries.by_class["battery"] - scope.hidden).keys(),
        "updates": among(registries.by_domain["update"], "on"),
        **{name: set(items) for name, items in health.items()},
    }
    for sets in (active, wrong) if unlisted else ():
        sets.update({name: {*ids} - unlisted for name, ids in sets.items() if name != "alerts"})
    domains = Counter(
        {
            name: len(ids - scope.hidden) if scope.hidden else len(ids)
            for name, ids in registries.by_domain.sets.items()
        }
    )
    floors: dict[str, list[str]] = {}
    for area in registries.areas.values():
        if not scope.hidden or not registries.by_area[area.id] <= scope.hidden:
            floors.setdefault(area.floor_id or "no_floor", []).append(area.id)
    head = {
        "home": hass.config.location_name,
        "version": __version__,
        "time": dt_util.now(),
        "time_zone": hass.config.time_zone,
        "temperature_unit": hass.config.units.temperature_unit,
        "entities": domains.total(),
    }
    if not guest:
        head |= await overview_notes(hass)
    firsts = {name: heapq.nsmallest(5, ids) for name, ids in (active | wrong).items()}

    def section(sets: dict[str, Any], examples: int) -> dict[str, Any]:
        return {
            name: ids_or_count(firsts[name][:examples], len(ids))
            for name, ids in sets.items()
            if ids
        }

    for examples, areas in ((5, 60), (3, 45), (2, 30), (1, 20), (0, 10)):
        each = max(1, areas // max(1, len(floors)))
        page = head | drop_empty(
            domains=dict((+domains).most_common(10 + 4 * examples)),
            areas_by_floor={
                floor: ids if len(registries.areas) <= areas else ids_or_count(ids[:each], len(ids))
                for floor, ids in list(floors.items())[:areas]
            },
            now=section(active, examples),
            problems=section(wrong, examples),
        )
        if len(encode(page)) <= _BUDGET:
            break
    return page


def ids_or_count(shown: list[str], total: int) -> Any:
    """List a few things whole, and many by their number and some examples."""
    return shown if len(shown) == total else drop_empty(count=total, some=shown)


async def _run(call: Call) -> dict[str, Any]:
    page = await overview(
        call.scope, guest=call.caller.guest, unlisted=call.context.policy.unlisted()
    )
    if call.arguments.get("detail"):
        head = {key: it for key, it in page.items() if key not in _ONLY_IN_BRIEF}
        return await home_document(call, call.scope.scrub(head))
    has_cameras = call.scope.registries.by_domain["camera"] - call.scope.hidden
    return page | {"cameras": CAMERAS_OFF} if has_cameras and not call.caller.cameras else page


TOOL = Tool(
    name="ha_get_overview",
    title="Home overview",
    description=(
        "The home on one page: time, floors and areas, what is on, what is wrong. Start here."
    ),
    arguments={"detail": Arg("boolean", "Rooms, devices and automations")},
    run=_run,
)
