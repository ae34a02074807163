"""Telling a change that a call caused from one that merely came after it.

For five seconds after a call, Home Assistant records each change of the entity under that call's
context, even one that the device made by itself.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import orjson

from ...automation.states import ON_THE_WAY, predict
from ...compat.recorder import state_rows
from ...compat.recorder_events import RecorderRow
from ...model.times import Span, moment
from ...model.trees import leaves
from .redactor import NO_VALUE, HistoryRedactor

REGULATORS = ("climate", "humidifier", "water_heater")
"""The domains whose entities switch things, and themselves, without being told."""

_PROMPT_SECONDS = 1
_REASONS = ("hvac_off_reason", "hvac_mode_reason")
_SETPOINTS = ("set_temperature", "set_humidity", "set_fan_mode", "set_swing_mode")


def _asks_for(call: RecorderRow, effect: RecorderRow) -> bool | None:
    """Tell whether a call asks for the new state. None if that cannot be told."""
    domain, name = str(effect.entity_id).partition(".")[0], str(call.data.get("service"))
    if call.data.get("domain") not in (domain, "homeassistant"):
        return None
    data = call.data.get("service_data") or {}
    if domain in REGULATORS and name in _SETPOINTS:
        return effect.state in (data.get("hvac_mode"), data.get("operation_mode"))
    wanted = predict(f"{domain}.{name}", data, effect.before)
    return None if wanted is None else effect.state in (wanted, ON_THE_WAY.get(wanted))


def doubt(effect: RecorderRow, calls: Sequence[RecorderRow]) -> dict[str, Any] | None:
    """Warn of a change that came a while after calls which all asked for something else."""
    if effect.entity_id is None or effect.state == effect.before or not calls:
        return None
    delay = effect.at - calls[-1].at
    if delay < _PROMPT_SECONDS or any(_asks_for(it, effect) is not False for it in calls):
        return None
    return {
        "doubt": f"The call below came {delay:.0f} s earlier and did not ask for this state. "
        "The device may have changed by itself."
    }


async def own_reason(
    redactor: HistoryRedactor, effect: RecorderRow, calls: Sequence[RecorderRow]
) -> dict[str, Any] | None:
    """Return why a thermostat says that it turned itself off, unless a call asked for that."""
    entity_id = effect.entity_id or ""
    is_shut_off = entity_id.startswith("climate.") and effect.state == "off" != effect.before
    if not is_shut_off or any(_asks_for(it, effect) for it in calls):
        return None
    # The reason may be written just after the state. And some are kept out of the recorder.
    span = Span(moment(effect.at), moment(effect.at) + timedelta(seconds=_PROMPT_SECONDS))
    reports = [
        orjson.loads(text or "{}")
        async for rows in state_rows(redactor.hass, entity_id, span, attributes=True)
        for _, state, text in rows
        if state == effect.state
    ]
    now = redactor.hass.states.get(entity_id)
    if now and abs(now.last_changed_timestamp - effect.at) < _PROMPT_SECONDS:
        reports.append(now.attributes)
    reasons = (
        str(value)
        for it in reports
        for path, value in leaves(redactor.scope.attributes_of(entity_id, it, past=True))
        if path and path[-1] in _REASONS and value and value not in NO_VALUE
    )
    reason = next(reasons, None)
    if reason is None or "manual" in reason:
        return None
    return {"thermostat": entity_id, "own_reason": reason}
