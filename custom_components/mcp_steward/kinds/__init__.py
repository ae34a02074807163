"""The kinds of object that can be listed, read and changed, one a file."""

from ..model.near import unknown
from .apps.app import App
from .automation import Automation, AutomationSwitch
from .base import Kind
from .blueprint import Blueprint
from .calendar_event import Event
from .core_config import CoreConfig
from .energy import Energy
from .files.commit import GitCommit
from .files.file import File
from .integrations.entry_options import EntryOptions
from .integrations.helper import Helper
from .integrations.integration import Integration
from .lovelace.dashboard import Dashboard, DefaultDashboard
from .lovelace.resource import DashboardResource
from .lovelace.theme import DefaultTheme, Theme
from .networks.radio import Radio
from .note import Note
from .package import Package
from .pipeline import Pipeline, PreferredPipeline
from .registries.device import Device
from .registries.entity import Entity
from .registries.group import Group
from .registries.places import Area, Category, Floor, Label
from .registries.presence import Person, Zone
from .registries.tag import Tag
from .scene import Scene
from .scheduled_call import ScheduledCall
from .script import Script
from .snapshot import Snapshot
from .snippet import Snippet
from .statistic import Statistic
from .system.backup import Backup
from .system.event import EventType
from .system.repair import Repair
from .system.system import System
from .system.update import Update
from .todo_item import Todo
from .yaml_remainder import YamlRemainder

_ALL: tuple[type[Kind], ...] = (
    Automation,
    AutomationSwitch,
    Script,
    Scene,
    Blueprint,
    YamlRemainder,
    Helper,
    Integration,
    EntryOptions,
    Entity,
    Device,
    Area,
    Floor,
    Label,
    Category,
    Zone,
    Person,
    Tag,
    Group,
    Dashboard,
    DefaultDashboard,
    DashboardResource,
    Theme,
    DefaultTheme,
    File,
    GitCommit,
    Event,
    Todo,
    Pipeline,
    PreferredPipeline,
    Energy,
    CoreConfig,
    Snapshot,
    Note,
    Snippet,
    ScheduledCall,
    Statistic,
    System,
    Backup,
    Update,
    Repair,
    EventType,
    App,
    Package,
    Radio,
)
KINDS = {kind.name: kind() for kind in _ALL}
LISTED = [name for name, kind in KINDS.items() if kind.listed]


def kind_named(text: str) -> Kind:
    """Look up the kind that a caller names, in any case or number."""
    word = text.strip().lower().replace(" ", "_")
    for name in (word, word.removesuffix("s"), word.removesuffix("ies") + "y"):
        if name in LISTED:
            return KINDS[name]
    error = unknown("kind", text, LISTED)
    error.details.setdefault("kinds", LISTED)
    raise error
