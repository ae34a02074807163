"""The actions `audit` and `brief`, and the blueprint that sends the brief."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import probatio

from homeassistant.core import HomeAssistant, ServiceCall, SupportsResponse, callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_register_admin_service
from homeassistant.util import dt as dt_util
from homeassistant.util.file import write_utf8_file

from .api.runtime import async_runtime
from .const import DOMAIN
from .model.caller import Caller
from .model.errors import Code, StewardError
from .policy.callers import async_identify

if TYPE_CHECKING:
    from .server.app import App

_LOGGER = logging.getLogger(__name__)
_BLUEPRINT = Path(__file__).parent / "blueprints/brief.yaml"
_DAYS = ("today", "tomorrow")
_AUDIT = probatio.Schema(
    {
        probatio.Optional("checks", default=list): probatio.All(cv.ensure_list, [cv.string]),
        probatio.Optional("limit", default=20): probatio.All(
            probatio.Coerce(int), probatio.Range(min=1, max=200)
        ),
    }
)
_BRIEF = probatio.Schema({probatio.Optional("day", default=_DAYS[0]): probatio.In(_DAYS)})


@callback
def async_register(hass: HomeAssistant) -> None:
    """Register both actions.

    Someone who is no administrator is briefed on what is exposed to Assist.
    """
    async_register_admin_service(hass, DOMAIN, "audit", _audit, _AUDIT, SupportsResponse.ONLY)
    hass.services.async_register(DOMAIN, "brief", _brief, _BRIEF, SupportsResponse.ONLY)


async def _audit(call: ServiceCall) -> Any:
    checks, limit = call.data["checks"], call.data["limit"]
    return await _answer(call, lambda app, caller: app.reports.audit(caller, checks, limit))


async def _brief(call: ServiceCall) -> Any:
    day = dt_util.now().date() + timedelta(days=_DAYS.index(call.data["day"]))
    return await _answer(call, lambda app, caller: app.reports.brief(caller, day))


async def _answer(call: ServiceCall, work: Callable[[App, Caller | None], Awaitable[Any]]) -> Any:
    try:
        runtime, user_id = async_runtime(call.hass), call.context.user_id
        caller = await async_identify(call.hass, runtime.store, user_id, None) if user_id else None
        return await runtime.thread.run(lambda app: work(app, caller))
    except StewardError as err:
        valid = ", ".join(err.details.get("checks", ()))
        raise (ServiceValidationError if err.code is Code.INVALID else HomeAssistantError)(
            translation_domain=DOMAIN,
            translation_key="action_failed",
            translation_placeholders={"cause": f"{err} ({valid})" if valid else str(err)},
        ) from err


def install_blueprint(hass: HomeAssistant) -> None:
    """Put the blueprint among the owner's, unless a copy is there. Blocks."""
    target = Path(hass.config.path("blueprints", "automation", DOMAIN, _BLUEPRINT.name))
    try:
        if not target.exists(follow_symlinks=False):
            target.parent.mkdir(parents=True, exist_ok=True)
            write_utf8_file(str(target), _BLUEPRINT.read_text(encoding="utf-8"))
    except (OSError, HomeAssistantError) as err:
        _LOGGER.warning("The blueprint for the brief was not installed: %s", err)
