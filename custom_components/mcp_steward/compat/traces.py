"""The traces that Home Assistant keeps of automations and scripts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import batched
from typing import Any

from homeassistant.core import Context, HomeAssistant, State, callback
from homeassistant.helpers.template import Template

from ..helpers.thread_bridge import call_on, yield_periodically
from ..model.values import SEQUENCES
from . import lookups
from .entities import loaded_entity
from .probes import Feature, Private, PrivateData, missing
from .websocket_commands import Command

_KEPT = PrivateData(Feature.TRACES, "trace", "trace")
_MODELS = Private(
    Feature.TRACES,
    "components.trace.models",
    *("TraceBuckets.runs", "TraceBuckets.all_traces", "ActionTrace._config"),
    *("ActionTrace.context", "ActionTrace.run_id"),
    *("BaseTrace.as_short_dict", "BaseTrace.as_extended_dict"),
)
_UNAVAILABLE = {
    it: Private(
        Feature.TRACES,
        f"components.{it}.entity",
        f"Unavailable{it.title()}Entity._validation_error",
    )
    for it in ("automation", "script")
}

_LIST = Command("trace/list")
_KEYS_PER_BATCH = 100


@dataclass(frozen=True, kw_only=True, slots=True)
class Run:
    """One run, or one change that a trigger looked at and let pass."""

    key: str
    id: str
    start: datetime
    finish: datetime | None
    outcome: str
    trigger: str | None
    error: str | None


def _kept(hass: HomeAssistant) -> Any:
    """Return the traces by key, or None in a home that has nothing to trace."""
    if (kept := _KEPT(hass)) is not None:
        _MODELS.require()
    return kept


def trace_id(hass: HomeAssistant, entity_id: str) -> str | None:
    """Return the id that traces are kept under. An automation without an `id` has none."""
    entity = loaded_entity(hass, entity_id)
    return entity.unique_id if entity else None


def load_error(hass: HomeAssistant, entity_id: str) -> str | None:
    """Return why an automation or a script could not be loaded."""
    if declared := _UNAVAILABLE.get(entity_id.partition(".")[0]):
        declared.require()
    return getattr(loaded_entity(hass, entity_id), "_validation_error", None)


async def runs(hass: HomeAssistant, entity_id: str) -> list[Run]:
    """Return the kept runs, newest first."""
    domain = entity_id.partition(".")[0]
    if (item_id := trace_id(hass, entity_id)) is None:
        return []
    found = [
        Run(
            key=f"{domain}.{item_id}",
            id=it["run_id"],
            start=as_time(it["timestamp"]["start"]),
            finish=it["timestamp"]["finish"] and as_time(it["timestamp"]["finish"]),
            outcome=_outcome(it),
            trigger=it.get("trigger"),
            error=it.get("error"),
        )
        async for it in yield_periodically(
            await _LIST(hass, {"domain": domain, "item_id": item_id})
        )
    ]
    return sorted(found, key=lambda it: it.start, reverse=True)


def _outcome(run: Mapping[str, Any]) -> str:
    return str(run["script_execution"] or ("error" if run.get("error") else run["state"]))


async def _every_trace[T](
    hass: HomeAssistant, read: Callable[[str, list[Any]], Iterable[T]]
) -> list[T]:
    """Read the traces under each key on Home Assistant's loop, a few keys at a time."""
    if (kept := _kept(hass)) is None:
        return []
    # Any listing has Home Assistant load the traces from before its start.
    await _LIST(hass, {"domain": "automation", "item_id": " "})

    def read_batch(keys: Sequence[str]) -> list[T]:
        return [it for key in keys for it in read(key, [*kept[key].all_traces()])]

    batches = batched([*kept], _KEYS_PER_BATCH, strict=False)
    return [it for keys in batches for it in await call_on(hass.loop, read_batch, keys)]


