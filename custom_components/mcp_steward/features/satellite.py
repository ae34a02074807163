"""The tools that only a conversation agent gets: timers and announcements."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from homeassistant.core import Context
from homeassistant.helpers import intent

from ..automation.actions import direct_call
from ..automation.reach import Reach
from ..automation.routes import DIRECT
from ..changes.calls.plan import find_service, plan_call
from ..const import DOMAIN
from ..helpers.thread_bridge import run_on
from ..index.targets import indirect
from ..model.arguments import Arg, texts
from ..model.caller import Caller, Profile
from ..model.effects import Effect
from ..model.errors import Code, StewardError
from ..model.plan import Outcome, Plan, Status
from ..model.values import drop_empty
from ..policy.scope import CallerScope
from .base import Call, Tool

type Timer = Mapping[str, Any]

_STATUS = "status"
# By action: Home Assistant's intent, the service that does the same to a timer list, and the result.
_ACTIONS = {
    "start": (intent.INTENT_START_TIMER, "create_timer", "Started"),
    "cancel": (intent.INTENT_CANCEL_TIMER, "cancel_timer", "Cancelled"),
    "cancel_all": (intent.INTENT_CANCEL_ALL_TIMERS, "cancel_timer", "Cancelled"),
    "pause": (intent.INTENT_PAUSE_TIMER, "pause_timer", "Paused"),
    "resume": (intent.INTENT_UNPAUSE_TIMER, "unpause_timer", "Resumed"),
    "add": (intent.INTENT_INCREASE_TIMER, "add_time", "Extended"),
    "subtract": (intent.INTENT_DECREASE_TIMER, "subtract_time", "Shortened"),
}
_TAKE_A_DURATION = ("start", "add", "subtract")
_UNITS = {"hour": 3600, "minute": 60, "second": 1}
_MOST_TIMERS = 50
_WEEK = 7 * 86400


def _spoken(seconds: float) -> str:
    left, parts = round(seconds), []
    for unit, size in _UNITS.items():
        count, left = divmod(left, size)
        parts += [f"{count} {unit}{'s' * (count > 1)}"] * bool(count)
    return " ".join(parts) or "0 seconds"


def _seconds(values: Mapping[str, Any], prefix: str = "") -> int:
    return round(sum(float(values.get(f"{prefix}{it}s", 0)) * size for it, size in _UNITS.items()))


def describe_timer(timer: Timer) -> dict[str, Any]:
    """Return a timer's name, length and time left, in words."""
    return drop_empty(
        name=timer["name"],
        set_for=_spoken(_seconds(timer, "start_")),
        left=_spoken(timer["total_seconds_left"]),
        paused=None if timer["is_active"] else True,
    )


async def _handle(
    scope: CallerScope, caller: Caller, name: str, slots: Mapping[str, Any], context: Context
) -> intent.IntentResponse:
    """Run one of Home Assistant's intents.

    The slots are built here, and never hold a `conversation_command`, which no policy would see.
    """
    hass = scope.registries.hass
    work = intent.async_handle(
        hass,
        DOMAIN,
        name,
        {key: {"value": value} for key, value in slots.items()},
        context=context,
        device_id=caller.device_id,
    )
    try:
        return await run_on(hass.loop, work)
    except intent.IntentError as err:
        raise StewardError(Code.FAILED, f"{err.__cause__ or err}.") from err


def _lists(scope: CallerScope, device_id: str | None) -> set[str]:
    return set(scope.registries.by_device[device_id] & scope.registries.by_domain["timer_list"])


async def _all_timers(scope: CallerScope, caller: Caller) -> list[Timer]:
    context = Context(caller.user_id)
    response = await _handle(scope, caller, intent.INTENT_TIMER_STATUS, {}, context)
    return list(response.speech_slots["timers"])


def _is_visible(scope: CallerScope, timer: Timer) -> bool:
    return _lists(scope, timer["device_id"]).isdisjoint(scope.withheld)


async def timers(scope: CallerScope, caller: Caller) -> list[Timer]:
    """Return the home's timers, nearest first, without those of a timer list that the owner hid."""
    return [it for it in await _all_timers(scope, caller) if _is_visible(scope, it)]


async def _status(call: Call) -> dict[str, Any]:
    return {"timers": [describe_timer(it) for it in await timers(call.scope, call.caller)]}


def _chosen(call: Call, found: list[Timer]) -> tuple[list[Timer], dict[str, Any]]:
    """Return the timers that may be meant, and the slots by which Home Assistant finds them."""
    arguments, slots = call.arguments, dict[str, Any]()
    visible = [it for it in found if _is_visible(call.scope, it)]
    if arguments["action"] != "cancel_all":
        if "name" in arguments:
            names = {it["name"]: [it["name"]] for it in visible if it["name"]}
            slots["name"] = call.names.one_of("timer", arguments["name"], names)
            found = [it for it in found if it["name"] == slots["name"]]
        # In "cancel the five minute timer", the duration picks the timer.
        picks = "start_" if arguments["action"] in _TAKE_A_DURATION else ""
        if length := _seconds(arguments, "start_") or _seconds(arguments, picks):
            slots["start_seconds"] = length
            found = [it for it in found if _seconds(it, "start_") == length]
    running = [describe_timer(it) for it in visible]
    if not any(it in visible for it in found):
        raise StewardError(Code.NOT_FOUND, "There is no such timer.", timers=running)
    if not all(it in visible for it in found):
        raise StewardError(Code.AMBIGUOUS, "Say which timer, by its name.", timers=running)
    return found, slots


