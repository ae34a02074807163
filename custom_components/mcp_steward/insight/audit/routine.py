"""An automation or a script as it runs."""

from dataclasses import dataclass

from ...automation.behavior import RUNNABLE, Behavior
from ...automation.index import BehaviorIndex
from ...graph.library import Entry
from ...model.trees import Path
from .finding import Place


@dataclass(frozen=True, slots=True, eq=False)
class Routine:
    """What is written, and the body that Home Assistant loaded, with its blueprint filled in."""

    entry: Entry
    entity_id: str
    body: Behavior

    @classmethod
    def of(cls, entry: Entry, behaviors: BehaviorIndex) -> Routine | None:
        """Pair an object with its body, if it is a routine that has one."""
        entity_id = entry.item.entity_id or ""
        body = behaviors.loaded.get(entity_id) if entry.kind in RUNNABLE else None
        return cls(entry, entity_id, body) if body and body.config else None

    def place(self, path: Path = ()) -> Place:
        """Point at where a part of the body is written."""
        from_blueprint = path and "use_blueprint" in self.entry.item.config
        return Place.of(self.entry, ("use_blueprint",) if from_blueprint else path)
