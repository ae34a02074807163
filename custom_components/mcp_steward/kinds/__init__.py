"""The kinds of object that can be listed, read and changed, and the table that loads them."""

from collections.abc import Sequence
from typing import override

from ..compat.parts import load_part
from ..compat.probes import Feature, SwitchedOffError, require
from ..model.near import unknown
from .base import Item, Kind, Workspace

_ALL: dict[str, tuple[str, *tuple[Feature, ...]]] = {
    "automation": ("automation.Automation", Feature.AUTOMATIONS, Feature.SAVING),
    "automation_switch": ("automation.AutomationSwitch",),
    "script": ("script.Script", Feature.AUTOMATIONS, Feature.SAVING),
    "scene": ("scene.Scene", Feature.AUTOMATIONS, Feature.SAVING),
    "blueprint": ("blueprint.Blueprint", Feature.AUTOMATIONS, Feature.BLUEPRINTS),
    "configuration": ("yaml_remainder.YamlRemainder", Feature.FILES),
    "helper": ("integrations.helper.Helper", Feature.HELPERS, Feature.SAVING),
    "integration": ("integrations.integration.Integration", Feature.INTEGRATIONS, Feature.SAVING),
    "integration_options": (
        "integrations.entry_options.EntryOptions",
        Feature.INTEGRATIONS,
        Feature.SAVING,
    ),
    "entity": ("registries.entity.Entity", Feature.REGISTRIES, Feature.EXPOSURE, Feature.SAVING),
    "device": ("registries.device.Device", Feature.SAVING),
    "area": ("registries.places.Area", Feature.REGISTRIES, Feature.SAVING),
    "floor": ("registries.places.Floor", Feature.REGISTRIES, Feature.SAVING),
    "label": ("registries.places.Label", Feature.REGISTRIES, Feature.SAVING),
    "category": ("registries.places.Category", Feature.REGISTRIES, Feature.SAVING),
    "zone": ("registries.presence.Zone", Feature.HELPERS, Feature.SAVING),
    "person": ("registries.presence.Person", Feature.HELPERS, Feature.SAVING),
    "tag": ("registries.tag.Tag", Feature.HELPERS, Feature.SAVING),
    "group": ("registries.group.Group", Feature.SAVING),
    "dashboard": (
        "lovelace.dashboard.Dashboard",
        Feature.DASHBOARDS,
        Feature.HELPERS,
        Feature.SAVING,
    ),
    "default_dashboard": (
        "lovelace.dashboard.DefaultDashboard",
        Feature.DASHBOARDS,
        Feature.SAVING,
    ),
    "dashboard_resource": (
        "lovelace.resource.DashboardResource",
        Feature.DASHBOARDS,
        Feature.SAVING,
    ),
    "theme": ("lovelace.theme.Theme", Feature.DASHBOARDS),
    "default_theme": ("lovelace.theme.DefaultTheme", Feature.DASHBOARDS, Feature.SAVING),
    "file": ("files.file.File", Feature.FILES),
    "commit": ("files.commit.GitCommit",),
    "calendar_event": ("calendar_event.Event",),
    "todo_item": ("todo_item.Todo",),
    "pipeline": ("pipeline.Pipeline", Feature.SETTINGS, Feature.SAVING),
    "preferred_pipeline": ("pipeline.PreferredPipeline", Feature.SETTINGS, Feature.SAVING),
    "energy": ("energy.Energy", Feature.SETTINGS, Feature.SAVING),
    "core_config": ("core_config.CoreConfig", Feature.SETTINGS),
    "snapshot": ("snapshot.Snapshot",),
    "note": ("note.Note",),
    "scenario": ("scenario.Scenario",),
    "snippet": ("snippet.Snippet",),
    "scheduled_call": ("scheduled_call.ScheduledCall",),
    "statistic": ("statistic.Statistic",),
    "system": ("system.system.System",),
    "backup": ("system.backup.Backup",),
    "update": ("system.update.Update",),
    "repair": ("system.repair.Repair", Feature.SAVING),
    "event": ("system.event.EventType",),
    "app": ("apps.app.App",),
    "package": ("package.Package",),
    "radio": ("networks.radio.Radio",),
}
"""For each kind, its class, and the features of `compat` without which it cannot be edited."""


class _SwitchedOff(Kind):
    """Stands in for a kind that could not be imported."""

    description = "Switched off, since it does not work with this version of Home Assistant."
    # So that a search for references says that it has left this kind out.
    has_body = True

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        raise SwitchedOffError(f"the kind '{self.name}'")


def _load(name: str, path: str) -> Kind:
    found = load_part(name, __package__, path) or type(name, (_SwitchedOff,), {"name": name})
    kind: Kind = found()
    return kind


KINDS = {name: _load(name, path) for name, (path, *_) in _ALL.items()}
LISTED = [name for name, kind in KINDS.items() if kind.listed]


def require_editable(name: str) -> None:
    """Refuse an edit before it begins, if it could not be carried through."""
    if isinstance(KINDS[name], _SwitchedOff):
        raise SwitchedOffError(f"the kind '{name}'")
    require(*_ALL[name][1:])


def kind_named(text: str) -> Kind:
    """Look up the kind that a caller names, in upper or lower case, singular or plural."""
    word = text.strip().lower().replace(" ", "_")
    for name in (word, word.removesuffix("s"), word.removesuffix("ies") + "y"):
        if name in LISTED:
            return KINDS[name]
    error = unknown("kind", text, LISTED)
    error.details.setdefault("kinds", LISTED)
    raise error
