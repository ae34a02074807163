"""Looking up what the names in the owner's settings mean. Runs on the server's loop."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import filter as matching
from typing import TYPE_CHECKING, Any

from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers import category_registry as cr
from homeassistant.helpers.service import async_get_all_descriptions

from ..helpers.thread_bridge import run_on
from ..index.registries import RegistryIndex
from ..model.effects import ANY, RESTORE
from ..model.errors import Code, StewardError
from ..model.near import nearest
from ..model.text import Text
from ..model.values import drop_empty, truncate
from ..policy.bindings import MOBILE_APP
from ..policy.names import Place, Sort, names_in
from ..policy.selection import select
from ..policy.settings import Selection
from ..policy.speakers import async_speakers
from ..policy.store import PolicyStore

if TYPE_CHECKING:
    from ..server.app import App

_WITH_WILDCARDS = (Sort.ENTITIES, Sort.SERVICES, Sort.TOOLS)
_OF_ENTITIES = (Sort.AREAS, Sort.LABELS, Sort.CATEGORIES)


@dataclass(frozen=True, slots=True)
class _Entry:
    name: str
    detail: str = ""


class Directory:
    """A snapshot of the things in the home that the settings can name."""

    def __init__(
        self, registries: RegistryIndex, known: Mapping[Sort, Mapping[str, _Entry]]
    ) -> None:
        self._registries = registries
        self._known = known

    @classmethod
    async def of(cls, app: App, sorts: Collection[Sort]) -> Directory:
        """Build the directory of the given sorts from the home as it is now."""
        await app.registries.refresh()
        loop, store = app.registries.hass.loop, app.policy.store
        known = {}
        for sort in sorts:
            known[sort] = _on_our_side(app, sort) | await run_on(loop, _async_in_core(store, sort))
        return cls(app.registries, known)

    def matches(self, sort: Sort, name: str) -> bool:
        """Tell whether a name that is stored in the settings stands for anything."""
        known = self._known[sort]
        if sort is Sort.SERVICES:
            # The owner marks an MQTT topic behind the service's name.
            name = name.partition(" ")[0]
        elif sort is Sort.ARGUMENTS:
            keys = name.split(".")
            name = ".".join(keys[: 2 if keys[0] == "data" else 1])
        return name in known or bool(self._matching(sort, name))

    def _matching(self, sort: Sort, pattern: str) -> list[str]:
        is_pattern = sort in _WITH_WILDCARDS and ANY in pattern
        return matching(self._known[sort], pattern) if is_pattern else []

    def meanings(self, sort: Sort, text: str) -> list[str]:
        """Return what a typed text is the id or the exact name of."""
        text = text.strip()
        for spelling in (text, text.lower()):
            if self.matches(sort, spelling):
                return [spelling]
        wanted = text.casefold()
        return [key for key, it in self._known[sort].items() if it.name.casefold() == wanted]

    def refusal(self, place: Place, text: str) -> StewardError:
        """Say why a text cannot be saved: it means nothing, or several things."""
        sort, known, name = place.sort, self._known[place.sort], text[:100]
        if meanings := self.meanings(sort, text):
            # As one string, since the items of a list would each be shown as that same name.
            ids = ", ".join(truncate(meanings, 5))
            message = Text("error.name_ambiguous", text_id=name, each_id=ids)
            return StewardError(Code.AMBIGUOUS, message, field=place.setting)
        names = {it.name.lower(): it.name for it in known.values()}
        near = [names[it] for it in nearest(text, names)] or [
            it["name"] for it in self.search(sort, text, 3)["candidates"]
        ]
        message = Text("error.name_unknown", text_id=name, sort=Text(f"sort.{sort}"))
        if near:
            message = Text("error.did_you_mean", error=message, name_id=near)
        return StewardError(Code.NOT_FOUND, message, field=place.setting)

    def describe(self, sort: Sort, name: str) -> dict[str, Any]:
        """Return what the panel shows for a stored name: a label, and how much it covers."""
        entry, count = self._known[sort].get(name) or _Entry(name), None
        if sort in _OF_ENTITIES:
            count = len(select(self._registries, Selection(**{sort.value: (name,)})))
        elif sort in _WITH_WILDCARDS and ANY in name and " " not in name:
            count = len(self._matching(sort, name))
        return drop_empty(id=name, name=entry.name, detail=entry.detail, count=count)

    def search(self, sort: Sort, text: str, limit: int) -> dict[str, Any]:
        """Offer what a typed text could mean, the exact meanings first."""
        exact, words = self.meanings(sort, text), text.casefold().split()
        partial = sorted(
            (not it.name.casefold().startswith(text.casefold()), it.name.casefold(), key)
            for key, it in self._known[sort].items()
            if (whole := f"{it.name} {key}".casefold()) and all(word in whole for word in words)
        )
        covered = self._matching(sort, text.strip().lower())
        found = list(dict.fromkeys([*exact, *covered, *(it[-1] for it in partial)]))
        return {
            "match": exact[0] if len(exact) == 1 else None,
            "candidates": [self.describe(sort, it) for it in found[:limit]],
            "total": len(found),
        }


async def names_used(app: App) -> dict[str, Any]:
    """Describe every name in the settings, and list those that match nothing."""
    store = app.policy.store
    used = names_in(store.settings, *store.clients.values())
    directory = await Directory.of(app, {place.sort for place, _ in used})
    names: dict[Sort, dict[str, Any]] = {}
    for sort, name in dict.fromkeys((place.sort, name) for place, name in used):
        names.setdefault(sort, {})[name] = directory.describe(sort, name)
    rules = {it.id: it for it in store.settings.rules}
    unmatched = [
        drop_empty(
            sort=place.sort,
            id=name,
            place=place.setting,
            owner_id=place.owner_id,
            owner_name=place.owner_name,
        )
        for place, name in dict.fromkeys(used)
        if not ((rule := rules.get(place.owner_id)) and rule.expired)
        if not directory.matches(place.sort, name)
        or (place.sort is Sort.ARGUMENTS and rule and rule.has_empty_range)
    ]
    return {"names": names, "unmatched": unmatched}


def _plain(names: Iterable[str]) -> dict[str, _Entry]:
    return {it: _Entry(it) for it in names}


def _on_our_side(app: App, sort: Sort) -> dict[str, _Entry]:  # noqa: PLR0911
    # These are first imported on the server's thread, which keeps them out of HA's start-up.
    from ..features.catalog import TOOLS  # noqa: PLC0415
    from ..features.compact import COMPACT_TOOLS  # noqa: PLC0415
    from ..features.satellite import SATELLITE_TOOLS  # noqa: PLC0415
    from ..kinds import KINDS  # noqa: PLC0415

    registries = app.registries
    match sort:
        case Sort.ENTITIES:
            areas = {key: it.name for key, it in registries.areas.items()}
            return {
                key: _Entry(it.name, areas.get(it.area_id or "", ""))
                for key, it in registries.entities.items()
            }
        case Sort.AREAS:
            return {key: _Entry(it.name) for key, it in registries.areas.items()}
        case Sort.LABELS:
            return {key: _Entry(it.name) for key, it in registries.labels.items()}
        case Sort.CLIENTS:
            return {key: _Entry(it.name, "client") for key, it in app.policy.store.clients.items()}
        case Sort.KINDS:
            return _plain(KINDS)
        case Sort.TOOLS:
            sources = app.external_tools.describe()
            external = (it["offered_as"] for source in sources for it in source["tools"])
            return _plain(
                [*(it.name for it in (*TOOLS, *SATELLITE_TOOLS, *COMPACT_TOOLS)), *external]
            )
        case Sort.ARGUMENTS:
            return _plain(key for it in TOOLS for key in it.schema.fields or ())
    return {}


async def _async_in_core(store: PolicyStore, sort: Sort) -> dict[str, _Entry]:
    hass = store.hass
    match sort:
        case Sort.CATEGORIES:
            return {it.value: _Entry(it.value, "entity") for it in EntityCategory} | {
                key: _Entry(it.name, scope)
                for scope, own in cr.async_get(hass).categories.items()
                for key, it in own.items()
            }
        case Sort.CLIENTS | Sort.SPEAKERS:
            return {
                it.id if sort is Sort.CLIENTS else own_id: _Entry(it.name, kind)
                for it in await async_speakers(hass, store.clients.values())
                for kind, _, own_id in [it.id.partition(":")]
            }
        case Sort.SERVICES:
            services = hass.services.async_services()
            return _plain([RESTORE, *(f"{key}.{it}" for key in services for it in services[key])])
        case Sort.PHONES:
            services_of_notify = hass.services.async_services_for_domain("notify")
            return _plain(it for it in services_of_notify if it.startswith(f"{MOBILE_APP}_"))
        case Sort.ARGUMENTS:
            return _plain([f"data.{it}" for it in await _async_service_fields(hass)])
    return {}


async def _async_service_fields(hass: HomeAssistant) -> set[str]:
    def keys(described: Mapping[str, Any]) -> Iterator[str]:
        for key, field in described.get("fields", {}).items():
            # A section holds further fields.
            yield from keys(field) if "fields" in field else [key]

    descriptions = await async_get_all_descriptions(hass)
    return {key for own in descriptions.values() for it in own.values() for key in keys(it)}
