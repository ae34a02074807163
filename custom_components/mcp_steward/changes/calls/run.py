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

from ...compat.services import ServiceInfo
from ...compat.traces import async_run_result
from ...model.errors import Code, StewardError
from ...model.plan import Outcome, Status
from ...model.text import Text
from ...model.values import drop_empty, truncate
from ..wording.names import first_few, state_words
from .commands import is_done_by_home_assistant
from .contents import async_with_contents
from .expectation import Expectation
from .wording import label, sentence

SETTLE_SECONDS = 2.0
_POLL_SECONDS = 0.5
_SHOWN = 25
_CHUNK = 64
_RUNS = ("script", "automation")
_LAGGING = "Sent, but these do not report the result. Check with ha_get_state before repeating it."
_NO_RECEIPT = (
    "Sent without error. Nothing reports its effect: say that it was sent, and do not repeat it."
)


@dataclass(frozen=True, slots=True)
class Batch:
    """One service call to Home Assistant, of the several that a request may need."""

    service: ServiceInfo
    data: Mapping[str, Any]
    targeted: bool = False
    """Whether we chose its entity ids, so that it may be sent in parts."""


type Shown = Callable[[State], str]


async def async_run(
    hass: HomeAssistant,
    batches: Sequence[Batch],
    expected: Mapping[str, Expectation],
    show: Shown,
    context: Context,
) -> Outcome:
    """Make the calls, wait briefly for the devices, and return what they then report."""
    down = {
        it
        for it in expected
        if (state := hass.states.get(it)) is None or state.state == STATE_UNAVAILABLE
    }
    if expected and len(down) == len(expected):
        raise StewardError(
            Code.UNAVAILABLE,
            f"Nothing was done: {', '.join(truncate(sorted(down), 10))} unavailable.",
            for_owner=Text("cause.down", entities=first_few(sorted(down), _SHOWN)),
        )
    live = {entity_id: it for entity_id, it in expected.items() if entity_id not in down}
    parts = [part for batch in batches for part in _parts(batch, down)]
    tasks: list[asyncio.Task[Mapping[str, Any] | str | None]] = []
    for part in parts:
        if tasks:
            await asyncio.sleep(0)
        # Home Assistant owns the task, so that our reload does not cut an update short.
        tasks.append(
            hass.async_create_background_task(
                _async_call(part, context), f"MCP Steward {part.service}"
            )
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
            failed |= drop_empty(**{str(part.service): _refusal(part.service, response)})
    notes = {
        it: note
        for it in live
        if it.startswith(_RUNS) and (note := _async_run_note(hass, it, context, failed))
    }
    lagging = await _async_settle(hass, {key: it for key, it in live.items() if key not in failed})

    groups: dict[str, list[str]] = {}
    for entity_id, expectation in expected.items():
        words = "failed" if entity_id in failed else notes.get(entity_id)
        words = words or label(hass, entity_id, expectation, show, obeyed=entity_id not in lagging)
        groups.setdefault(words, []).append(entity_id)
    details = drop_empty(
        result=sentence(hass, groups),
        entities={words: truncate(ids, _SHOWN) for words, ids in groups.items()},
        response=response,
    )
    if failed:
        ids = first_few([it for it in failed if it in expected], _SHOWN)
        raise StewardError(
            Code.FAILED,
            "; ".join(dict.fromkeys(failed.values())),
            for_owner=Text("cause.failed_for", entities=ids) if ids else None,
            **details,
        )
    silent = {entity_id for entity_id, it in live.items() if not it.confirmable}
    if not (lagging or down or silent) and all(_vouches(it, response) for it in parts):
        return Outcome(Status.APPLIED, details)
    unconfirmed = truncate(sorted(lagging | down | silent), _SHOWN)
    advice = _LAGGING if lagging or down else _NO_RECEIPT
    details |= drop_empty(unconfirmed=unconfirmed, next=advice)
    return Outcome(Status.UNKNOWN, details, cause=_unconfirmed(hass, sorted(lagging | down), show))


def _unconfirmed(hass: HomeAssistant, entity_ids: list[str], show: Shown) -> Text:
    """Tell the owner what the entities report instead, such as that a lock is jammed."""
    reports: list[str] = []
    for entity_id in entity_ids:
        state = hass.states.get(entity_id)
        words = state_words(entity_id, None, show(state) if state else STATE_UNAVAILABLE)
        reports.append(Text("cause.reports", entity=entity_id, state=words))
    if not reports:
        return Text("cause.no_receipt")
    return Text("cause.unconfirmed", reports=first_few(reports, _SHOWN))


def _vouches(batch: Batch, response: Mapping[str, Any]) -> bool:
    """Tell whether a call that returned can count as confirmed.

    With no entities to read back, that takes a response, or a service that Home Assistant carries
    out itself.
    """
    service = batch.service
    return (
        batch.targeted
        or service.only_responds
        or bool(response)
        or is_done_by_home_assistant(str(service))
    )


def _refusal(service: ServiceInfo, response: Mapping[str, Any]) -> str | None:
    """Return the failure that `rest_command` or `shell_command` reports in its response.

    Neither raises an error.
    """
    if service.domain == "rest_command" and response.get("status", 0) >= 400:
        return f"{service} was answered with HTTP status {response['status']}."
    if service.domain == "shell_command" and response.get("returncode"):
        return f"{service} ended with exit code {response['returncode']}."
    return None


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


async def _async_call(batch: Batch, context: Context) -> Mapping[str, Any] | str | None:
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
    except NotImplementedError:
        return f"This device cannot do {info}."
    except Exception as err:  # noqa: BLE001
        return f"{info} failed: {str(err) or type(err).__name__}"


def _suspects(hass: HomeAssistant, batch: Batch, live: Mapping[str, Expectation]) -> list[str]:
    """Return the entities that a failed call may have failed for.

    Home Assistant raises one error for all of them, so those that show the expected result are left
    out.
    """
    ids: list[str] = batch.data["entity_id"] if batch.targeted else list(live)
    unproven = [
        it for it in ids if not (live[it].readings and live[it].met_by(hass.states.get(it)))
    ]
    return unproven or ids or [""]


def _async_run_note(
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


async def _async_settle(hass: HomeAssistant, expected: Mapping[str, Expectation]) -> set[str]:
    """Wait for the entities to report the expected result, and return those that do not."""
    polled = {key: it for key, it in expected.items() if it.contents_for is not None}
    if not polled:
        return await _async_watch(hass, expected)
    watched = {key: it for key, it in expected.items() if key not in polled}
    waits = [
        _async_watch(hass, watched),
        *(_async_poll(hass, key, it) for key, it in polled.items()),
    ]
    return {entity_id for lagging in await asyncio.gather(*waits) for entity_id in lagging}


async def _async_poll(hass: HomeAssistant, entity_id: str, expectation: Expectation) -> set[str]:
    """Poll a to-do list or a calendar until it holds what is expected, or return it as unconfirmed.

    Its contents can change without a state change.
    """
    deadline = hass.loop.time() + SETTLE_SECONDS
    while state := hass.states.get(entity_id):
        state = await async_with_contents(hass, state, expectation.contents_for or {})
        if expectation.met_by(state):
            return set()
        if (left := deadline - hass.loop.time()) <= 0:
            break
        await asyncio.sleep(min(left, _POLL_SECONDS))
    return {entity_id}


async def _async_watch(hass: HomeAssistant, expected: Mapping[str, Expectation]) -> set[str]:
    def behind(entity_id: str) -> bool:
        return not expected[entity_id].met_by(hass.states.get(entity_id))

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
