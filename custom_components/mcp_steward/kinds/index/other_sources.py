"""Further places that refer to entities: the rest of the YAML, areas, integrations and pipelines."""

from collections.abc import Sequence
from typing import Any

from ...compat import helper_entries
from ...config_files import Located
from ...config_files.definitions import Definition, definitions
from ...config_files.draft import Footprint, template_files
from ...const import DOMAIN
from ...helpers.thread_bridge import call_on, yield_periodically
from ...model.errors import StewardError
from ...model.values import drop_empty
from .. import KINDS
from ..base import Item, Workspace
from ..yaml_helpers.configs import config_of
from ..yaml_remainder import YamlRemainder, located_objects, owned, rest_of

FILE, AREA, INTEGRATION, PIPELINE = YamlRemainder.name, "area", "integration", "pipeline"


class Files:
    """One reading of all configuration files."""

    def __init__(self, workspace: Workspace) -> None:
        self.draft = workspace.files
        self.unreadable: list[str] = []
        self._root = workspace.sources.root
        self._footprint: Footprint | None = Footprint(self.draft, ["blueprints"])
        self._objects: dict[tuple[str | None, int | None], list[Located]] = {}
        self._definitions: dict[tuple[str | None, int | None], list[Definition]] = {}

    def look(self) -> None:
        """Mark the reading as out of date if a file has changed.

        Changing it back does not undo that.
        """
        if self._footprint and not self._footprint.holds():
            self._footprint = None

    def holds(self) -> bool:
        """Tell whether the files are as they were read, and were at each look so far."""
        self.look()
        return self._footprint is not None

    def located(self, item: Item) -> Located | None:
        """Return where an automation, script, scene, group or helper is written."""
        found = self._objects.get((item.file, item.line), ())
        return next((it for it in found if len(found) == 1 or it.data == item.config), None)

    def definition(self, item: Item) -> Definition | None:
        """Return where a template entity, platform group, meter or the like is written."""
        found = self._definitions.get((item.file, item.line), ())
        return next((it for it in found if config_of(it) == item.config), None)

    async def read(self) -> Sequence[Item]:
        """Return each file without its objects."""
        draft, items = self.draft, []
        objects = owned(draft)
        async for it in yield_periodically(located_objects(draft)):
            self._objects.setdefault((it.file, it.line), []).append(it)
        async for helper in yield_periodically(definitions(draft)):
            self._definitions.setdefault((helper.own.spot.file, helper.line), []).append(helper)
        async for file in yield_periodically(
            [*sorted(draft.loaded()), *template_files(self._root)]
        ):
            if file.rpartition("/")[2] == "secrets.yaml":
                continue
            try:
                rest = rest_of(draft, file, objects.get(file, ()))
            except StewardError as err:
                self.unreadable.append(str(err))
            else:
                items.append(Item(id=file, name="", config=rest, file=file))
        return items


async def areas(workspace: Workspace) -> Sequence[Item]:
    """Return the areas that have a sensor standing for them."""
    return [
        Item(id=area.id, name=area.name, config=config)
        for area in workspace.registries.areas.values()
        if (
            config := drop_empty(
                temperature_entity_id=area.temperature_entity_id,
                humidity_entity_id=area.humidity_entity_id,
            )
        )
    ]


async def integrations(workspace: Workspace) -> Sequence[Item]:
    """Return the settings of the entries that are not helpers, such as a bridge's entities."""
    hass = workspace.hass
    return [
        Item(id=it.entry_id, name=it.title, config=_settings(it))
        for it in await call_on(hass.loop, hass.config_entries.async_entries)
        if it.domain not in (DOMAIN, *helper_entries.DOMAINS)
    ]


def _settings(entry: Any) -> dict[str, Any]:
    parts = {key: dict(it.data) for key, it in entry.subentries.items()}
    return {"data": dict(entry.data), "options": dict(entry.options), "subentries": parts}


async def pipelines(workspace: Workspace) -> Sequence[Item]:
    """Return the voice pipelines, whose engines are entities."""
    loaded = "assist_pipeline" in workspace.hass.config.components
    return await KINDS[PIPELINE].items(workspace) if loaded else []


READERS = {AREA: areas, INTEGRATION: integrations, PIPELINE: pipelines}
