"""Matching the owner's rules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
import json
from typing import Any

from homeassistant.core import HomeAssistant, State

from ..automation.services import kind_of
from ..index.registries import RegistryIndex
from ..model.effects import ANY, NOT_RUN, Cause, Effect
from ..model.plan import Plan
from ..model.request import Request
from ..model.values import ENTITY_ID, as_list
from .rule_values import Match, effect_matches, quantity_of, value_matches
from .same_services import same_services
from .same_tools import tools_for, tools_for_all
from .selection import with_members
from .settings import Rule, Selection

SCHEDULED_CALL = "scheduled_call"


@dataclass(frozen=True, slots=True)
class LiveRule:
    """A rule that applies to this request, ready to be tried on each of its effects."""

    rule: Rule
    entities: set[str] | None
    hass: HomeAssistant = field(repr=False)
    is_in_arguments: bool = True
    """Whether the request itself passes the rule's test. If not, an effect's value still may."""
    through: str | None = None
    """The tool that was called, if the rule names another whose work it does."""

    def covers(self, effect: Effect) -> bool:
        """Tell whether the rule could decide this effect."""
        return self.match(effect) is not Match.NO

    def match(self, effect: Effect) -> Match:
        """Tell whether the rule decides this effect, or would if a value were known."""
        rule = self.rule
        if rule.kinds and (effect.kind or kind_of(effect.action)) not in rule.kinds:
            return Match.NO
        if self.through and effect.verb and not _any_like(tools_for(effect, self.through), rule):
            return Match.NO
        if not self._has_entity(effect):
            return Match.NO
        has_service = self._has_service(effect)
        if self.is_in_arguments and (same := Match.YES if has_service else self._does_same(effect)):
            return same
        return self._match_value(effect, has_service=has_service)

    def _match_value(self, effect: Effect, *, has_service: bool) -> Match:
        rule = self.rule
        if (name := limited_field(rule)) is None or effect.fate in NOT_RUN:
            return Match.NO
        if not has_service:
            # A limit on a cover's position holds for `open_cover` too, whichever service it names.
            domain = (effect.entity_id or "").partition(".")[0]
            domains = (it.partition(".")[0] for it in rule.services)
            if not (quantity_of(name, effect) and _like(domain, domains)):
                return Match.NO
        return effect_matches(rule.argument or {}, name, effect, self._state_found(effect))

    def _state_found(self, effect: Effect) -> State | None:
        """Return the state that an effect will find, which is known only for a direct call."""
        is_now = effect.cause is Cause.CALLED and not effect.via
        return self.hass.states.get(effect.entity_id or "") if is_now else None

    @property
    def _is_wary(self) -> bool:
        """Whether the rule also matches what is not known in advance. One that allows never does."""
        return self.rule.decision != "allow"

    def _has_service(self, effect: Effect) -> bool:
        services, action = self.rule.services, effect.action
        if not services or _like(action, services):
            return True
        is_open = self._is_wary and action.endswith(ANY)
        return is_open and any(fnmatchcase(it, action) for it in services)

    def _does_same(self, effect: Effect) -> Match:
        """Tell whether the effect does what a restricted service does, under another name."""
        if not (self._is_wary and effect.entity_id):
            return Match.NO
        outcomes = same_services(self.hass, effect, self._state_found(effect))
        found = {any(_like(it, self.rule.services) for it in names) for names in outcomes}
        return Match.MAYBE if len(found) > 1 else Match.YES if True in found else Match.NO

    def _has_entity(self, effect: Effect) -> bool:
        if self.entities is None or (effect.entity_id or effect.subject) in self.entities:
            return True
        target = effect.entity_id or ""
        is_open = self._is_wary and target.endswith(ANY)
        return is_open and any(it.startswith(target[:-1]) for it in self.entities)


def limited_field(rule: Rule) -> str | None:
    """Return the field of service data whose value a rule restricts, by any route."""
    first, _, name = rule.argument["path"].partition(".") if rule.argument else ("", "", "")
    return name if first == "data" and name and rule.decision != "allow" else None


def live_rules(
    registries: RegistryIndex, rules: Iterable[Rule], request: Request, plan: Plan | None
) -> list[LiveRule]:
    """Return the rules that can apply to a request, in order.

    No rule applies to the owner in the panel.
    """
    caller, found = request.caller, []
    for rule in () if caller.in_panel else rules:
        if rule.expired or (rule.clients and caller.id not in rule.clients):
            continue
        if rule.fingerprint and not (plan and rule.fingerprint == _fingerprint_then(rule, plan)):
            continue
        is_wary, through = rule.decision != "allow", None
        if rule.tools and not _like(request.tool, rule.tools):
            through = request.tool
            if not (is_wary and plan and _any_like(tools_for_all(plan.effects, through), rule)):
                continue
        # Each step of `ha_apply` has the arguments of the tool that it stands for.
        steps = as_list(request.arguments.get("changes")) if is_wary else []
        passes = rule.argument is None or _arguments_match(
            rule.argument, [request.arguments, *steps]
        )
        if passes or limited_field(rule):
            entities = entities_of(registries, rule)
            # Scheduling a call makes an object of that kind, whatever the call does.
            schedules = is_wary and plan and plan.schedule and SCHEDULED_CALL in rule.kinds
            own = replace(rule, kinds=()) if schedules else rule
            found.append(LiveRule(own, entities, registries.hass, passes, through))
    return found


def restrictions(registries: RegistryIndex, rules: Iterable[Rule]) -> list[LiveRule]:
    """Return the rules that ask about or refuse certain effects, whichever request they are for."""
    return [
        LiveRule(it, entities_of(registries, it), registries.hass, is_narrow)
        for it in rules
        for is_narrow in [bool(it.kinds or it.services or it.entities or it.areas or it.labels)]
        if it.decision != "allow" and (is_narrow or limited_field(it))
    ]


def _fingerprint_then(rule: Rule, plan: Plan) -> str:
    """Return a plan's fingerprint with its entities called as they were when the rule was made."""
    moved = {then: now for then, now in rule.renamed.items() if then != now}
    if not moved:
        return plan.fingerprint
    # An id that has passed to another entity must not look like the one that was allowed.
    ids = dict.fromkeys(moved, "another entity") | {now: then for then, now in moved.items()}

    def back(text: str) -> str:
        return ENTITY_ID.sub(lambda it: ids.get(it[0], it[0]), text)

    effects = [
        replace(
            it,
            entity_id=it.entity_id and back(it.entity_id),
            subject=it.subject and back(it.subject),
            via=tuple(map(back, it.via)),
            behind=tuple(sorted(map(back, it.behind))),
        )
        for it in plan.effects
    ]
    payload = json.loads(back(json.dumps(plan.payload, default=str, skipkeys=True)))
    return replace(
        plan, summary=back(plan.summary), diff=back(plan.diff), payload=payload, effects=effects
    ).fingerprint


