"""Start and stop Home Assistant on a loop that outlives it and may hold another one."""

import asyncio
from contextvars import ContextVar, copy_context
from unittest.mock import patch

import custom_components
from homeassistant import bootstrap, config as conf_util, core, loader
from homeassistant.helpers import frame
from homeassistant.util import async_ as async_util, dt as dt_util
from scripts.house import lean
from scripts.house.folder import SIMULATION, STEWARD

# Every task and timer that a boot gives rise to inherits this.
_owner = ContextVar("owner")
_running = []


async def start(config_dir, *, components, frontend):
    """Bootstrap as `python -m homeassistant` does, but leave logging to pytest."""
    folders = (STEWARD.parent, SIMULATION.parent, config_dir / "custom_components")
    custom_components.__path__ = [str(folder) for folder in folders if folder.is_dir()]
    hass = core.HomeAssistant(str(config_dir))
    hass.config.skip_pip = True
    _running.append(hass)
    defaults = bootstrap.DEFAULT_INTEGRATIONS if frontend else lean.INTEGRATIONS
    context = copy_context()
    context.run(_owner.set, hass)
    try:
        with patch.object(bootstrap, "DEFAULT_INTEGRATIONS", {*defaults, *components}):
            await asyncio.create_task(_bootstrap(hass), context=context)
        missing = {"house_sim", "http", *components} - hass.config.components
        assert not missing, f"Not set up: {missing}. See the log."
    except BaseException:
        await stop(hass)
        raise
    return hass


async def _bootstrap(hass):
    loader.async_setup(hass)
    config = await conf_util.async_hass_config_yaml(hass)
    assert await bootstrap.async_from_config_dict(config, hass), "The core did not set up."
    await hass.async_start()
    await hass.async_block_till_done()


async def stop(hass):
    """Stop, and clear up what the end of a process would have."""
    _make_current(hass)
    try:
        await hass.async_stop(force=True)
    finally:
        vars(hass.loop).pop(async_util._SHUTDOWN_RUN_CALLBACK_THREADSAFE, None)
        for pending in (*hass.loop._scheduled, *asyncio.all_tasks()):
            if pending.get_context().get(_owner) is hass:
                pending.cancel()
        _running.remove(hass)
        _make_current(_running[-1] if _running else None)


def _make_current(hass):
    """Point Home Assistant's process-wide state at this instance."""
    core._hass.hass = hass
    frame.async_setup(hass)
    dt_util.set_default_time_zone(dt_util.get_time_zone(hass.config.time_zone if hass else "UTC"))
