"""Commands for the scenarios on the Health page."""

from typing import TYPE_CHECKING, Any

import probatio

from ...compat.probes import SwitchedOffError
from .changes import reading_command

if TYPE_CHECKING:
    from ...changes.wording.reader import Reader
    from ...server.app import App
    from ...server.trials import Trials

_ID = {probatio.Required("scenario_id"): probatio.All(str, probatio.Length(max=40))}


def _trials(app: App) -> Trials:
    if app.trials is None:
        raise SwitchedOffError("simulation")
    return app.trials


def _worded(reader: Reader, row: dict[str, Any]) -> Any:
    shown = reader.translate(row)
    for line in shown["result"]["checks"] + shown["result"]["timeline"] if row["result"] else ():
        line["text"] = reader.translator.sentence(line["text"])
    return shown


@reading_command("scenarios/list", {})
async def _list_scenarios(app: App, _: dict[str, Any], reader: Reader) -> Any:
    return [_worded(reader, it) for it in await _trials(app).scenarios()]


@reading_command("scenarios/run", _ID)
async def _run(app: App, fields: dict[str, Any], reader: Reader) -> Any:
    return _worded(reader, await _trials(app).run(**fields))


@reading_command("scenarios/lock", {**_ID, probatio.Required("locked"): bool})
async def _lock(app: App, fields: dict[str, Any], reader: Reader) -> Any:
    return _worded(reader, await _trials(app).lock(**fields))
