"""Tracing something that happened back to who caused it, through the recorded contexts."""

from collections.abc import Iterable, Mapping
from itertools import batched
from typing import Any

from homeassistant.const import EVENT_CALL_SERVICE

from ...compat.recorder_events import AUTOMATION_RAN, SCRIPT_RAN, RecorderRow, in_contexts
from ...helpers.thread_bridge import run_on
from ...index.registries import device_name
from ...model.times import moment
from ...model.values import ENTITY_ID, drop_empty
from ...policy.store import PolicyStore
from .coincidence import doubt, own_reason
from .redactor import HistoryRedactor

type Link = dict[str, Any]

_LONGEST = 8
_CONTEXTS_AT_ONCE = 20
_RUNS = {AUTOMATION_RAN: "automation", SCRIPT_RAN: "script"}
NOT_VISIBLE = {"unknown": "Its cause is not open to this client."}
_UNRECORDED = {"unknown": "What set that off is not recorded."}
BY_AN_INTEGRATION = {"unknown": "The call names no user or automation; an integration made it."}
_NO_CAUSE = {"unknown": "No user, automation or service call is recorded with it."}


class Causes:
    """Finds the causes of recorded changes and events, reading each context once."""

    def __init__(self, redactor: HistoryRedactor, store: PolicyStore) -> None:
        self._redactor = redactor
        self._clients = {it.user_id: it.name for it in store.clients.values()}
        self._contexts: dict[bytes | None, list[RecorderRow]] = {None: []}
        self._users: dict[bytes, Link] = {}

    async def load(self, contexts: Iterable[bytes | None]) -> None:
        """Read several contexts at once, ahead of need."""
        wanted = {it for it in contexts if it and it not in self._contexts}
        for batch in batched(wanted, _CONTEXTS_AT_ONCE, strict=False):
            self._contexts |= {it: [] for it in batch}
            for recorded in await in_contexts(self._redactor.hass, batch):
                self._contexts[recorded.context].append(recorded)

    def change(self, recorded: RecorderRow) -> Link:
        """Describe a change of state."""
        entity_id, shown = str(recorded.entity_id), self._redactor.state
        states = {
            "from": shown(entity_id, recorded.before),
            "to": shown(entity_id, recorded.state),
        }
        return drop_empty(at=moment(recorded.at), entity_id=entity_id, **states)

    async def direct(self, effect: RecorderRow) -> list[Link]:
        """Return the causes within the effect's own context, nearest first."""
        await self.load([effect.context])
        earlier = self._before(effect.context, effect)
        links = [self._run(it) for it in reversed(earlier) if it.event_type in _RUNS]
        calls = [it for it in earlier if it.event_type == EVENT_CALL_SERVICE]
        if reason := await own_reason(self._redactor, effect, calls):
            return [reason] if self._redactor.scope.sees(reason["thermostat"]) else [NOT_VISIBLE]
        if call := _call_behind(effect, calls):
            links.insert(0, {"service": f"{call.data.get('domain')}.{call.data.get('service')}"})
        elif earlier and not links and not calls:
            # A template or a group takes over the context of the change that it follows.
            links.append(self._origin(earlier[0]))
        if effect.user:
            links.append(await self._user(effect.user))
        links = [it for index, it in enumerate(links) if it not in links[:index]]
        cut = next((i for i, it in enumerate(links) if self._is_hidden(it)), None)
        if cut is not None:
            return [*links[:cut], NOT_VISIBLE]
        warning = doubt(effect, [call] if call and len(calls) == 1 else _on(effect, calls))
        return [warning, *links] if warning else links

    async def authors(self, effect: RecorderRow) -> list[str]:
        """Return the automations and scripts that it came from, hidden ones too."""
        await self.load([effect.context])
        earlier = self._before(effect.context, effect)
        return [str(it.data.get("entity_id")) for it in earlier if it.event_type in _RUNS]

    async def chain(self, effect: RecorderRow) -> list[Link]:
        """Return every cause, nearest first. The last says so if the origin is not known."""
        links: list[Link] = []
        for _ in range(_LONGEST):
            links += (direct := await self.direct(effect))
            if effect.user or NOT_VISIBLE in direct or any("own_reason" in it for it in direct):
                return links
            run = next(
                (it for it in self._contexts[effect.context] if it.event_type == AUTOMATION_RAN),
                None,
            )
            if effect.parent is None:
                return links if run else [*links, self._first_cause(effect, direct)]
            await self.load([effect.parent])
            if (cause := _trigger(run, self._before(effect.parent, run or effect))) is None:
                return [*links, _UNRECORDED]
            if self._is_hidden(link := self._origin(cause)):
                return [*links, NOT_VISIBLE]
            links.append(link)
            effect = cause
        return [*links, {"unknown": "The chain goes on further back."}]

    def _before(self, context: bytes | None, effect: RecorderRow) -> list[RecorderRow]:
        return [it for it in self._contexts[context] if it.at <= effect.at and it != effect]

    def _first_cause(self, effect: RecorderRow, direct: list[Link]) -> Link:
        if any("service" in it or "script" in it for it in direct):
            return BY_AN_INTEGRATION
        first = next(iter(self._contexts[effect.context]), effect)
        info = self._redactor.scope.registries.entities.get(first.entity_id or "")
        if info is None or info.platform is None:
            return _NO_CAUSE
        device = self._redactor.scope.registries.devices.get(info.device_id or "")
        return drop_empty(
            reported_by=info.platform,
            device=device and device_name(device),
            note=f"{_NO_CAUSE['unknown']} It may be the device itself, or a control outside.",
        )

    def _origin(self, recorded: RecorderRow) -> Link:
        if recorded.event_type is None:
            return self.change(recorded)
        if self._redactor.tells_hidden(recorded.data):
            return NOT_VISIBLE
        return {"at": moment(recorded.at), "event": recorded.event_type}

    def _run(self, event: RecorderRow) -> Link:
        data = event.data
        kind = _RUNS[str(event.event_type)]
        trigger = None if self._redactor.tells_hidden(data.get("source")) else data.get("source")
        trigger = self._redactor.scope.redactor.mask_trigger(str(data.get("entity_id")), trigger)
        return drop_empty(
            **{kind: data.get("entity_id")}, trigger=trigger, run_id=data.get("run_id")
        )

    def _is_hidden(self, link: Mapping[str, Any]) -> bool:
        named = (link.get(key) for key in ("entity_id", "automation", "script"))
        return (
            link == NOT_VISIBLE
            or any(it and not self._redactor.scope.sees(it) for it in named)
            or link.get("service") in self._redactor.scope.hidden
        )

    async def _user(self, user_id: bytes) -> Link:
        if user_id not in self._users:
            self._users[user_id] = await self.user(user_id.hex())
        return self._users[user_id]

    async def user(self, user_id: str) -> Link:
        """Name a user, or the client of ours that it stands for."""
        if user_id in self._clients:
            return {"assistant": self._clients[user_id]}
        hass, scope = self._redactor.hass, self._redactor.scope
        people = (hass.states.get(it) for it in scope.registries.by_domain["person"] & scope.hidden)
        if any(it and it.attributes.get("user_id") == user_id for it in people):
            return NOT_VISIBLE
        user = await run_on(hass.loop, hass.auth.async_get_user(user_id))
        return {"user": (user.name or user.id) if user else "one that has been removed"}


