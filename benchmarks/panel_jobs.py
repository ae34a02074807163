"""The commands behind the panel's pages. The time that a browser takes to draw is not in these."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Any

from scripts.house.process import HouseProcess

from .cases import Case, Cases
from .jobs import Ask, Job, always, applied
from .routes import MODERN, HttpRoute, Route

_LOCK = "lock.front_door"


@asynccontextmanager
async def _waiting(house: HouseProcess, _route: Route, _case: Case) -> AsyncIterator[Case]:
    """Have a client ask to unlock the door. The key is the change's id."""
    client = await house.ws("mcp_steward/clients/create", name="Asking", profile="control")
    with closing(await HttpRoute("webhook", house.url + client["path"], MODERN).open()) as route:
        unlock = {"service": "lock.unlock", "target": {"entity_id": [_LOCK]}}
        yield Case(key=(await route.call("ha_call_service", unlock)).data["change_id"])
    await house.ws("mcp_steward/clients/revoke", client_id=client["client_id"])


def _lists_change(case: Case, data: Any) -> bool:
    return case.key in {it["change_id"] for it in data}


def _edit(case: Case) -> dict[str, Any]:
    step = {"kind": "automation", "id": case.key, "config": {"description": f"No. {case.count}"}}
    return {"tool": "ha_apply", "arguments": {"changes": [step]}}


PANEL_JOBS = (
    Job(
        name="panel: what waits",
        in_panel=True,
        occasion=_waiting,
        ours=Ask("changes/waiting", always(), _lists_change),
    ),
    Job(
        name="panel: approve an unlock",
        in_panel=True,
        occasion=_waiting,
        ours=Ask("changes/decide", lambda case: {"change_id": case.key, "approve": True}, applied),
        commands=lambda _: [[_LOCK, "unlock"]],
    ),
    Job(
        name="panel: timeline",
        in_panel=True,
        occasion=_waiting,
        ours=Ask("changes/list", always(), _lists_change),
    ),
    Job(
        name="panel: health",
        in_panel=True,
        ours=Ask(
            "findings/list",
            always(refresh=True),
            lambda _, data: "unknown_reference" in {it["check"] for it in data["findings"]},
        ),
    ),
    Job(
        name="panel: policy",
        in_panel=True,
        ours=Ask("policy/coverage", always(), lambda _, data: _LOCK in data["protected"]),
    ),
    Job(
        name="panel: apply a fix",
        in_panel=True,
        cases=Cases.automations,
        ours=Ask("tools/call", _edit, applied),
    ),
)
