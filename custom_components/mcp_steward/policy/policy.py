"""The policy's answers for one caller, cached until the home or the settings change."""

from collections.abc import Hashable, Iterable, Mapping, Set as AbstractSet
from dataclasses import replace
import logging
import traceback
from typing import Any

from ..automation.index import BehaviorIndex
from ..automation.reach import Arrival
from ..compat import lookups
from ..compat.lookups import is_exposed
from ..compat.probes import Feature, missing
from ..config_files import Sources
from ..helpers.thread_bridge import yield_periodically
from ..index.feed import BEHAVIOR, DEVICE, ENTITY, EXPOSURE, LAYOUT, PLACES, TOPICS
from ..model.caller import Caller
from ..model.effects import ANY, Cause, Effect
from ..model.errors import Code, StewardError
from ..model.plan import Plan
from ..model.request import Request
from .openings import Openings
from .protection import Guard, find_protected
from .redaction.redactor import Redactor
from .rules import live_rules, restrictions
from .scope import CallerScope
from .selection import select
from .settings import Rule, Visibility
from .store import PolicyStore
from .verdict import Judge, Verdict

_LOGGER = logging.getLogger(__name__)


class Policy:
    """What a caller sees, and whether a plan may run."""

    def __init__(self, store: PolicyStore, behaviors: BehaviorIndex, sources: Sources) -> None:
        self.store = store
        self._behaviors = behaviors
        self._registries = behaviors.registries
        self.redactor = Redactor(behaviors, sources)
        self.owner_scope = CallerScope(registries=self._registries, redactor=self.redactor)
        self._scopes: dict[tuple[Visibility, ...], tuple[Hashable, CallerScope]] = {}
        self._unlisted: tuple[Hashable, AbstractSet[str]] = None, frozenset()
        self._openings: tuple[Hashable, Openings] | None = None

    async def scope(self, caller: Caller) -> CallerScope:
        """Return the home as the caller sees it now."""
        await self._registries.refresh()
        await self.redactor.refresh()
        limits = self.limits(caller)
        if caller.in_panel or not limits:
            return self.owner_scope
        version = self._registries.feed.version(ENTITY, DEVICE, PLACES, EXPOSURE)
        known_at, scope = self._scopes.get(limits, (None, None))
        if scope is None or known_at != version:
            scope = await self._restrict(limits, scope, version)
            self._scopes[limits] = version, scope
        return scope

    def limits(self, caller: Caller) -> tuple[Visibility, ...]:
        """Return the settings that hide anything from a caller."""
        client = self.store.clients.get(caller.id)
        own = client.visibility if client else Visibility(exposed_only=caller.guest)
        return tuple(it for it in (self.store.settings.visibility, own) if it.hides)

    def unlisted(self) -> AbstractSet[str]:
        """Return the entities that the owner leaves out of searches and lists."""
        settings, registries = self.store.settings, self._registries
        key = registries.version, settings.unlisted, settings.unlist_hidden
        if self._unlisted[0] != key:
            found = select(registries, settings.unlisted)
            if settings.unlist_hidden:
                found.update(it.entity_id for it in registries.entities.values() if it.hidden)
            self._unlisted = key, found
        return self._unlisted[1]

    async def _restrict(
        self, limits: tuple[Visibility, ...], old: CallerScope | None, version: Hashable
    ) -> CallerScope:
        registries = self._registries
        withheld: set[str] = set()
        for limit in limits:
            withheld |= select(registries, limit.hide)
            if limit.allow:
                withheld |= registries.entities.keys() - select(registries, limit.allow)
        # Traces and the logbook still hold an entity's earlier ids, and for a moment so do the states.
        withheld |= {
            former
            for it in self.store.bindings.values()
            if it.name in withheld
            for former in it.former
            if lookups.entity(registries.hass, former) is None
        }
        hidden = withheld
        if any(limit.exposed_only for limit in limits):
            hidden = withheld | {
                it
                async for it in yield_periodically(list(registries.entities))
                if not is_exposed(registries.hass, it)
            }
        only_listed = any(limit.allow or limit.exposed_only for limit in limits)
        keys = {*hidden, ANY} if only_listed else set(hidden)
        async for device_id in yield_periodically(list(registries.devices)):
            parts = registries.entities_of_device(device_id)
            if parts <= hidden and (parts or only_listed):
                keys.add(f"device:{device_id}")
        visibility = old.visibility if old and old.hidden_keys == keys else (limits, version)
        return replace(
            self.owner_scope,
            hidden=hidden,
            withheld=withheld,
            hidden_keys=keys,
            visibility=visibility,
        )

    async def openings(self) -> Openings:
        """Return the `Openings` for the home as it is now."""
        await self._behaviors.refresh()
        settings = self.store.settings
        chosen = settings.protected, settings.marked_openings
        home = self._registries.feed.version(ENTITY, DEVICE, LAYOUT, BEHAVIOR, TOPICS)
        key = home, chosen, settings.rules
        if self._openings is None or self._openings[0] != key:
            before = self._openings[1].protection if self._openings else None
            protection = await find_protected(self._behaviors, *chosen, before)
            rules = restrictions(self._registries, settings.rules)
            openings = Openings(self._behaviors, protection, rules)
            # One that is equal keeps the routes that it has worked out.
            if self._openings and self._openings[1] == openings:
                openings = self._openings[1]
            self._openings = key, openings
        openings = self._openings[1]
        await openings.interest.catch_up()
        return openings

    async def can_lead_to_question(self, event_type: str) -> bool:
        """Tell whether an event can set off anything that waits or is refused, in any state of the home."""
        if missing(Feature.POLICY):
            return True
        await self._behaviors.refresh()
        if not (listeners := self._behaviors.hearing(event_type)):
            return False
        interest = (await self.openings()).interest
        for it in listeners:
            if await interest.can_lead_there(
                Arrival(it, Cause.STARTED, vague=False, is_typed=False)
            ):
                return True
        return False

    async def guards(self) -> Mapping[str, Guard]:
        """Return the protected entities."""
        return (await self.openings()).protection.guards

    async def judge(self, request: Request, plan: Plan) -> Verdict:
        """Decide whether a plan goes ahead, waits for a person or is refused."""
        settings = self.store.settings
        judge = Judge(
            openings=await self.openings(),
            caller=request.caller,
            tool=request.tool,
            tools_off=settings.tools_off(request.caller),
            rules=live_rules(self._registries, settings.rules, request, plan),
            ask_always=settings.ask_always,
        )
        return await judge.verdict(plan.effects)

    def check_read(self, request: Request) -> None:
        """Apply the rules that name a read tool. A read cannot wait, so only a denial counts."""
        rules = [rule for rule in self.store.settings.rules if rule.tools]
        effect = Effect(action=request.tool, kind=request.arguments.get("kind"))
        if rule := self._denying(rules, request, effect):
            raise StewardError(Code.DENIED, f"Refused by the owner's rule {rule.name}".strip())

    def denies(self, request: Request, effect: Effect) -> bool:
        """Tell whether a rule refuses a service that only reads, for one who shows its answer unasked."""
        return bool(self._denying(self.store.settings.rules, request, effect))

    def _denying(self, rules: Iterable[Rule], request: Request, effect: Effect) -> Rule | None:
        deciding = [rule for rule in rules if rule.decision != "ask"]
        live = live_rules(self._registries, deciding, request, None)
        first = next((it.rule for it in live if it.covers(effect)), None)
        return first if first and first.decision == "deny" else None

    def explain(self, err: Exception, scope: CallerScope) -> dict[str, Any]:
        """Turn a failure into a reply. The details of a crash go to the log alone, redacted."""
        if not isinstance(err, StewardError):
            _LOGGER.error(
                "Unexpected failure: %s",
                self.redactor.text("".join(traceback.format_exception(err))),
            )
            err = StewardError(
                Code.INTERNAL, "An unexpected failure; Home Assistant's log has the details."
            )
        return {"code": err.code, **scope.scrub({"error": str(err), **err.details})}
