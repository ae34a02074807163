"""Parts of an automation or script that Home Assistant accepts, and then does not act on."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...config_files.overlay import tags_in
from ...model.near import nearest
from ...model.trees import at
from ...model.validation import ValidationIssue
from ...yamledit import same

_USE = "use_blueprint"
_PLURALS = {"trigger": "triggers", "condition": "conditions", "action": "actions"}
_BODY = frozenset({*_PLURALS.values(), "sequence", "variables", "trigger_variables"})
_FOR_DISPLAY = frozenset({"id", "alias", "description", "icon"})


def ineffective(
    before: Mapping[str, Any], after: Mapping[str, Any], blueprint: Mapping[str, Any]
) -> Iterator[ValidationIssue]:
    """Yield what an edit brings that would have no effect. `blueprint` is empty without one."""
    mode = after.get("mode", blueprint.get("mode", "single"))
    if mode in ("single", "restart") and after.get("max") not in (None, before.get("max")):
        message = f"max has no effect in mode {mode}. Set mode to queued or parallel."
        yield ValidationIssue(message, ("max",))
    if not blueprint:
        return
    # Home Assistant lays an object's own keys over those of its blueprint.
    body = {_PLURALS.get(key, key): it for key, it in blueprint.items() if key != "blueprint"}
    overriding = [key for key in after if _PLURALS.get(key, key) in body.keys() - _FOR_DISPLAY]
    if issues := list(_overrides(before, after, body, overriding)):
        yield from issues
        return
    hidden = {_PLURALS.get(key, key) for key in overriding}
    yield from _dead_inputs(before, after, _declared(at(blueprint, ("blueprint",))), body, hidden)


def _overrides(
    before: Mapping[str, Any], after: Mapping[str, Any], body: dict[str, Any], keys: list[str]
) -> Iterator[ValidationIssue]:
    is_new_blueprint = at(before, (_USE, "path")) != at(after, (_USE, "path"))
    for key in keys:
        name = _PLURALS.get(key, key)
        is_left_over = key in before and same(before[key], after[key])
        if is_new_blueprint and (name in _BODY or (is_left_over and after[key] != body[name])):
            yield ValidationIssue(
                f"Its own {key} would take the place of the blueprint's. Remove the key with a "
                "patch, or send the whole config with replace.",
                (key,),
            )
        elif name in _BODY and key not in before:
            yield ValidationIssue(
                f"{key} would take the place of the blueprint's, whose inputs would then be "
                "ignored. Change the inputs, or first use the operation take_control.",
                (key,),
            )


def _declared(header: Any) -> list[str]:
    """Return a blueprint's inputs, those in sections included."""
    inputs = at(header, ("input",))
    if not isinstance(inputs, dict):
        return []
    return [name for key, it in inputs.items() for name in _declared(it) or [key]]


def _dead_inputs(
    before: Mapping[str, Any],
    after: Mapping[str, Any],
    declared: list[str],
    body: dict[str, Any],
    hidden: set[str],
) -> Iterator[ValidationIssue]:
    given = at(after, (_USE, "input"))
    for name, value in given.items() if isinstance(given, dict) else ():
        if same(at(before, path := (_USE, "input", name)), value):
            continue
        readers = {key for key, it in body.items() if any(tag.value == name for tag in tags_in(it))}
        if name not in declared:
            yield ValidationIssue(
                f"The blueprint has no input '{name}'.", path, nearest(str(name), declared)
            )
        elif readers and readers <= hidden:
            message = f"Only the blueprint's {min(readers)} reads it, and this object has its own."
            yield ValidationIssue(message, path)
