"""Looking for what is wrong in a home, or in a draft."""

from collections.abc import Collection
from typing import Any

from ...changes.edits.effects import Services
from ...kinds.base import Workspace
from ...model.errors import Code, StewardError
from ...model.near import nearest
from ...model.values import present, some
from ...policy.view import View
from .checks import CHECKS
from .draft import take_draft
from .report import Report, ranked
from .survey import Check, Survey

ALL = "all"
_GAPS = 3


async def audit(  # noqa: PLR0913
    services: Services,
    workspace: Workspace,
    view: View,
    checks: Collection[str] = (),
    *,
    draft: tuple[str, dict[str, Any]] | None = None,
    fold: bool = True,
) -> Report:
    """Run the named checks, or the usual ones. A draft is a kind and a config. Call on our loop."""
    chosen = _chosen(checks, for_draft=draft is not None)
    files = await services.library.catch_up(workspace)
    await services.behaviors.refresh()
    survey = Survey(services, workspace, files, view)
    found = []
    if draft:
        survey.unread.clear()
        found = [("invalid", it) for it in await take_draft(survey, *draft)]
    gaps = {ALL: survey.unread}
    for check in chosen:
        survey.gaps = gaps[check.name] = []
        try:
            async for finding in check.run(survey):
                found.append((check.name, finding))
        except Exception as err:  # noqa: BLE001
            survey.gaps.append(f"It did not finish: {services.policy.explain(err, view)['error']}")
    return Report(
        survey,
        await ranked(found, fold=fold),
        present(**{name: some([*dict.fromkeys(it)], _GAPS) for name, it in gaps.items()}),
        [] if checks or draft else [it.name for it in CHECKS.values() if it.on_request],
    )


def _chosen(names: Collection[str], *, for_draft: bool) -> list[Check]:
    usable = {name: it for name, it in CHECKS.items() if it.for_drafts or not for_draft}
    wanted = {name.strip().lower().replace(" ", "_") for name in names}
    if wrong := sorted(wanted - {ALL, *usable}):
        raise StewardError(
            Code.INVALID,
            f"No check {', '.join(repr(it[:60]) for it in wrong[:10])}"
            f"{' for a draft' if for_draft else ''}.",
            did_you_mean=nearest(wrong[0], usable),
            checks=[ALL, *usable],
        )
    if not wanted:
        return [it for it in usable.values() if for_draft or not it.on_request]
    return [it for name, it in usable.items() if wanted & {ALL, name}]
