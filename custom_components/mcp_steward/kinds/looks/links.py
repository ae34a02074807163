"""Checking that a dashboard's links lead somewhere. The frontend opens the first view if not."""

from collections.abc import Awaitable, Callable
import re
from typing import Any
from urllib.parse import unquote

from homeassistant.components.frontend import DATA_PANELS

from ...home.dashboards import MAIN
from ...home.hop import paced
from ...model.faults import Fault
from ...model.near import nearest
from ...model.trees import leaves
from ..base import Edit, Workspace

_KEYS = ("navigation_path", "back_path")
# Custom cards fill in templates of their own.
_PLAIN_PATH = re.compile(r"([^\[\]{}$?#:]+)(?:[?#].*)?")
# Served by Home Assistant, though they are no panels.
_ALWAYS_THERE = (MAIN, "api", "hassio", "local")


async def dead_links(
    workspace: Workspace, edit: Edit, config_of: Callable[[str], Awaitable[Any]]
) -> list[Fault]:
    """Return a fault for each link to a page or a view that does not exist."""
    configs = {it.id: it.after for it in workspace.planned.values() if it.kind == edit.kind}
    configs[edit.id] = edit.after
    pages = {*workspace.hass.data.get(DATA_PANELS, {}).copy(), *_ALWAYS_THERE, *configs}
    pages -= {page for page, config in configs.items() if config is None}
    faults = []
    async for path, link in paced(leaves(edit.after)):
        if not path or path[-1] not in _KEYS or not isinstance(link, str):
            continue
        if not (plain := _PLAIN_PATH.fullmatch(link.strip())) or link.startswith((".", "//")):
            continue
        whole = plain[1] if plain[1].startswith("/") else f"/{edit.id}/{plain[1]}"
        page, view, *_ = (*map(unquote, whole.split("/")[1:]), "")
        if page and page not in pages:
            near = [f"/{it}" for it in nearest(page, pages)]
            faults.append(Fault(f"No page '/{page}'.", path, near, missing=True))
        elif view:
            if page not in configs:
                configs[page] = await config_of(page)
            if (views := _view_paths(configs[page])) and view not in views:
                near = [f"/{page}/{it}" for it in nearest(view, views)]
                faults.append(Fault(f"No view '{view}' in /{page}.", path, near, missing=True))
    return faults


def _view_paths(config: Any) -> list[str]:
    """Return the paths and the numbers of the views, or none if they are generated."""
    views = config.get("views") if isinstance(config, dict) and "strategy" not in config else None
    if not isinstance(views, list):
        return []
    named = [str(it["path"]) for it in views if isinstance(it, dict) and "path" in it]
    return [*named, *map(str, range(len(views)))]