async def with_errors(hass: HomeAssistant) -> list[str]:
    """Return the keys, such as `automation.<id>`, under which a failed run is kept."""

    def failed(key: str, kept: list[Any]) -> list[str]:
        return [key] if any(_outcome(it.as_short_dict()) == "error" for it in kept) else []

    return await _every_trace(hass, failed)


async def former_configs(hass: HomeAssistant) -> dict[str, list[Any]]:
    """Return the configs, since edited or removed, that ran in the context of each kept run.

    They are given by the id of the run, and for all of its runs by entity.
    """

    def read(key: str, kept: list[Any]) -> Iterator[tuple[str, str, str, Any]]:
        domain, _, item_id = key.partition(".")
        entity_id = lookups.entity_id(hass, domain, domain, item_id) or ""
        present = getattr(loaded_entity(hass, entity_id), "raw_config", None)
        for it in kept:
            # Only a restored trace has its extended form ready.
            config = getattr(it, "_config", None) or it.as_extended_dict().get("config")
            is_same = config is present or config == present
            yield it.context.id, it.run_id, entity_id, None if is_same else config

    found = await _every_trace(hass, read)
    by_context: dict[str, list[Any]] = {}
    async for context, _, _, config in yield_periodically(it for it in found if it[-1]):
        if (own := plain(config)) not in by_context.setdefault(context, []):
            by_context[context].append(own)
    former: dict[str, list[Any]] = {}
    for context, run_id, entity_id, _ in found:
        for key in (run_id, entity_id) if context in by_context else ():
            former.setdefault(key, []).append(by_context[context])
    return former


async def details(hass: HomeAssistant, run: Run) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Return the config that a run had, and its steps in order. Both are empty if it is gone."""

    def read() -> Mapping[str, Any]:
        # The command for this would write the whole trace as JSON on Home Assistant's loop.
        kept = _kept(hass)[run.key].all_traces()
        return next((it.as_extended_dict() for it in kept if it.run_id == run.id), {})

    trace = await call_on(hass.loop, read)
    steps = [
        plain(it)
        for same in trace.get("trace", {}).values()
        async for it in yield_periodically(same)
    ]
    return plain(trace.get("config") or {}), sorted(steps, key=lambda it: as_time(it["timestamp"]))


@callback
def async_run_result(
    hass: HomeAssistant, entity_id: str, context: Context
) -> tuple[str, str | None] | None:
    """Return how the run that the context started stands, and its error. None without a trace."""
    if missing(Feature.TRACES) or missing(Feature.POLICY):
        return None
    key = f"{entity_id.partition('.')[0]}.{trace_id(hass, entity_id)}"
    if (buckets := (_kept(hass) or {}).get(key)) is None:
        return None
    for trace in reversed(list(buckets.runs.values())):
        if context.id in (trace.context.id, trace.context.parent_id):
            summary = trace.as_short_dict()
            return summary["script_execution"] or summary["state"], summary.get("error")
    return None


def as_time(value: datetime | str) -> datetime:
    """Read a trace's time, which is text once it has been saved."""
    return datetime.fromisoformat(value) if isinstance(value, str) else value


def plain(value: Any) -> Any:  # noqa: PLR0911
    """Turn live objects into plain data. A state keeps only its entity and its value."""
    if isinstance(value, State):
        return {"entity_id": value.entity_id, "state": value.state}
    if isinstance(value, Mapping):
        if "entity_id" in value and "last_changed" in value and "state" in value:
            return {"entity_id": value["entity_id"], "state": value["state"]}
        return {
            key: plain(it)
            for key, it in value.items()
            if not (key == "context" and isinstance(it, (Context, Mapping)))
        }
    if isinstance(value, SEQUENCES):
        return [plain(it) for it in value]
    if isinstance(value, Template):
        return value.template
    if value is None or isinstance(value, (str, int, float, date, time, timedelta)):
        return value
    return plain(value.as_dict()) if hasattr(value, "as_dict") else str(value)
