"""Every place in which the owner's settings name something, for listing and rewriting those names."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Any, cast

from homeassistant.core import valid_entity_id

from .settings import Client, Rule, Selection, Settings, Visibility


class Sort(StrEnum):
    """What a name stands for."""

    ENTITIES = "entities"
    AREAS = "areas"
    LABELS = "labels"
    CATEGORIES = "categories"
    CLIENTS = "clients"
    TOOLS = "tools"
    SERVICES = "services"
    KINDS = "kinds"
    SPEAKERS = "speakers"
    """The users and devices that talk to a conversation agent."""
    PHONES = "phones"
    ARGUMENTS = "arguments"


@dataclass(frozen=True, slots=True)
class Place:
    """One list of names: a setting, or a part of a rule or a client."""

    setting: str
    sort: Sort
    owner_id: str = ""
    owner_name: str = ""

    @property
    def key(self) -> str:
        """Identifies the list among those of its sort, whatever its rule or client is called."""
        return f"{self.setting}:{self.owner_id}"


type Names = tuple[str, ...]
type Rewrite = Callable[[Place, Names], Iterable[str]]

_LISTS = {
    "disabled_tools": Sort.TOOLS,
    "pinned_tools": Sort.TOOLS,
    "voiceless_tools": Sort.TOOLS,
    "phones": Sort.PHONES,
    "marked_openings": Sort.SERVICES,
}
_IN_SELECTIONS = (Sort.ENTITIES, Sort.AREAS, Sort.LABELS, Sort.CATEGORIES)
_IN_RULES = (*_IN_SELECTIONS[:3], Sort.CLIENTS, Sort.TOOLS, Sort.SERVICES, Sort.KINDS)


def rewritten[T: Settings | Client](holder: T, rewrite: Rewrite) -> T:
    """Return the settings or a client with each list of names replaced by what `rewrite` gives."""
    new = _client(holder, rewrite) if isinstance(holder, Client) else _settings(holder, rewrite)
    return cast("T", new)


def _client(client: Client, rewrite: Rewrite) -> Client:
    place = partial(Place, owner_id=client.id, owner_name=client.name)
    return replace(client, visibility=_visibility(client.visibility, rewrite, place, "client_"))


def _settings(holder: Settings, rewrite: Rewrite) -> Settings:
    lists: dict[str, Any] = {
        key: _list(rewrite, Place(key, sort), getattr(holder, key)) for key, sort in _LISTS.items()
    }
    speakers = Place("llm_profiles", Sort.SPEAKERS)
    return replace(
        holder,
        **lists,
        llm_profiles={_one(rewrite, speakers, key): it for key, it in holder.llm_profiles.items()},
        protected=_selection(holder.protected, rewrite, partial(Place, "protected")),
        visibility=_visibility(holder.visibility, rewrite, Place),
        unlisted=_selection(holder.unlisted, rewrite, partial(Place, "unlisted")),
        rules=tuple(_rule(it, rewrite) for it in holder.rules),
    )


def names_in(*holders: Settings | Client) -> list[tuple[Place, str]]:
    """List each name with its place."""
    found: list[tuple[Place, str]] = []

    def note(place: Place, names: Names) -> Names:
        found.extend((place, it) for it in names)
        return names

    for holder in holders:
        rewritten(holder, note)
    return found


def _list(rewrite: Rewrite, place: Place, names: Names) -> Names:
    return tuple(dict.fromkeys(rewrite(place, names)))


def _one(rewrite: Rewrite, place: Place, name: str) -> str:
    return next(iter(rewrite(place, (name,))))


def _selection(selection: Selection, rewrite: Rewrite, place: Callable[[Sort], Place]) -> Selection:
    return replace(
        selection,
        **{it.value: _list(rewrite, place(it), getattr(selection, it)) for it in _IN_SELECTIONS},
    )


def _visibility(
    visibility: Visibility, rewrite: Rewrite, place: Callable[[str, Sort], Place], prefix: str = ""
) -> Visibility:
    return replace(
        visibility,
        hide=_selection(visibility.hide, rewrite, partial(place, f"{prefix}hide")),
        allow=_selection(visibility.allow, rewrite, partial(place, f"{prefix}allow")),
    )


def _rule(rule: Rule, rewrite: Rewrite) -> Rule:
    place = partial(Place, "rule", owner_id=rule.id, owner_name=rule.name)
    lists: dict[str, Any] = {
        it.value: _list(rewrite, place(it), getattr(rule, it)) for it in _IN_RULES
    }
    entity = partial(_one, rewrite, place(Sort.ENTITIES))
    argument: Mapping[str, Any] | None = rule.argument
    # The arguments of another integration's tools are not ours to know.
    if argument and not any(it.startswith("ext_") for it in rule.tools):
        argument = {**argument, "path": _one(rewrite, place(Sort.ARGUMENTS), argument["path"])}
        is_id = argument["path"].rpartition(".")[2] in ("id", "entity_id")
        if is_id and valid_entity_id(wanted := str(argument.get("equals"))):
            argument = {**argument, "equals": entity(wanted)}
    renamed = {then: entity(now) for then, now in rule.renamed.items()}
    return replace(rule, **lists, argument=argument, renamed=renamed)
