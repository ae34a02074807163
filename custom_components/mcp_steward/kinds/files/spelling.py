"""Telling what an edit of the configuration changes from what it only spells differently."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ...config_files import Draft
from ...config_files.definitions import TEMPLATE
from ...config_files.includes import Spot
from ...config_files.keys import KeyChange
from ...config_files.legacy_templates import legacy_entities, modern_options
from ...config_files.old_keys import respelled
from ...config_files.written import DOMAINS, Written
from ...model.trees import at
from ...model.values import as_list
from ...yamledit import same


def in_one_spelling(files: Draft, change: KeyChange) -> KeyChange:
    """Write both sides of a change in today's spelling."""
    return replace(
        change,
        before=respelled(files.unedited(), change.domain, change.file, change.before),
        after=respelled(files, change.domain, change.file, change.after),
    )


def _dropped(change: KeyChange) -> list[Any]:
    """Return the blocks of `platform: template` that go. Home Assistant has not loaded them."""
    return [
        it
        for it in (as_list(change.before) if change.domain in DOMAINS else ())
        if at(it, ("platform",)) == TEMPLATE and it not in as_list(change.after)
    ]


def in_substance(files: Draft, change: KeyChange) -> KeyChange | None:
    """Return what Home Assistant would notice of a change, or None if that is nothing."""
    if same(change.before, change.after):
        # A key without a value comes or goes.
        return change
    change = in_one_spelling(files, change)
    if dropped := _dropped(change):
        loaded = [it for it in as_list(change.before) if it not in dropped]
        change = replace(change, before=loaded, after=as_list(change.after))
    return None if same(change.before, change.after) else change


def dropped_entities(files: Draft, changes: Iterable[KeyChange]) -> Iterator[tuple[str, Any]]:
    """Yield the domain of each legacy template entity that goes, and how `template:` would have it."""
    written = Written(files.unedited())
    for change in (in_one_spelling(files, it) for it in changes if it.domain in DOMAINS):
        domain, file = change.domain, change.file
        for block in written.blocks_in(domain, Spot(file, (), _dropped(change))):
            for slug, own in legacy_entities(written, block):
                config = {domain: modern_options(domain, slug, own.value)}
                yield domain, respelled(files, TEMPLATE, file, config)[domain]
