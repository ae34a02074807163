"""The check of the whole configuration that a restart must pass."""

import re

from homeassistant.core import HomeAssistant
from homeassistant.helpers.check_config import CheckConfigError

from ...compat.config_check import async_check_all
from ...helpers.queues import shared
from ...helpers.thread_bridge import run_on
from ...model.errors import Code, StewardError
from ...model.values import truncate

# The value that was refused may be a password; the file and the line are enough.
_REFUSED_VALUE = re.compile(r", got .*")


def _texts(hass: HomeAssistant, faults: list[CheckConfigError]) -> list[str]:
    folder = f"{hass.config.config_dir}/"
    return truncate([_REFUSED_VALUE.sub("", it.message).replace(folder, "") for it in faults], 20)


async def check_config(hass: HomeAssistant) -> tuple[list[str], list[str]]:
    """Return the errors, which prevent a restart, and the warnings."""
    result = await run_on(hass.loop, shared(async_check_all, hass))
    return _texts(hass, result.errors), _texts(hass, result.warnings)


async def require_valid_config(hass: HomeAssistant) -> None:
    """Refuse an invalid configuration, before a person is asked to approve what Home Assistant would not do."""
    errors, _ = await check_config(hass)
    if errors:
        raise StewardError(
            Code.INVALID,
            "The configuration check failed, so Home Assistant cannot restart. Nothing was done.",
            errors=errors,
        )