def entities_of(registries: RegistryIndex, rule: Rule) -> set[str] | None:
    """Return the entities that are in each of a rule's lists, or None if it has no such list."""
    parts = (
        Selection(entities=rule.entities),
        Selection(areas=rule.areas),
        Selection(labels=rule.labels),
    )
    found = [with_members(registries, part) for part in parts if part]
    return set.intersection(*found) if found else None


def _like(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _any_like(tools: Iterable[str], rule: Rule) -> bool:
    return any(_like(it, rule.tools) for it in tools)


def _arguments_match(test: Mapping[str, Any], values: list[Any]) -> bool:
    for key in test["path"].split("."):
        values = [
            it for value in values if isinstance(value, Mapping) for it in as_list(value.get(key))
        ]
    return any(value_matches(test, value) for value in values)


def overriding(rules: Iterable[Rule], tool: str) -> list[Rule]:
    """Return the rules that let some calls of a tool go ahead in spite of its "always ask"."""
    found, is_before = [], True
    for rule in rules:
        is_before = is_before and not rule.is_switch_of(tool)
        allows = rule.decision == "allow" and not rule.expired
        if (
            allows
            and (is_before or rule.is_consent)
            and (not rule.tools or _like(tool, rule.tools))
        ):
            found.append(rule)
    return [] if is_before else found
