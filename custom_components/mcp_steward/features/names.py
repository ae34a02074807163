"""Resolving what a caller wrote to an id. It is an id or an unambiguous name, never a guess."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ..helpers.thread_bridge import yield_periodically
from ..index.registries import device_name
from ..index.targets import ALL, entity_ids
from ..model import limits
from ..model.errors import Code, StewardError, raise_all
from ..model.near import nearest, slug, words
from ..model.values import ENTITY_ID
from ..policy.scope import CallerScope
from .search.index import SearchIndex


class Names:
    """The names that one caller can use."""

    def __init__(self, catalog: SearchIndex, scope: CallerScope) -> None:
        self._catalog = catalog
        self._scope = scope
        self._registries = scope.registries

    async def entity(self, text: str, domains: Iterable[str] = ()) -> str:
        """Resolve an entity. The domains, if given, decide among namesakes."""
        scope, entities = self._scope, self._registries.entities
        if len(ids := entity_ids(self._registries, text)) == 1 and scope.has(ids[0]):
            return ids[0]
        await self._catalog.refresh()
        index = self._catalog.index
        hits = index.find(text, entities.keys(), scope.hidden)
        wanted = words(text)
        named = [
            key
            for key in (hits.tiers[0] if hits.tiers else ())
            if any(
                words(scope.scrub(name)) == wanted
                for name in (entities[key].name, *entities[key].aliases)
            )
        ]
        fitting = [key for key in named if entities[key].domain in domains]

        def near() -> list[str]:
            found = index.ranked(hits.tiers, 3)
            if ENTITY_ID.fullmatch(text.lower()):
                found = (
                    nearest(
                        text,
                        self._registries.by_domain[text.lower().partition(".")[0]] - scope.hidden,
                    )
                    + found
                )
            return list(dict.fromkeys(found))[:3]

        return _only("entity", text, fitting or named, near)

    def place(self, kind: str, text: str) -> str:
        """Resolve an area, a floor, a label or a device."""
        registries = self._registries
        known: Mapping[str, object] = getattr(registries, f"{kind}s")
        if text in known and (kind != "device" or self._scope.sees_device(text)):
            return text
        if kind == "device":
            names = {
                key: [device_name(it)]
                for key, it in registries.devices.items()
                if self._scope.sees_device(key)
            }
        else:
            names = {
                key: [it.name, key, *getattr(it, "aliases", ())]
                for key, it in getattr(registries, f"{kind}s").items()
            }
        wanted = slug(text)
        named = [key for key, texts in names.items() if wanted and wanted in map(slug, texts)]
        shown = {texts[0].lower(): texts[0] for texts in names.values()}
        return _only(kind, text, named, lambda: [shown[it] for it in nearest(text, shown)])

    async def target(
        self, target: Mapping[str, Sequence[str]], domains: Iterable[str]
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
                        found = self.place(key.removesuffix("_id"), text)
                    else:
                        found = ALL if text.lower() == ALL else await self.entity(text, domains)
                    resolved.setdefault(key, []).append(found)
                except StewardError as err:
                    errors.append(err)
                    if len(errors) == 25:
                        raise_all(errors)
        raise_all(errors)
        return resolved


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
