"""ha_get_traces: the path and values of a run, as a caller may see them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...automation.behavior import RUNNABLE
from ...compat.traces import Run, as_time, details, runs, trace_id
from ...const import MASK
from ...helpers.thread_bridge import yield_periodically
from ...model.arguments import Arg, limit
from ...model.errors import Code, StewardError
from ...model.replies import Page
from ...model.trees import leaves, rebuilt
from ...model.values import as_list, drop_empty, encode, strings
from ...policy.redaction.places import can_spread, is_readable
from ...policy.shown import redacted
from ..base import Call, Tool
from .arguments import subject_of
from .redactor import HistoryRedactor

_LISTS = ("if", "conditions", "while", "until", "and", "or", "not")
_NESTED = {*_LISTS, "sequence", "parallel", "then", "else", "default", "choose", "repeat"}
_LONGEST_VALUE = 600
_UNINFORMATIVE = ("running_script", "done", "id", "idx", "alias", "platform", "description")
WITHHELD = "Its steps involve something that is not open to this client."


@dataclass(frozen=True, kw_only=True, slots=True)
class Shown:
    """One run of an automation or a script, as a caller is shown it."""

    head: dict[str, Any]
    steps: list[dict[str, Any]]


async def show_run(redactor: HistoryRedactor, entity_id: str, run: Run) -> Shown:
    """Describe a run. If its templates can read a secret, any of its values may come from that."""
    config, steps = await details(redactor.hass, run)
    config = redactor.scope.redactor.mask_loaded(entity_id, config)
    seconds = run.finish and round((run.finish - run.start).total_seconds(), 2)
    head = drop_empty(run_id=run.id, at=run.start, outcome=run.outcome, seconds=seconds or None)
    errors = bool(run.error) or any("error" in it for it in steps)
    _, *others = redactor.sources.of(entity_id, config, errors=errors)
    former = (await redactor.former()).get(run.id)
    if redactor.reads_hidden([config, others, former]) or any(
        [
            redactor.tells_hidden(it)
            async for it in yield_periodically([run.trigger, run.error, *steps])
        ]
    ):
        return Shown(head=head | {"withheld": WITHHELD}, steps=[])
    secret = (
        any(_uses_secret(config, it) for it in steps if "error" in it)
        or any(errors or can_spread(others, path) for path, it in leaves(others) if it == MASK)
        or _spreads_secret(redactor, config, [others, former])
        or any(
            [
                redactor.reads_secret(it.get("changed_variables"))
                async for it in yield_periodically(steps)
            ]
        )
    )
    error = run.error and (MASK if secret else redactor.text(run.error))
    head |= drop_empty(
        trigger=redactor.scope.redactor.mask_trigger(entity_id, run.trigger),
        error=error,
        withheld="Its values are masked, as it handles a secret." if secret else None,
    )
    shown = [
        _step(redactor, config, it, run, secret=secret or _uses_secret(config, it))
        async for it in yield_periodically(steps)
    ]
    return Shown(head=head, steps=shown)


def _uses_secret(config: Any, step: Mapping[str, Any]) -> bool:
    """Tell whether a step is written with a secret, not counting the steps inside it."""
    own = config_at(config, step["path"].partition("/entity_id")[0])
    parts = [it for key, it in own.items() if key not in _NESTED] if isinstance(own, dict) else own
    return MASK in strings(parts)


def _spreads_secret(redactor: HistoryRedactor, config: Any, related: Any) -> bool:
    """Tell whether a secret can get beyond the step that it is written in."""
    tagged = [path for path, leaf in leaves(config) if leaf == MASK]
    if any(is_readable(config, it) for it in tagged):
        return True
    shown = redacted(redactor.scope, config)
    rest = rebuilt(shown, lambda at, it: None if it == MASK and not is_readable(shown, at) else it)
    return redactor.reads_secret([rest, related])


def _step(
    redactor: HistoryRedactor, config: Any, step: Mapping[str, Any], run: Run, *, secret: bool
) -> dict[str, Any]:
    def value(data: Any) -> Any:
        if secret and not isinstance(data, bool):
            return MASK
        text = encode(shown := redactor.texts(data)).decode()
        return shown if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"

    def values(data: Mapping[str, Any]) -> dict[str, Any]:
        # Masked by name first, as cutting a value short turns it into text.
        return {key: value(it) for key, it in redactor.scope.scrub(data).items()}

    result = _lean(step.get("result", {}))
    if isinstance(call := result.pop("params", None), dict):
        result |= drop_empty(target=call.get("target"), data=call.get("service_data"))
    variables = {key: it for key, it in step.get("changed_variables", {}).items() if key != "this"}
    if isinstance(trigger := variables.get("trigger"), dict):
        variables["trigger"] = _lean(trigger)
    error = step.get("error") or "; ".join(step.get("template_errors", ()))
    after = round((as_time(step["timestamp"]) - run.start).total_seconds())
    return drop_empty(
        path=step["path"],
        after_seconds=after or None,
        step=_outline(redactor.scope.scrub(config_at(config, step["path"]))),
        result=values(result),
        variables=values(drop_empty(**{str(key): it for key, it in variables.items()})),
        error=error and value(error),
        child_run=step.get("child_id") and "{domain}.{item_id} {run_id}".format(**step["child_id"]),
    )


def _lean(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: it for key, it in data.items() if it is not None and key not in _UNINFORMATIVE}


def _outline(step: Any) -> Any:
    """Leave out the steps inside a step, which have their own lines."""
    if not isinstance(step, dict):
        return step
    return {key: "…" if key in _NESTED else it for key, it in step.items() if key != "data"}


def config_at(config: Any, path: str) -> Any:
    """Find the step at a trace's path, which names lists and levels that a config may leave out."""
    node, step, parts = config, None, path.split("/")
    if "entity_id" in parts or not any(map(str.isdigit, parts)):
        return None
    for part in parts:
        if part.isdigit():
            items = as_list(node)
            node = step = items[int(part)] if int(part) < len(items) else None
        elif isinstance(node, dict):
            keys = (f"{part}s", part, *(_LISTS[-3:] if part == "conditions" else ()))
            key = next((it for it in keys if it in node), None)
            node = node if key is None else as_list(node[key]) if key in _LISTS else node[key]
    return step if parts[-1].isdigit() else None


