"""Saving the owner's edits of settings and clients. One that cannot take effect changes nothing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
import re
from typing import TYPE_CHECKING

from ..helpers.thread_bridge import yield_periodically
from ..model.errors import Code, StewardError
from ..model.text import Text
from ..policy.names import Names, Place, Rewrite, Sort, names_in, rewritten
from ..policy.settings import Client, Rule, Settings, is_past
from .directory import Directory
from .futile import async_refuse_futile
from .runtime import Runtime

if TYPE_CHECKING:
    from ..server.app import App

_MOST_NEW_NAMES = 10_000
_MOST_CHARACTERS = 500
_ID_OR_PATTERN = re.compile(r"[a-z0-9_*]+\.[a-z0-9_*]+")
_CAN_COME_LATER = {
    Sort.ENTITIES: _ID_OR_PATTERN,
    Sort.SERVICES: re.compile(rf"{_ID_OR_PATTERN.pattern}( .+)?"),
    Sort.TOOLS: re.compile(r"ext_[a-z0-9_*]+"),
    Sort.ARGUMENTS: re.compile(r"data\..+"),
    Sort.PHONES: re.compile(r"mobile_app_\w+"),
    Sort.CLIENTS: re.compile(r".+"),
    Sort.SPEAKERS: re.compile(r"[0-9a-f]+"),
}
"""The names that a script may save in the settings before they exist. Each is marked until it does."""


async def async_edit_settings(
    runtime: Runtime, edit: Callable[[Settings], Settings], *, from_form: bool
) -> None:
    """Save an edit. It is made on the newest settings after each wait, so it undoes no other."""
    store = runtime.store
    async with runtime.editing:
        wanted = edit(store.settings)
        _check_rules(store.settings.rules, wanted.rules, from_form=from_form)
        with_ids = await async_resolve(runtime, store.settings, wanted, from_form=from_form)
        resolved = rewritten(wanted, with_ids)
        await async_refuse_futile(runtime, store.settings, resolved, from_form=from_form)
        await runtime.async_open_lan(wanted)
        await store.async_put_settings(rewritten(edit(store.settings), with_ids))


def check_expiry(moment: float | None, field: str) -> None:
    """Refuse an expiry that has passed."""
    if is_past(moment):
        raise StewardError(Code.INVALID, Text("error.expiry_past"), field=field)


def _check_rules(old: Sequence[Rule], new: Sequence[Rule], *, from_form: bool) -> None:
    before = {it.id: it for it in old}
    for rule in (it for it in new if it != before.get(it.id)):
        if rule.has_empty_range:
            raise StewardError(Code.INVALID, Text("error.empty_range"), field="argument")
        if from_form and not (rule.id in before and rule.until == before[rule.id].until):
            check_expiry(rule.until, "until")


def with_unique_ids(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    """Give a copied rule an id of its own."""
    found: dict[str, Rule] = {}
    for rule in rules:
        own = replace(rule, id=Rule(decision="").id) if rule.id in found else rule
        found[own.id] = own
    return tuple(found.values())


async def async_resolve(
    runtime: Runtime, old: Settings | Client | None, new: Settings | Client, *, from_form: bool
) -> Rewrite:
    """Return a function that turns an edit's new names into ids.

    Refuse an unknown or ambiguous name.

    A name that was there before is left alone, so that one stale name blocks no other edit.
    """
    kept = {(it.key, it.sort, name) for it, name in (names_in(old) if old else ())}
    added = [(it, name) for it, name in names_in(new) if (it.key, it.sort, name) not in kept]
    if len(added) > _MOST_NEW_NAMES or any(len(name) > _MOST_CHARACTERS for _, name in added):
        raise StewardError(Code.LIMIT, Text("error.too_many_names"))

    async def look_up(app: App) -> dict[tuple[Sort, str], str]:
        directory = await Directory.of(app, {place.sort for place, _ in added})
        found = {}
        async for place, name in yield_periodically(added):
            if len(meanings := directory.meanings(place.sort, name)) == 1:
                found[place.sort, name] = meanings[0]
            elif from_form or not _can_come_later(place, name):
                raise directory.refusal(place, name)
        return found

    # Without new names, the owner can still stop the assistants while the server is down.
    ids = await runtime.thread.run(look_up) if added else {}

    def with_ids(place: Place, names: Names) -> Iterable[str]:
        return (ids.get((place.sort, it), it) for it in names)

    return with_ids


def _can_come_later(place: Place, name: str) -> bool:
    # A list of what is allowed that matches nothing would hide the whole home.
    shape = None if place.setting in ("allow", "client_allow") else _CAN_COME_LATER.get(place.sort)
    return bool(shape and shape.fullmatch(name))
