"""Judging a plan by its effects."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..graph.hazards import kind_of, updates_system
from ..home.hop import paced
from ..home.mirror import Mirror
from ..model.caller import Caller
from ..model.const import DOMAIN
from ..model.effects import ANY, Effect, Hazard
from .protection import Guard, by_nature, secures
from .rules import LiveRule

_ASK, _DENY = "ask", "deny"


@dataclass(frozen=True, slots=True)
class Verdict:
    """The reasons against a plan, in plain words. With none, it goes ahead."""

    asks: list[str]
    denials: list[str]


@dataclass(frozen=True, kw_only=True, slots=True)
class Judge:
    """First what is never allowed, then the owner's rules, then the defaults."""

    mirror: Mirror
    caller: Caller
    guards: Mapping[str, Guard]
    rules: Sequence[LiveRule]
    ask_always: bool

    async def verdict(self, effects: Sequence[Effect]) -> Verdict:
        """Judge each effect. The strictest decision holds for the plan."""
        reasons: dict[str, dict[str, None]] = {_ASK: {}, _DENY: {}}
        always: dict[str, None] = {}
        async for effect in paced(effects):
            if updates_system(self.mirror, effect):
                always[f"{effect}: {Hazard.SYSTEM}"] = None
            for decision, why in self._objections(effect):
                reasons[decision][f"{effect}: {why}"] = None
        # "Always allow" answers the question that was asked. It lifts no denial.
        consented = any(it.rule.is_consent for it in self.rules)
        return Verdict(list(always if consented else always | reasons[_ASK]), list(reasons[_DENY]))

    def _objections(self, effect: Effect) -> Iterator[tuple[str, str]]:
        if effect.kind is None and (kind := kind_of(effect.action)):
            effect = replace(effect, kind=kind)
        entity_id = effect.entity_id or ""
        card = self.mirror.cards.get(entity_id or effect.subject or "")
        if effect.hazard is Hazard.FORBIDDEN or (card and card.platform == DOMAIN):
            yield _DENY, Hazard.FORBIDDEN
        elif rule := next(
            (it.rule for it in self.rules if not it.rule.is_consent and it.covers(effect)), None
        ):
            if rule.decision != "allow":
                yield rule.decision, f"the owner's rule {rule.name}".strip()
        elif effect.hazard is Hazard.CAMERA and not self.caller.cameras:
            # The owner's own automation may take a picture when this caller switches a light.
            yield _ASK if effect.via else _DENY, "cameras are off for this client"
        elif effect.hazard and effect.hazard is not Hazard.CAMERA:
            yield _ASK, effect.hazard
        elif not secures(effect, self.mirror.hass.states.get(entity_id)) and (
            why := self._protected(entity_id, effect)
        ):
            yield _ASK, why
        elif self.ask_always and not effect.via:
            yield _ASK, "the owner wants to be asked before every change"

    def _protected(self, entity_id: str, effect: Effect) -> str | None:
        if entity_id.endswith(ANY):
            found = min((it for it in self.guards if it.startswith(entity_id[:-1])), default=None)
            return f"could be {found}" if found else None
        guard = self.guards.get(entity_id)
        if guard is None:
            # One that is not there yet would be protected as soon as it is.
            return None if entity_id in self.mirror.cards else by_nature(entity_id, None)
        return None if guard.wrappers.intersection(effect.behind) else guard.why
