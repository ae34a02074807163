"""Judging a plan by its effects."""

from collections.abc import Sequence, Set as AbstractSet
from dataclasses import dataclass, field, replace

from ..automation.services import updates_system
from ..compat.probes import Feature, missing
from ..const import DOMAIN
from ..helpers.thread_bridge import yield_periodically
from ..model.caller import Caller
from ..model.effects import ANY_SERVICE, NOT_RUN, Cause, Effect, Fate, Hazard
from ..model.text import Text
from .openings import Openings
from .rule_values import Match
from .rules import LiveRule
from .same_tools import tools_for
from .settings import Rule

_ALLOW, _ASK, _DENY = "allow", "ask", "deny"
_FAR = (Cause.FOLLOWING, Cause.PERMITTED)


@dataclass(frozen=True, slots=True)
class Objection:
    """Why an effect waits or is refused."""

    effect: Effect
    why: str

    def __str__(self) -> str:
        return f"{self.effect}: {self.why}"


@dataclass(frozen=True, slots=True)
class Verdict:
    """The reasons against a plan, in plain words. With none, it goes ahead."""

    asks: list[str]
    denials: list[str]
    remarks: list[str] = field(default_factory=list)
    """What could not be analysed."""
    objections: Sequence[Objection] = ()
    """What is behind the denials, or else behind the questions."""
    allowed_by: Sequence[str] = ()
    """The names of the rules without which it would have waited or been refused."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Judge:
    """Judges effects: first by what is never allowed, then by the owner's rules, then by the defaults."""

    openings: Openings
    caller: Caller
    tool: str
    tools_off: AbstractSet[str]
    rules: Sequence[LiveRule]
    ask_always: bool

    async def verdict(self, effects: Sequence[Effect]) -> Verdict:
        """Judge each effect. The strictest decision holds for the plan."""
        found: dict[str, dict[str, Objection]] = {_ASK: {}, _DENY: {}, _ALLOW: {}}
        always: dict[str, Objection] = {}
        async for effect in yield_periodically(it for it in effects if not it.remark):
            if self._updates_system(effect):
                own = Objection(effect, Hazard.SYSTEM)
                always[str(own)] = own
            if decided := self._objection(effect):
                own = Objection(effect, decided[1])
                found[decided[0]][str(own)] = own
        if missing(Feature.POLICY):
            # The effects may be incomplete, so no rule of the owner's can be trusted to fit them.
            first = next((it for it in effects if not it.remark), Effect(action="a change"))
            own = Objection(first, Text("reason.policy_off"))
            always[str(own)] = own
        # "Always allow" answers the question that was asked. It lifts no denial.
        consents = [_name(it.rule) for it in self.rules if it.rule.is_consent and found[_ASK]]
        asks = always if consents else always | _without_rewritten(found[_ASK])
        return Verdict(
            list(asks),
            list(found[_DENY]),
            [it.action for it in effects if it.remark],
            list((found[_DENY] or asks).values()),
            list(dict.fromkeys([*(it.why for it in found[_ALLOW].values()), *consents[:1]])),
        )

    def _updates_system(self, effect: Effect) -> bool:
        near = effect.cause.is_own or (
            effect.cause is Cause.STARTED and effect.action != ANY_SERVICE
        )
        return near and updates_system(self.openings.behaviors.registries, effect)

    def _objection(self, effect: Effect) -> tuple[str, str] | None:  # noqa: PLR0911
        info = self.openings.behaviors.registries.entities.get(
            effect.entity_id or effect.subject or ""
        )
        if effect.hazard is Hazard.FORBIDDEN or (info and info.platform == DOMAIN):
            return _DENY, Hazard.FORBIDDEN
        if off := tools_for(effect, self.tool) & self.tools_off:
            return _DENY, Text("reason.tool_off", tool_id=min(off))
        concern = self.openings.concern(effect)
        default = (_ASK, concern) if concern else self._by_hazard(effect)
        if effect.cause is Cause.PERMITTED and default is None:
            return None
        if default is None and self.ask_always and not effect.via:
            default = _ASK, Text("reason.ask_always")
        rule, question = self._ruling(effect, is_opening=bool(concern))
        if rule and rule.decision == _DENY:
            return _DENY, _reason(rule)
        # A question never takes the place of a refusal. Only a rule that allows lifts one.
        if default and default[0] == _DENY and not (rule and rule.decision == _ALLOW):
            return default
        if question:
            return _ASK, question
        if rule is None:
            return default
        return (
            default and (_ALLOW, _name(rule)) if rule.decision == _ALLOW else (_ASK, _reason(rule))
        )

    def _ruling(self, effect: Effect, *, is_opening: bool) -> tuple[Rule | None, str | None]:
        """Return the first rule that decides, and why an earlier one asks in any case."""
        question: str | None = None
        for it in self.rules:
            rule = it.rule
            # To allow a service is not to allow whatever can be opened with it.
            too_broad = is_opening and effect.outside and rule.decision == _ALLOW and rule.services
            if rule.is_consent or too_broad or (match := it.match(effect)) is Match.NO:
                continue
            if match is Match.MAYBE:
                question = question or Text("reason.value_unknown", rule=_reason(rule))
            elif rule.is_always_ask:
                question = question or _reason(rule)
            else:
                return rule, question
        return None, question

    def _by_hazard(self, effect: Effect) -> tuple[str, str] | None:
        """Decide an effect that opens nothing by its sort, and by who has chosen it."""
        hazard, cause = effect.hazard, effect.cause
        if hazard is None or effect.fate in NOT_RUN:
            return None
        if hazard is Hazard.CAMERA:
            if self.caller.cameras or not (cause.is_own or effect.supplied):
                return None
            return _DENY if cause is Cause.CALLED else _ASK, Text("reason.cameras_off")
        if hazard in (Hazard.UNRESOLVED, Hazard.CODE) and not cause.is_own:
            return (_ASK, Text("reason.supplied")) if effect.supplied else None
        if hazard is Hazard.UNRESOLVED and not self.openings.protection.guards:
            return _ASK, Text("reason.untraced")
        return None if hazard is Hazard.DISRUPTIVE and cause in _FAR else (_ASK, hazard)


def _without_rewritten(asks: dict[str, Objection]) -> dict[str, Objection]:
    """Leave out the removal of a step that is asked about in its new form, since it goes on running."""
    return {
        key: it
        for key, it in asks.items()
        if it.effect.fate is not Fate.REMOVED
        or str(Objection(replace(it.effect, fate=None), it.why)) not in asks
    }


def _name(rule: Rule) -> str:
    return rule.name or Text("name.rule")


def _reason(rule: Rule) -> str:
    return Text("reason.rule", name=rule.name) if rule.name else Text("reason.unnamed_rule")
