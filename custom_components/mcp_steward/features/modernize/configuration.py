"""The top-level keys and the platform blocks of the configuration, with where each is written."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from homeassistant.const import Platform

from ...config_files import Draft
from ...config_files.includes import Includes, Section, Spot, sections

DOMAINS = frozenset(it.value for it in Platform)


@dataclass(frozen=True, slots=True)
class Block:
    """An item with `platform:` under a key such as `sensor`."""

    domain: str
    platform: str
    spot: Spot
    holder: Spot
    """The list item or the key that brings it in, which is elsewhere if it is included."""
    section: Section


class Written:
    """Follows includes through the files of a draft."""

    def __init__(self, files: Draft) -> None:
        self.files = files
        self.walk = Includes(files.overlay)

    @cached_property
    def keys(self) -> list[tuple[str, Spot, Section]]:
        """Each top-level key of the main file and of the packages, without its label."""
        found = sections(self.walk)
        return [
            (str(key).partition(" ")[0], section.spot.at(key) if is_inline else spot, section)
            for section in (found.main, *found.packages)
            for is_inline in [isinstance(section.spot.value, dict)]
            for key, spot in section.entries.items()
        ]

    @cached_property
    def blocks(self) -> list[Block]:
        """Each platform block."""
        return [
            Block(domain, own.value["platform"], own, holder, section)
            for domain, spot, section in self.keys
            if domain in DOMAINS
            for listed in [self.walk.follow(spot)]
            for holder in (self.walk.items(listed) if listed.is_list else [listed])
            for own in [self.walk.follow(holder)]
            if isinstance(own.value, dict) and isinstance(own.value.get("platform"), str)
        ]

    def mappings(self, spot: Spot, key: Any = None) -> Iterator[Spot]:
        """Yield the mappings of a list, or the one that stands for it; with `key`, under that."""
        if key is not None:
            if key not in spot.value:
                return
            spot = spot.at(key)
        spot = self.walk.follow(spot)
        if isinstance(spot.value, dict):
            yield spot
        for item in self.walk.items(spot):
            yield from self.mappings(item)

    def named(self, spot: Spot) -> Iterator[tuple[str, Spot]]:
        """Yield the entries of a mapping that are mappings themselves."""
        for key, entry in dict(self.walk.entries(self.walk.follow(spot))).items():
            if isinstance((own := self.walk.follow(entry)).value, dict):
                yield str(key), own
