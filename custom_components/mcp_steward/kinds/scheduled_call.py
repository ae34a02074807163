"""Service calls that a client has scheduled with `at`."""

from collections.abc import Mapping, Sequence
from typing import Any, override

from homeassistant.core import Context

from .base import Action, Item, Operation, Workspace
from .common.operations import Operated


async def _cancel(workspace: Workspace, item: Item, _: Mapping[str, Any]) -> Action:
    calls = workspace.scheduled_calls
    assert calls  # noqa: S101  # The item came from there.
    calls.require_cancellable(item.id)

    async def run(_: Context) -> dict[str, Any]:
        calls.cancel(item.id)
        return {"cancelled": item.name}

    return Action(run=run)


class ScheduledCall(Operated):
    """The kind `scheduled_call`.

    The journal keeps the calls, and the workspace has those that its caller may know of.
    """

    name = "scheduled_call"
    description = (
        "A service call that runs once, later. Make one with ha_call_service and `at`; its id is "
        "that reply's change_id. ha_delete cancels it."
    )
    operations = {"cancel": Operation("Keep it from running", _cancel)}
    delete_operation = "cancel"

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        return workspace.scheduled_calls.items() if workspace.scheduled_calls else []
