"""Commands that each change one rule. All are safe to repeat."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import probatio

from ...model.errors import Code, StewardError
from ...model.text import Text
from ...policy.names import rewritten
from ...policy.settings import RULE, Rule, Settings
from ..editing import async_edit_settings, async_resolve
from ..runtime import Runtime
from .base import command

type Rules = list[Rule]

_RULE_ID = {probatio.Required("rule_id"): str}


async def _edit(runtime: Runtime, edit: Callable[[Rules], Rules]) -> Any:
    await async_edit_settings(
        runtime, lambda it: replace(it, rules=tuple(edit(list(it.rules)))), from_form=True
    )
    return asdict(runtime.store.settings)


def _position(rules: Rules, rule_id: str) -> int:
    for index, rule in enumerate(rules):
        if rule.id == rule_id:
            return index
    raise StewardError(Code.CONFLICT, Text("error.rule_deleted"))


@command("rules/save", {probatio.Required("rule"): RULE, "seen": RULE})
async def _save(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    seen, typed = fields.get("seen"), Settings(rules=(fields["rule"],))
    # With ids in the place of names, a repeat equals the rule that the first try has saved.
    with_ids = await async_resolve(
        runtime, Settings(rules=(seen,)) if seen else None, typed, from_form=True
    )
    [rule] = rewritten(typed, with_ids).rules

    def edit(rules: Rules) -> Rules:
        if seen is None and all(it.id != rule.id for it in rules):
            return [*rules, rule]
        index = _position(rules, rule.id)
        if seen and rules[index] not in (seen, rule):
            raise StewardError(Code.CONFLICT, Text("error.changed_elsewhere"))
        return [*rules[:index], rule, *rules[index + 1 :]]

    return await _edit(runtime, edit)


@command("rules/delete", _RULE_ID)
async def _delete(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    return await _edit(runtime, lambda rules: [it for it in rules if it.id != fields["rule_id"]])


@command("rules/move", {**_RULE_ID, probatio.Required("before"): probatio.Maybe(str)})
async def _move(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    def edit(rules: Rules) -> Rules:
        if fields["before"] != fields["rule_id"]:
            rule = rules.pop(_position(rules, fields["rule_id"]))
            rules.insert(
                _position(rules, fields["before"]) if fields["before"] else len(rules), rule
            )
        return rules

    return await _edit(runtime, edit)


@command("tools/ask", {probatio.Required("tool"): str, probatio.Required("on"): bool})
async def _always_ask(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    rule = Rule(decision="ask", tools=(fields["tool"],))

    def edit(rules: Rules) -> Rules:
        others = [it for it in rules if not it.is_switch_of(fields["tool"])]
        # First, so that no rule overrides it. It lifts no refusal of those that follow.
        return [rule, *others] if fields["on"] else others

    return await _edit(runtime, edit)