async def _plan_timer(call: Call) -> Plan:
    scope, caller, action = call.scope, call.caller, call.arguments["action"]
    if action == _STATUS:
        return Plan(summary="", effects=(), run=None, preview=await _status(call))
    name, service, done = _ACTIONS[action]
    seconds = _seconds(call.arguments)
    if action in _TAKE_A_DURATION and not 0 < seconds <= _WEEK:
        raise StewardError(Code.INVALID, "Give hours, minutes or seconds, up to a week in all.")
    found = await _all_timers(scope, caller)
    if action != "start":
        meant, slots = _chosen(call, found)
        lists = set[str]().union(*(_lists(scope, it["device_id"]) for it in meant))
    elif sum(it["device_id"] == caller.device_id for it in found) >= _MOST_TIMERS:
        raise StewardError(Code.LIMIT, f"A device has at most {_MOST_TIMERS} timers.")
    else:
        slots, lists = drop_empty(name=call.arguments.get("name")), _lists(scope, caller.device_id)
        if not lists.isdisjoint(scope.withheld):
            raise StewardError(Code.DENIED, "The owner has hidden this device's timers.")
    if action in _TAKE_A_DURATION:
        minutes, slots["seconds"] = divmod(seconds, 60)
        slots["hours"], slots["minutes"] = divmod(minutes, 60)

    async def run(context: Context) -> Outcome:
        before = {it["id"]: it for it in await timers(scope, caller)}
        await _handle(scope, caller, name, slots, context)
        after = {it["id"]: it for it in await timers(scope, caller)}
        changed = [
            it for key, it in (before | after).items() if _differs(before.get(key), after.get(key))
        ]
        result = "; ".join(_result(done, it, is_left=it["id"] in after) for it in changed)
        return Outcome(Status.APPLIED if changed else Status.UNKNOWN, drop_empty(result=result))

    effects = [Effect(action=f"timer_list.{service}")]
    if lists:
        openings = await call.context.policy.openings()
        reach = Reach(openings.behaviors, openings.interest)
        reach.action(direct_call(f"timer_list.{service}", {}, sorted(lists)), DIRECT)
        effects = await reach.effects()
    summary = [
        action.replace("_", " "),
        "timer",
        slots.get("name"),
        _spoken(seconds) * (seconds > 0),
    ]
    return Plan(summary=" ".join(filter(None, summary)), effects=effects, payload=slots, run=run)


def _differs(before: Timer | None, after: Timer | None) -> bool:
    if before is None or after is None or before["is_active"] != after["is_active"]:
        return True
    # A running timer may lose a second between the two readings.
    return after["total_seconds_left"] - before["total_seconds_left"] not in (0, -1)


def _result(done: str, timer: Timer, *, is_left: bool) -> str:
    about = describe_timer(timer)
    text = f"{done} the {about.get('name', '')} timer for {about['set_for']}".replace("  ", " ")
    return f"{text}, {about['left']} left" if is_left and done != "Started" else text


async def _plan_announcement(call: Call) -> Plan:
    """Plan an announcement. As with Assist, a satellite need not be exposed to make one."""
    registries, names = call.scope.registries, call.names
    info = await find_service(call.scope, "assist_satellite.announce")
    satellites = {
        it
        for it in registries.by_domain["assist_satellite"] - call.scope.withheld
        # An announcement on a telephone would ring it.
        if (platform := registries.entities[it].platform) != "voip" and info.accepts(it, platform)
    }
    if areas := [names.place("area", it) for it in call.arguments.get("area", ())]:
        satellites &= indirect(registries, {"area_id": areas}, everything=True)
    else:
        satellites -= registries.by_device[call.caller.device_id]
    if not satellites:
        raise StewardError(Code.NOT_FOUND, "No other satellite there can make an announcement.")
    return await plan_call(
        await call.context.policy.openings(),
        replace(call.scope, hidden=call.scope.hidden - satellites),
        call.caller,
        info,
        target={"entity_id": sorted(satellites)},
        exclude={},
        data={"message": call.arguments["message"]},
    )


_DURATION = Arg("number", bounds=(0, _WEEK))
TIMER = Tool(
    name="ha_timer",
    title="Timers",
    description="Countdown timers that ring on this device.",
    arguments={
        "action": Arg("string", required=True, choices=(*_ACTIONS, _STATUS)),
        "name": Arg("string", max_size=100),
        **{f"{unit}s": _DURATION for unit in _UNITS},
        "start_minutes": replace(_DURATION, description="Picks a timer by what it was set for"),
    },
    run=_plan_timer,
    reads=(lambda arguments: arguments.get("action") == _STATUS, _status),
    profile=Profile.CONTROL,
    idempotent=False,
    is_offered=lambda caller: caller.timers,
)
ANNOUNCE = Tool(
    name="ha_announce",
    title="Announce",
    description="Say a message on the other voice satellites.",
    arguments={"message": Arg("string", required=True), "area": texts(aliases=("area_id",))},
    run=_plan_announcement,
    profile=Profile.CONTROL,
    idempotent=False,
    is_offered=lambda caller: caller.announces,
)
SATELLITE_TOOLS = (TIMER, ANNOUNCE)
