"""Calendars, lists, preferences and what an assistant keeps for later."""

from ..base import Kind
from .calendar_event import Event
from .core_config import CoreConfig
from .energy import Energy
from .note import Note
from .pipeline import Pipeline, PreferredPipeline
from .snapshot import Snapshot
from .snippet import Snippet
from .todo_item import Todo

KINDS: tuple[type[Kind], ...] = (
    Event,
    Todo,
    Pipeline,
    PreferredPipeline,
    Energy,
    CoreConfig,
    Snapshot,
    Note,
    Snippet,
)
