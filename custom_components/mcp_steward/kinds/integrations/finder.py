"""Finding an integration to add, among those that Home Assistant knows."""

import asyncio
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from homeassistant import generated
from homeassistant.loader import async_get_custom_components

from ...helpers.thread_bridge import run_on, yield_periodically
from ...model.near import nearest, words
from ...model.values import drop_empty
from ..base import Workspace

_MOST = 10


@cache
def _built_in() -> dict[str, dict[str, Any]]:
    # Home Assistant's own function parses all of this on its loop, at every call.
    listed = orjson.loads((Path(generated.__path__[0]) / "integrations.json").read_bytes())
    return dict(_each(listed["integration"] | listed["helper"]))


def _each(listed: Mapping[str, Any], brand: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for domain, it in listed.items():
        name = it.get("name") or domain.replace("_", " ").title()
        if "integrations" in it:
            yield from _each(it["integrations"], name)
            continue
        by = it.get("supported_by") or ", ".join(it.get("iot_standards", ()))
        yield (
            domain,
            drop_empty(
                name=name if brand.lower() in name.lower() else f"{name} ({brand})",
                iot_class=it.get("iot_class"),
                works_through=by,
                yaml_only=None if it.get("config_flow") or by else True,
            ),
        )


async def find_integrations(workspace: Workspace, text: str) -> dict[str, Any]:
    """Return the best matches for some words."""
    hass = workspace.hass
    custom = await run_on(hass.loop, async_get_custom_components(hass))
    known = await asyncio.to_thread(_built_in) | dict(
        _each({domain: it.manifest for domain, it in custom.items()})
    )
    wanted = words(text)
    hits = []
    async for domain, it in yield_periodically(known.items()):
        have = words(f"{domain} {it['name']}")
        if all(any(word.startswith(start) for word in have) for start in wanted):
            hits.append((len(set(have) - set(wanted)) - (domain in wanted), domain))
    domains = [domain for _, domain in sorted(hits)] or nearest(text, known)
    return {
        "integrations": [{"domain": it, **known[it]} for it in domains[:_MOST]],
        **drop_empty(more=max(len(domains) - _MOST, 0) or None),
        "next": "ha_run_flow with a domain as `integration` adds it.",
    }
