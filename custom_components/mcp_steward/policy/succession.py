"""Passing the owner's limits from an entity to the one that takes its place.

Limits follow an entity through a rename, so they would leave with the old entity. The newcomer's
id is therefore added to the lists first, and both keep the limits.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from homeassistant.util.signal_type import SignalType

from ..const import DOMAIN
from .names import Names, Place, Rewrite, Sort, rewritten
from .settings import Client, Settings

type Places = Collection[tuple[str, str]]
"""All that an entity is in, such as `("area", "hall")`."""

SIGNAL_REWRITE: SignalType[Rewrite] = SignalType(f"{DOMAIN}_rewrite_limits")
"""Has the store rewrite its lists at once, on Home Assistant's loop."""

_SORTS = {"area": Sort.AREAS, "label": Sort.LABELS, "category": Sort.CATEGORIES}


@dataclass(frozen=True, slots=True)
class Succession:
    """The lists in the settings that a take-over changes, by `Place.key`.

    The journal keeps these fields.
    """

    giver: str
    """The id that the old entity has while the newcomer is in its place."""
    heir: str
    """The newcomer's own id."""
    joined: Collection[str]
    named: Collection[str]
    """The lists that spell out the old id."""

    def hand_over(self, place: Place, names: Names) -> Iterable[str]:
        """Add the new entity to a list, before it gets the old id."""
        if place.sort is not Sort.ENTITIES or place.key not in self.joined:
            return names
        # A rule's list and its test of an argument share a key. The latter takes the first name.
        if self.giver in names:
            at = names.index(self.giver)
            return (*names[:at], self.heir, *names[at:])
        is_other = place.setting == "rule" and not _has(names, self.giver)
        return names if is_other else (*names, self.heir)

    def hand_back(self, place: Place, names: Names) -> Iterable[str]:
        """Take the newcomer out again, once it has its own id back."""
        for name in names:
            is_heir = place.sort is Sort.ENTITIES and name == self.heir
            if is_heir and place.key in self.named:
                yield self.giver
            if not (is_heir and place.key in self.joined):
                yield name


def _has(names: Iterable[str], entity_id: str) -> bool:
    return any(fnmatchcase(entity_id, it) for it in names)


def succession(
    settings: Settings,
    clients: Iterable[Client],
    ids: tuple[str, str, str],
    places: tuple[Places, Places, Places],
) -> Succession:
    """Work out the lists that the newcomer must join, so that it has the limits of both.

    `ids` are the old id, the newcomer's, and the one that the old entity moves to. `places` are
    those of the old entity, of the newcomer now, and of the newcomer afterwards.
    """
    (old, new, giver), (of_old, of_new, afterwards) = ids, places
    lists = defaultdict[tuple[str, Sort], list[str]](list)

    def note(place: Place, names: Names) -> Names:
        lists[place.key, place.sort] += names
        return names

    rewritten(settings, note)
    for client in clients:
        rewritten(client, note)

    def by_id(key: str, entity_id: str) -> bool:
        return _has(lists[key, Sort.ENTITIES], entity_id)

    def by_place(key: str, own: Places) -> bool:
        return any(name in lists[key, _SORTS[kind]] for kind, name in own if kind in _SORTS)

    def would_slip(key: str) -> bool:
        """Tell whether a limit that goes by something other than these ids would be lost."""
        setting, _, owner = key.partition(":")
        if not setting.endswith(("hide", "protected")) or by_place(key, afterwards):
            return False
        # The old id's history must not come into view because the newcomer is allowed.
        allow = f"{setting.replace('hide', 'allow')}:{owner}"
        comes_into_view = (
            allow != key
            and (by_id(allow, new) or by_place(allow, afterwards))
            and not (by_id(allow, old) or by_place(allow, of_old))
        )
        return comes_into_view or by_place(key, of_old) or by_place(key, of_new)

    # An "always allow" was given for one device, and does not pass to another.
    consents = {f"rule:{it.id}" for it in settings.rules if it.fingerprint}
    keys = sorted({key for key, sort in lists if sort is Sort.ENTITIES} - consents)
    return Succession(
        giver,
        new,
        [it for it in keys if not by_id(it, new) and (by_id(it, old) or would_slip(it))],
        [it for it in keys if old in lists[it, Sort.ENTITIES]],
    )
