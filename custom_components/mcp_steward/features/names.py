"""Resolving what a caller wrote to an id: an id, a name, or a name as people say it.

Each word that was said must fit, and one candidate must be left. A misspelling is only ever
suggested, and what is protected must be called by its whole name.
"""

from collections.abc import Awaitable, Callable, Collection, Container, Iterable, Mapping, Sequence
from functools import cached_property

from ..compat import lookups
from ..helpers.thread_bridge import compute, yield_periodically
from ..index.entity_info import EntityInfo
from ..index.registries import RegistryIndex, device_name
from ..index.targets import ALL, entity_ids, indirect
from ..model import limits
from ..model.errors import Code, StewardError, raise_all
from ..model.near import nearest, slug, words
from ..model.values import ENTITY_ID
from ..policy.scope import CallerScope
from .search.index import SearchIndex
from .search.language import EVERY, FILLERS, Meanings, forms, is_word_in, without_fillers

_MOST_CANDIDATES = 100


def area_of(registries: RegistryIndex, device_id: str | None) -> str | None:
    """Return the area of the device that a caller speaks through."""
    device = registries.devices.get(device_id or "")
    return lookups.device_area_id(registries.hass, device) if device else None


class Names:
    """The names that one caller can use."""

    def __init__(
        self,
        search_index: SearchIndex,
        scope: CallerScope,
        protected: Callable[[], Awaitable[Container[str]]],
        here: str | None = None,
    ) -> None:
        self._search_index = search_index
        self._scope = scope
        self._registries = scope.registries
        self._protected = protected
        self._here = here
        self._place_names: dict[str, dict[str, list[str]]] = {}
        self.understood: dict[str, str] = {}
        """What was taken for each text that was neither an id nor an exact name."""

    @cached_property
    def _meanings(self) -> Meanings:
        return Meanings(self._registries)

    async def entity(self, text: str, domains: Collection[str] = (), *, exact: bool = False) -> str:
        """Resolve an entity, preferring those of the domains. `exact` takes only an id or a name."""
        scope, entities = self._scope, self._registries.entities
        if len(ids := entity_ids(self._registries, text)) == 1 and scope.has(ids[0]):
            return ids[0]
        await self._search_index.refresh()
        index, wanted = self._search_index.index, words(text)
        is_id = bool(ENTITY_ID.fullmatch(text.lower()))
        named = [
            key
            async for key in yield_periodically(
                index.find(text, entities.keys(), scope.hidden).exact
            )
            if wanted in self._names(entities[key])
        ]
        found = [key for key in named if not domains or entities[key].domain in domains]
        if len(found) != 1 and not (exact or is_id or FILLERS.issuperset(wanted)):
            found = await self._as_said(text, domains, found)
            if len(found) == 1:
                self.understood[text] = found[0]

        def near() -> list[str]:
            hits = index.find(text, entities.keys(), scope.hidden, meanings=self._meanings)
            alike = self._registries.by_domain[text.lower().partition(".")[0]] - scope.hidden
            spelt = nearest(text, alike) if is_id else []
            return list(dict.fromkeys(spelt + index.ranked(hits.tiers, 3)))[:3]

        return _only("entity", text, found or named, near)

    def _names(self, info: EntityInfo) -> list[list[str]]:
        return [words(self._scope.scrub(name)) for name in (info.name, *info.aliases)]

    async def _as_said(
        self, text: str, domains: Collection[str], namesakes: list[str]
    ) -> list[str]:
        """Return the entities that the words can mean, narrowed as a listener would."""
        registries = self._registries
        within = registries.by_domain.union(domains) if domains else registries.entities.keys()
        hits = self._search_index.index.find(
            text, within, self._scope.hidden, lenient=False, meanings=self._meanings
        )
        said = hits.used
        keys = set(namesakes) or set[str]().union(*hits.tiers)
        here = registries.by_area[self._here] if EVERY.isdisjoint(words(text)) else frozenset()
        if len(keys) > _MOST_CANDIDATES and not (keys := keys & here):
            return self._search_index.index.ranked(hits.tiers, 10)
        infos = [info for key in keys if not (info := registries.entities[key]).disabled]
        fitting = [it for it in infos if self._fits(said, it, _has_form)] or [
            it for it in infos if self._fits(said, it, _has_part)
        ]

        def by_nothing_but_its_name(info: EntityInfo) -> bool:
            return without_fillers(words(text), self._meanings.rooms) in self._names(info)

        def by_whole_name(info: EntityInfo) -> bool:
            return any({*said} >= {*name} - FILLERS > set() for name in self._names(info))

        def is_of_the_sort(info: EntityInfo) -> bool:
            return any(
                info.entity_id in it for word in said for it in self._meanings.sort_named(word)
            )

        def by_the_very_words(info: EntityInfo) -> bool:
            return {*said} <= {*self._words(info, said), info.domain, info.device_class}

        narrowed = _narrowed(
            fitting,
            lambda it: not (it.entity_category or it.hidden),
            by_nothing_but_its_name,
            by_whole_name,
        )
        by_name = len(narrowed) == 1 and by_whole_name(narrowed[0])
        chosen = _narrowed(
            narrowed, is_of_the_sort, lambda it: it.entity_id in here, by_the_very_words
        )
        if len(chosen) == 1 and not by_name and chosen[0].entity_id in await self._protected():
            raise _not_guessed(text, [it.entity_id for it in narrowed])
        return [it.entity_id for it in chosen]

    def _words(self, info: EntityInfo, said: list[str]) -> set[str]:
        """Return the words of an entity's names, its device's and its place's. Its id may be stale."""
        registries = self._registries
        found = {word for name in self._names(info) for word in name}
        if device := registries.devices.get(info.device_id or ""):
            found.update(words(device_name(device)))
        if area := registries.areas.get(info.area_id or ""):
            found.update(*map(words, (area.name, *area.aliases)))
            if floor := registries.floors.get(area.floor_id or ""):
                # Only all of its name, or every lamp on the first floor would be a "floor lamp".
                names = map(words, (floor.name, *floor.aliases))
                found.update(*(name for name in names if {*name} - FILLERS <= {*said}))
        return found

    def _fits(
        self, said: list[str], info: EntityInfo, has: Callable[[set[str], str], bool]
    ) -> bool:
        own, meanings = self._words(info, said), self._meanings
        return all(
            has(own, word)
            or any(
                info.entity_id in keys
                for keys in (*meanings.sort_named(word), *meanings.sort_suggested(word))
            )
            for word in said
        )

    def place(self, kind: str, text: str, *, exact: bool = False) -> str:
        """Resolve an area, a floor, a label or a device."""
        if self._is_visible_id(kind, text):
            return text
        return self.one_of(kind, text, self._names_of(kind), exact=exact)

    def _is_visible_id(self, kind: str, text: str) -> bool:
        known: Mapping[str, object] = getattr(self._registries, f"{kind}s")
        return text in known and (kind != "device" or self._scope.sees_device(text))

    def _names_of(self, kind: str) -> dict[str, list[str]]:
        """Return the names of each visible area, floor, label or device, by its id."""
        if kind not in self._place_names:
            known = getattr(self._registries, f"{kind}s").items()
            self._place_names[kind] = (
                {key: [device_name(it)] for key, it in known if self._scope.sees_device(key)}
                if kind == "device"
                else {key: [it.name, key, *getattr(it, "aliases", ())] for key, it in known}
            )
        return self._place_names[kind]

    def one_of(
        self, kind: str, text: str, names: Mapping[str, Sequence[str]], *, exact: bool = False
    ) -> str:
        """Return the key whose name is meant. The first of a key's names is the one to show."""
        wanted = slug(text)
        found = [key for key, texts in names.items() if wanted and wanted in map(slug, texts)]
        # The id of an entity that is gone is not the spoken name of its device.
        exact = exact or bool(ENTITY_ID.fullmatch(text.lower()))
        if not (found or exact) and (said := without_fillers(words(text), self._meanings.rooms)):
            own = {key: [{*words(it)} for it in texts] for key, texts in names.items()}

            def fitting(has: Callable[[set[str], str], bool]) -> list[str]:
                return [
                    key
                    for key, sets in own.items()
                    if any(all(has(name, word) for word in said) for name in sets)
                ]

            spoken = set[str]().union(*map(forms, said)) | FILLERS
            found = _narrowed(
                fitting(_has_form) or fitting(_has_part),
                lambda key: any(name <= spoken for name in own[key]),
                lambda key: kind == "area" and key == self._here and EVERY.isdisjoint(words(text)),
            )
            if len(found) == 1:
                self.understood[text] = names[found[0]][0]
        shown = {texts[0].lower(): texts[0] for texts in names.values()}
        return _only(kind, text, found, lambda: [shown[it] for it in nearest(text, shown)])

    async def sole(self, service: str, candidates: Iterable[str]) -> str | None:
        """Return the entity that a call without a target can only mean, if there is one."""
        infos = [self._registries.entities[it] for it in candidates]
        usual = [it for it in infos if not (it.entity_category or it.hidden or it.disabled)]
        found = _narrowed(usual, lambda it: it.entity_id in self._registries.by_area[self._here])
        if len(found) != 1 or found[0].entity_id in await self._protected():
            return None
        self.understood[service] = found[0].entity_id
        return found[0].entity_id

    async def target(
        self, target: Mapping[str, Sequence[str]], domains: Collection[str]
    ) -> dict[str, list[str]]:
        """Resolve a target object, reporting every miss at once."""
        resolved: dict[str, list[str]] = {}
        errors: list[StewardError] = []
        if sum(map(len, target.values())) > limits.SERVICE_VALUES:
            raise StewardError(
                Code.LIMIT, f"A target names at most {limits.SERVICE_VALUES} things."
            )
        for key, texts in target.items():
            async for text in yield_periodically(dict.fromkeys(texts)):
                try:
                    if key != "entity_id":
                        found = await self._place_in_target(key, text, domains)
                    else:
                        found = ALL if text.lower() == ALL else await self.entity(text, domains)
                    resolved.setdefault(key, []).append(found)
                except StewardError as err:
                    errors.append(err)
                    if len(errors) == 25:
                        raise_all(errors)
        raise_all(errors)
        return resolved

    async def _place_in_target(self, key: str, text: str, domains: Collection[str]) -> str:
        kind = key.removesuffix("_id")
        if self._is_visible_id(kind, text):
            return text
        names = self._names_of(kind)
        # The rooms are read here, since a worker thread must not iterate the index.
        found = await compute(self.one_of, kind, text, names, data=self._meanings.rooms)
        if text in self.understood and not {*words(self.understood[text])} <= {*words(text)}:
            inside = indirect(self._registries, {key: found}) - self._scope.hidden
            protected = await self._protected()
            if any(it in protected for it in inside if it.partition(".")[0] in domains):
                raise _not_guessed(text, [found])
        return found


def _has_form(name: set[str], word: str) -> bool:
    return not name.isdisjoint(forms(word))


def _has_part(name: set[str], word: str) -> bool:
    return _has_form(name, word) or any(is_word_in(word, it) for it in name)


def _narrowed[T](candidates: list[T], *tests: Callable[[T], bool]) -> list[T]:
    """Keep the candidates that pass each test in turn, unless none does."""
    for test in tests:
        candidates = list(filter(test, candidates)) or candidates
    return candidates


def _not_guessed(text: str, candidates: list[str]) -> StewardError:
    return StewardError(
        Code.NOT_FOUND,
        f"Nothing is called exactly '{text[:200]}', and what is protected is never guessed.",
        did_you_mean=sorted(candidates)[:3],
    )


def _only(kind: str, text: str, found: list[str], near: Callable[[], list[str]]) -> str:
    if len(found) == 1:
        return found[0]
    if found:
        raise StewardError(
            Code.AMBIGUOUS,
            f"'{text}' names more than one {kind}; use its id.",
            candidates=sorted(found)[:10],
        )
    raise StewardError(Code.NOT_FOUND, f"No {kind} '{text[:200]}'.", did_you_mean=near())
