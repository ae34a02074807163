"""Making a planned call and reading its result back. Runs on Home Assistant's loop."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import Context, Event, EventStateChangedData, HomeAssistant, State, callback
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers.event import async_track_state_change_event

from ...home.runs import async_run_result
from ...home.services import ServiceInfo
from ...model.errors import Code, StewardError
from ...model.plan import Outcome, Status
from ...model.values import present, some
from .expectation import Expectation
from .fields import readings

SETTLE_SECONDS = 2.0
_SHOWN = 25
_CHUNK = 64
_RUNS = ("script", "automation")


@dataclass(frozen=True, slots=True)
class Batch:
    """One call to Home Assistant."""

    service: ServiceInfo
    data: Mapping[str, Any]
    targeted: bool = False
    """Its entity ids are ours, and may be sent in parts."""


type Shown = Callable[[State], str]


async def async_run(
    hass: HomeAssistant,
    batches: Sequence[Batch],
    expected: Mapping[str, Expectation],
    show: Shown,
    context: Context,
) -> Outcome:
    """Call, give the devices a moment, and report what they then say."""
    down = {
        it
        for it in expected
        if (state := hass.states.get(it)) is None or state.state == STATE_UNAVAILABLE
    }
    if expected and len(down) == len(expected):
        raise StewardError(
            Code.UNAVAILABLE, f"Nothing was done: {', '.join(some(sorted(down), 10))} unavailable."
        )
    live = {entity_id: it for entity_id, it in expected.items() if entity_id not in down}
    parts = [part for batch in batches for part in _parts(batch, down)]
    tasks: list[asyncio.Task[Mapping[str, Any] | str | None]] = []
    for part in parts:
        if tasks:
            await asyncio.sleep(0)
        # Home Assistant owns the task, so that our reload does not cut an update short.
        tasks.append(
            hass.async_create_background_task(_call(part, context), f"MCP Steward {part.service}")
        )
    if unfinished := [task for task in tasks if not task.done()]:
        await asyncio.wait(unfinished)

    response: dict[str, Any] = {}
    failed: dict[str, str] = {}
    for part, task in zip(parts, tasks, strict=True):
        if isinstance(result := task.result(), str):
            failed |= dict.fromkeys(_suspects(hass, part, live), result)
        else:
            response |= result or {}
    notes = {
        it: note
        for it in live
        if it.startswith(_RUNS) and (note := _run_note(hass, it, context, failed))
    }
    lagging = await _settle(hass, {key: it for key, it in live.items() if key not in failed})

    groups: dict[str, list[str]] = {}
    for entity_id, expectation in expected.items():
        label = (
            "failed"
            if entity_id in failed
            else notes.get(entity_id) or _label(hass.states.get(entity_id), expectation, show)
        )
        groups.setdefault(label, []).append(entity_id)
    details = present(
        result="; ".join(f"{len(ids)} {label}" for label, ids in groups.items()),
        entities={label: some(ids, _SHOWN) for label, ids in groups.items()},
        response=response,
    )
    if failed:
        raise StewardError(Code.FAILED, "; ".join(dict.fromkeys(failed.values())), **details)
    if lagging:
        details["unconfirmed"] = some(sorted(lagging), _SHOWN)
        details["next"] = (
            "Sent, but these do not report the result yet. Check with ha_get_state before "
            "repeating it."
        )
    return Outcome(Status.UNKNOWN if lagging else Status.APPLIED, details)


def _parts(batch: Batch, down: set[str]) -> list[Batch]:
    """Split a call to many entities, so that Home Assistant's loop gets turns between."""
    if not batch.targeted:
        return [batch]
    ids = [it for it in batch.data["entity_id"] if it not in down]
    return [
        Batch(
            batch.service, {**batch.data, "entity_id": ids[start : start + _CHUNK]}, targeted=True
        )
        for start in range(0, len(ids), _CHUNK)
    ]


async def _call(batch: Batch, context: Context) -> Mapping[str, Any] | str | None:
    """Return the response, or the reason for a failure as text."""
    info = batch.service
    try:
        return await info.hass.services.async_call(
            info.domain,
            info.name,
            dict(batch.data),
            blocking=True,
            context=context,
            return_response=info.responds,
        )
    except Unauthorized:
        return f"Home Assistant does not let this caller's user call {info}."
    except Exception as err:  # noqa: BLE001
        return f"{info} failed: {str(err) or type(err).__name__}"


def _suspects(hass: HomeAssistant, batch: Batch, live: Mapping[str, Expectation]) -> list[str]:
    """Home Assistant raises one error for all entities; those that show the result are cleared."""
    ids: list[str] = batch.data["entity_id"] if batch.targeted else list(live)
    unproven = [
        it
        for it in ids
        if (state := hass.states.get(it)) is None
        or not (live[it].checks(state) and live[it].met_by(state))
    ]
    return unproven or ids or [""]


def _run_note(
    hass: HomeAssistant, entity_id: str, context: Context, failed: dict[str, str]
) -> str | None:
    if (result := async_run_result(hass, entity_id, context)) is None:
        return None
    ending, error = result
    if error or ending.startswith(("failed_single", "failed_max", "disallowed")):
        failed.setdefault(
            entity_id, f"{entity_id}: {error or 'not started, since it is already running'}"
        )
    return {"aborted": "stopped early", "failed_conditions": "skipped by its conditions"}.get(
        ending, ending
    )


async def _settle(hass: HomeAssistant, expected: Mapping[str, Expectation]) -> set[str]:
    """Wait for the entities to obey, and return those that have not."""

    def behind(entity_id: str) -> bool:
        state = hass.states.get(entity_id)
        return state is not None and not expected[entity_id].met_by(state)

    if not (lagging := set(filter(behind, expected))):
        return lagging
    done = asyncio.Event()

    @callback
    def changed(event: Event[EventStateChangedData]) -> None:
        if not behind(entity_id := event.data["entity_id"]):
            lagging.discard(entity_id)
        if not lagging:
            done.set()

    stop = async_track_state_change_event(hass, list(lagging), changed)
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(SETTLE_SECONDS):
                await done.wait()
    finally:
        stop()
    return lagging


def _label(state: State | None, expectation: Expectation, show: Shown) -> str:
    if state is None or state.state == STATE_UNAVAILABLE:
        return STATE_UNAVAILABLE
    if state.domain in ("scene", "button", "input_button", "notify", "tts"):
        # Their state is the time of their last use.
        return "done"
    values = [
        f"{name} {value}" for name, value, _ in readings(state, expectation.data) if name != "state"
    ]
    return ", ".join([show(state), *values])
