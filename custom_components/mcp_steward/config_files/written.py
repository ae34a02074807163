"""The top-level keys and the platform blocks of the configuration, with where each is written."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from homeassistant.const import Platform

from ..model.trees import at
from .draft import Draft
from .includes import Includes, Section, Spot, sections

DOMAINS = frozenset(it.value for it in Platform)


@dataclass(frozen=True, slots=True)
class Block:
    """An item with `platform:` under a key such as `sensor`."""

    domain: str
    platform: str
    spot: Spot
    holder: Spot
    """The list item or the key that brings it in, which is elsewhere if it is included."""
    package_file: str | None
    """The file of the package that it belongs to, if any."""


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
        return [block for key in self.keys for block in self.blocks_in(*key)]

    def blocks_in(self, domain: str, spot: Spot, section: Section | None = None) -> list[Block]:
        """Return the platform blocks under one top-level key."""
        listed = self.walk.follow(spot)
        return [
            Block(
                domain,
                own.value["platform"],
                own,
                holder,
                section.spot.file if section and section.name is not None else None,
            )
            for holder in (self.walk.items(listed) if listed.is_list else [listed])
            for own in [self.walk.follow(holder)]
            if domain in DOMAINS and isinstance(at(own.value, ("platform",)), str)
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
