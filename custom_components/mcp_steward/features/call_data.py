"""Completing a service call that names music or list items in words, or that has no target."""

from collections.abc import Mapping
from typing import Any

from ..automation.services import GENERIC
from ..automation.targets import domains_of
from ..changes.calls.plan import find_service
from ..changes.calls.selection import Target, select_entities
from ..compat.services import ServiceInfo
from ..model import limits
from ..model.errors import Code, StewardError
from ..model.near import words
from ..model.values import as_list
from .base import Call
from .names import Names
from .reads import ask, event_span, forecast_type

type Data = Mapping[str, Any]

_TOOL = "ha_call_service"
_QUERY = "search_query"
_WHITES = {
    "warm": 2700,
    "soft": 3000,
    "neutral": 4000,
    "cool": 5000,
    "cold": 6000,
    "daylight": 6000,
}
_STATUSES = {
    **dict.fromkeys(("done", "complete", "checked"), "completed"),
    **dict.fromkeys(("open", "incomplete", "unchecked"), "needs_action"),
}


async def completed(  # noqa: PLR0913
    call: Call, names: Names, info: ServiceInfo, *, target: Target, exclude: Target, data: Data
) -> tuple[Target, Data]:
    """Return the target and the data as Home Assistant needs them."""
    service, scope = str(info), call.scope
    searches = service == "media_player.play_media" and _QUERY in data
    acting = await find_service(scope, "media_player.search_media") if searches else info
    if not target and info.takes_entities and service not in GENERIC:
        entities = scope.registries.entities
        visible = scope.registries.by_domain.union(domains_of(scope.registries, service))
        able = (it for it in visible - scope.hidden if acting.accepts(it, entities[it].platform))
        if sole := await names.sole(service, able):
            target = {"entity_id": [sole]}

    def aimed() -> list[str]:
        return select_entities(call.context.behaviors, scope, acting, target, exclude)

    data = _in_native_words(service, data)
    if searches:
        return await _found_media(call, names, aimed(), data)
    if service in ("todo.update_item", "todo.remove_item") and "item" in data and len(aimed()) == 1:
        return target, {**data, "item": await _items(call, names, aimed()[0], data)}
    if service == "calendar.get_events" and not data:
        return target, event_span()
    if service == "weather.get_forecasts" and "type" not in data:
        state = info.hass.states.get(aimed()[0])
        return target, {**data, "type": (state and forecast_type(state)) or "daily"}
    return target, data


def _in_native_words(service: str, data: Data) -> Data:
    """Translate the everyday words for a shade of white and for an item's status."""
    if service == "todo.add_item" and isinstance(data.get("item"), list):
        raise StewardError(
            Code.INVALID,
            "todo.add_item takes one item.",
            next="Call it for each, or give ha_apply a step for each: "
            "{kind: todo_item, config: {list, summary}}.",
        )
    if service == "todo.update_item" and (status := _STATUSES.get(_word(data, "status"))):
        return {**data, "status": status}
    if service in ("light.turn_on", "light.toggle") and (
        kelvin := _WHITES.get(_word(data, "color_name").removesuffix("white"))
    ):
        rest = {key: it for key, it in data.items() if key != "color_name"}
        return {"color_temp_kelvin": kelvin, **rest}
    return data


def _word(data: Data, key: str) -> str:
    return "".join(words(str(data.get(key, ""))[:50]))


async def _found_media(
    call: Call, names: Names, players: list[str], data: Data
) -> tuple[Target, Data]:
    """Search the player's library, and take the best result that can be played."""
    if len(players) > 1:
        raise StewardError(Code.AMBIGUOUS, "Say which player.", candidates=players[:10])
    search = {key: data[key] for key in (_QUERY, "media_filter_classes") if key in data}
    reply = await ask(call, "media_player.search_media", players[0], search, _TOOL)
    found = next((it for it in getattr(reply, "result", ()) if it.can_play), None)
    if found is None:
        raise StewardError(
            Code.NOT_FOUND, f"{players[0]} finds nothing for '{str(data[_QUERY])[:200]}'."
        )
    names.understood[str(data[_QUERY])] = found.title
    return {"entity_id": players}, {
        **{key: value for key, value in data.items() if key not in search},
        "media_content_id": found.media_content_id,
        "media_content_type": found.media_content_type,
    }


async def _items(call: Call, names: Names, entity_id: str, data: Data) -> Any:
    """Return the items as the list spells them. Of two with one name, the open one is meant."""
    items = (await ask(call, "todo.get_items", entity_id, {}, _TOOL)).get("items", ())
    summaries = [it["summary"] for it in items]
    likelier = "completed" if data.get("status") == "needs_action" else "needs_action"
    by_summary = {
        it["summary"].casefold(): it
        for it in sorted(items, key=lambda it: it.get("status") == likelier)
    }
    choices = {key: [it["summary"]] for key, it in by_summary.items()}

    def spelt(text: Any) -> Any:
        if not isinstance(text, str) or any(text == it.get("uid") for it in items):
            return text
        key = text.casefold()
        item = by_summary[key if key in choices else names.one_of("item", text, choices)]
        return item["summary"] if summaries.count(item["summary"]) == 1 else item["uid"]

    wanted = as_list(data["item"])
    if len(wanted) > limits.LIST_ITEMS:
        return data["item"]
    return [*map(spelt, wanted)] if isinstance(data["item"], list) else spelt(data["item"])
