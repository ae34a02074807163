"""Matching the owner's rules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
import time
from typing import Any

from ..automation.services import kind_of
from ..index.registries import RegistryIndex
from ..model.caller import Caller
from ..model.effects import ANY, Effect
from ..model.request import Request
from ..model.values import as_list
from .selection import with_members
from .settings import Rule, Selection


@dataclass(frozen=True, slots=True)
class LiveRule:
    """A rule that applies to this request, ready to be tried on each of its effects."""

    rule: Rule
    entities: set[str] | None

    def covers(self, effect: Effect) -> bool:
        """Tell whether the rule decides this effect."""
        rule = self.rule
        # What is not known in advance is caught by a rule that restricts, never by one that allows.
        wary = rule.decision != "allow"
        if rule.kinds and (effect.kind or kind_of(effect.action)) not in rule.kinds:
            return False
        if rule.services and not (
            _like(effect.action, rule.services)
            or (
                wary
                and effect.action.endswith(ANY)
                and any(fnmatchcase(it, effect.action) for it in rule.services)
            )
        ):
            return False
        if self.entities is None or (effect.entity_id or effect.subject) in self.entities:
            return True
        target = effect.entity_id or ""
        return (
            wary
            and target.endswith(ANY)
            and any(it.startswith(target[:-1]) for it in self.entities)
        )


def live_rules(
    registries: RegistryIndex, rules: Iterable[Rule], request: Request, fingerprint: str | None
) -> list[LiveRule]:
    """Return the rules that match the request as a whole, in order."""
    return [
        LiveRule(rule, _entities(registries, rule))
        for rule in rules
        if (rule.until is None or rule.until > time.time())
        and rule.fingerprint in (None, fingerprint)
        and (not rule.clients or _is_one_of(request.caller, rule.clients))
        and (not rule.tools or _like(request.tool, rule.tools))
        and (rule.argument is None or _argument_matches(rule.argument, request.arguments))
    ]


def restrictions(registries: RegistryIndex, rules: Iterable[Rule]) -> list[LiveRule]:
    """Return the rules that ask about or refuse certain effects, whichever request they are for."""
    return [
        LiveRule(it, _entities(registries, it))
        for it in rules
        if it.decision != "allow"
        and (it.kinds or it.services or it.entities or it.areas or it.labels)
    ]


def _entities(registries: RegistryIndex, rule: Rule) -> set[str] | None:
    parts = (
        Selection(entities=rule.entities),
        Selection(areas=rule.areas),
        Selection(labels=rule.labels),
    )
    found = [with_members(registries, part) for part in parts if part]
    return set.intersection(*found) if found else None


def _is_one_of(caller: Caller, clients: tuple[str, ...]) -> bool:
    return caller.id in clients or caller.name in clients


def _like(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _argument_matches(test: Mapping[str, Any], arguments: Mapping[str, Any]) -> bool:
    values: list[Any] = [arguments]
    for key in test["path"].split("."):
        values = [
            it for value in values if isinstance(value, Mapping) for it in as_list(value.get(key))
        ]
    return any(_value_matches(test, value) for value in values)


def _value_matches(test: Mapping[str, Any], value: Any) -> bool:
    text = str(value).lower()
    if "equals" in test and text != str(test["equals"]).lower():
        return False
    if "contains" in test and test["contains"].lower() not in text:
        return False
    if "above" not in test and "below" not in test:
        return True
    try:
        return bool(
            test.get("above", float("-inf")) < float(text) < test.get("below", float("inf"))
        )
    except ValueError:
        return False