def _call_behind(effect: RecorderRow, calls: list[RecorderRow]) -> RecorderRow | None:
    """Pick the call that led to the effect, if it can be told from the others of its context."""
    entity_id = effect.entity_id or effect.data.get("entity_id")
    if not isinstance(entity_id, str) or len(calls) == 1:
        return calls[0] if len(calls) == 1 else None
    naming = [it for it in calls if entity_id in ENTITY_ID.findall(str(it.data))]
    alike = [it for it in calls if it.data.get("domain") == entity_id.partition(".")[0]]
    return naming[-1] if naming else alike[0] if len(alike) == 1 else None


def _on(effect: RecorderRow, calls: list[RecorderRow]) -> list[RecorderRow]:
    """Return the calls that name the changed entity."""
    return [it for it in calls if effect.entity_id in ENTITY_ID.findall(str(it.data))]


def _trigger(run: RecorderRow | None, earlier: list[RecorderRow]) -> RecorderRow | None:
    """Pick what set off a run. One context may hold many changes, so its trigger must name it."""
    candidates = [it for it in earlier if it.event_type != EVENT_CALL_SERVICE]
    source = str(run.data.get("source")) if run else ""
    entity_ids = ENTITY_ID.findall(source)
    named = [
        it for it in candidates if it.entity_id in entity_ids or f"'{it.event_type}'" in source
    ]
    if named:
        return named[-1]
    return candidates[0] if len(candidates) == 1 and not entity_ids else None


def in_words(links: list[Link]) -> str:
    """Write causes as one short line."""
    if links and "doubt" in links[0]:
        return f"perhaps the device itself, soon after {in_words(links[1:])}"
    words = []
    for link in links:
        kind, name = next((key, it) for key, it in link.items() if key != "at")
        trigger = f" ({why})" if (why := link.get("trigger") or link.get("own_reason")) else ""
        named = kind in ("user", "assistant", "event")
        words.append(
            "unknown" if kind == "unknown" else f"{kind} {name}" if named else name + trigger
        )
    return " < ".join(dict.fromkeys(words))
