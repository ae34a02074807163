"""The running system: its health, backups, updates, repairs and events."""

from ..base import Kind
from .backup import Backup
from .event import EventType
from .repair import Repair
from .system import System
from .update import Update

KINDS: tuple[type[Kind], ...] = (System, Backup, Update, Repair, EventType)
