"""Deciding whether an effect is an opening, which unlocks, opens or disarms something protected."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from homeassistant.const import ATTR_ASSUMED_STATE

from ..automation.index import BehaviorIndex
from ..automation.interest import Interest
from ..const import DOMAIN
from ..model.effects import ANY, Cause, Effect, Hazard, OutsideCall
from ..model.text import Text, from_core
from ..model.topics import can_be
from .protection import Guard, Protection, by_nature
from .rules import LiveRule, limited_field


@dataclass(frozen=True)
class Openings:
    """Says why an effect needs a person, as far as that depends on what is protected."""

    behaviors: BehaviorIndex
    protection: Protection
    restrictions: Sequence[LiveRule] = ()
    """The owner's rules that make some effects wait or refuse them, for whichever request."""

    @cached_property
    def interest(self) -> Interest:
        """The effects that the analysis of automations must not miss, since they may need approval."""
        with_data = any(limited_field(it.rule) for it in self.restrictions)
        return Interest(self.behaviors, self._may_count, with_data=with_data)

    def _may_count(self, effect: Effect) -> bool:
        """Tell whether an effect of the owner's own steps could need approval, in any state of the home."""
        entity_id = effect.entity_id or ""
        info = self.behaviors.registries.entities.get(entity_id or effect.subject or "")
        if (
            effect.hazard in (Hazard.FORBIDDEN, Hazard.UNREADABLE)
            or effect.supplied
            or (info and info.platform == DOMAIN)
        ):
            return True
        if effect.cause is Cause.STARTED and effect.hazard is Hazard.DISRUPTIVE:
            return True
        if effect.cause is not Cause.PERMITTED and any(
            it.covers(effect) for it in self.restrictions
        ):
            return True
        # Whether arming counts depends on the alarm's state.
        is_arming = (effect.state or "").startswith("armed_")
        return is_arming or self.concern(effect) is not None

    def concern(self, effect: Effect) -> str | None:
        """Say why an effect opens something, or removes a step that secures it.

        None if it does neither.
        """
        if effect.outside:
            return self._outside(effect, effect.outside)
        entity_id = effect.entity_id or ""
        if not entity_id.endswith(ANY):
            return self._command(effect, entity_id)
        candidates = sorted(it for it in self.protection.guards if it.startswith(entity_id[:-1]))
        found = next((it for it in candidates if self._command(effect, it)), None)
        return found and Text("reason.could_be", entity=found)

    def _guard(self, entity_id: str) -> Guard | None:
        if entity_id in self.protection.guards or entity_id in self.behaviors.registries.entities:
            return self.protection.guards.get(entity_id)
        # One that is not there yet would be protected as soon as it is.
        return Guard(why) if (why := by_nature(entity_id, None)) else None

    def _command(self, effect: Effect, entity_id: str) -> str | None:
        guard = self._guard(entity_id)
        if guard is None or guard.wrappers.intersection(effect.behind):
            return None
        if guard.by_owner or effect.fate:
            return guard.why
        domain, state = entity_id.partition(".")[0], effect.state or ""
        now = self.behaviors.registries.hass.states.get(entity_id)
        found = self.behaviors.steady_state(entity_id)
        if domain == "cover" and effect.action == "cover.close_cover":
            if effect.cause is Cause.WRITTEN:
                return Text("reason.written_close", what=guard.why)
            assumed = now is not None and now.attributes.get(ATTR_ASSUMED_STATE)
            doubtful = effect.cause is Cause.CALLED and (found != "open" or assumed)
            return Text("reason.not_open", what=guard.why) if doubtful else None
        if domain == "alarm_control_panel" and state.startswith("armed_"):
            return _arming(guard, now.state if now else None, state)
        silent = domain == "siren" and effect.cause is Cause.CALLED and state == found == "off"
        secures = (domain, state) in (("lock", "locked"), ("valve", "closed"))
        return None if secures or silent else guard.why

    def _outside(self, effect: Effect, call: OutsideCall) -> str | None:
        # A protected entity's own command is judged on that entity.
        if not self.protection.guards.keys().isdisjoint(effect.behind):
            return None
        for name in (call.service, *call.names):
            for known, why in self.protection.calls.items():
                if can_be(name, known):
                    return why
        topics, from_client = self.behaviors.topics.current, effect.cause.is_own or effect.supplied
        for topic in call.topics:
            if found := self.protection.topics.concern(topics, topic, from_client=from_client):
                return found
            # A notifier's topic is the owner's choice, like a switch's.
            is_chosen = from_client and effect.entity_id is None
            if is_chosen and (found := self.protection.topics.doubt(topics, topic)):
                return found
        return call.word and Text("reason.word", word=f"'{call.word}'")


def _arming(guard: Guard, now: str | None, wanted: str) -> str | None:
    if now in ("triggered", "pending"):
        return Text("reason.going_off", what=guard.why)
    away = from_core("alarm_control_panel.entity_component._.state.armed_away", "armed_away")
    leaves = now in ("armed_away", "arming") and wanted != "armed_away"
    return Text("reason.leaves_away", what=guard.why, mode=away) if leaves else None
