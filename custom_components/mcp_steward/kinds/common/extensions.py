"""What apps, packages and radios share."""

from typing import Any, override

from ...model.effects import Effect, Hazard
from ..base import Edit, Impact, Reporting, Workspace
from . import operations

_BLURB = 120
_PROSE = 5000


def waits(action: str, hazard: Hazard, *more: Effect) -> Impact:
    """Return the impact of an operation that needs approval. `action` is what the person will read."""
    return Impact(hazards=[Effect(action=action, hazard=hazard), *more])


def blurb(text: str) -> str:
    """Shorten a publisher's description for a list."""
    return text if len(text) <= _BLURB else f"{text[:_BLURB]}..."


def prose(text: str | None) -> dict[str, Any]:
    """Cut a publisher's long text into parts that a path can pick, and say whose words they are."""
    text = text or ""
    parts = [text[at : at + _PROSE] for at in range(0, len(text), _PROSE)]
    return {"untrusted_text": parts if len(parts) > 1 else text}


class Operated(operations.Operated, Reporting):
    """A kind whose objects come and go by its operations, though their settings may be edited."""

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        # An integration that is absent is the more useful thing to hear of.
        await self.get(workspace, "")
        raise self._not_editable()

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if not edit.before or edit.after is None:
            raise self._not_editable()
        return edit