_MOST_STEPS = 100


async def _run(call: Call) -> Page:
    redactor, entity_id = call.redactor(), await subject_of(call)
    if entity_id.partition(".")[0] not in RUNNABLE:
        raise StewardError(
            Code.INVALID,
            f"Only automations and scripts have traces. For {entity_id}, use ha_explain.",
        )
    kept = await runs(redactor.hass, entity_id)
    if (run_id := call.arguments.get("run_id")) is None:
        heads = [(await show_run(redactor, entity_id, it)).head for it in kept[call.window]]
        untraced = trace_id(redactor.hass, entity_id) is None
        note = "It has no id or is not loaded, so it has no traces." if untraced else None
        return Page("runs", heads, len(kept), drop_empty(id=entity_id, note=note))
    run = next((it for it in kept if run_id.lower() in (it.id, "latest")), None)
    if run is None:
        raise StewardError(
            Code.NOT_FOUND,
            f"No such run of {entity_id} is kept.",
            run_ids=[it.id for it in kept[:5]],
        )
    shown = await show_run(redactor, entity_id, run)
    steps = shown.steps[call.offset : call.offset + _MOST_STEPS]
    return Page("steps", steps, len(shown.steps), {"id": entity_id, **shown.head})


TOOL = Tool(
    name="ha_get_traces",
    title="Read traces",
    description="Recent runs of an automation or script, newest first, or one run's path and values.",
    arguments={
        "id": Arg(
            "string",
            required=True,
            example="automation.porch",
            aliases=("entity_id", "automation_id"),
        ),
        "run_id": Arg("string", "From the list, or 'latest'"),
        "limit": limit(5, 200),
    },
    run=_run,
    for_guests=False,
)
