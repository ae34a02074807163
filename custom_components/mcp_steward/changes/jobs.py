"""Changes that can outlast Home Assistant's process: restarts, restores and updates.

They are known by their effects, so it does not matter which tool asked for them.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
import secrets
from typing import Any

from homeassistant.const import __version__ as ha_version
from homeassistant.core import Context, CoreState, HomeAssistant

from ..const import DOMAIN
from ..helpers.repairs import async_health
from ..helpers.thread_bridge import call_on
from ..helpers.updates import install_progress, installed_version
from ..kinds.system.backup_manager import async_last_restore
from ..model.effects import INSTALL, RESTORE
from ..model.errors import Code, StewardError
from ..model.plan import Outcome, Plan, Status
from ..model.values import drop_empty


def boot_id(hass: HomeAssistant) -> str:
    """Return an id for this run of Home Assistant.

    It survives a reload of the integration, but not a restart.
    """
    mark: str = hass.data.setdefault(f"{DOMAIN}.boot", secrets.token_hex(8))
    return mark


async def until_started(hass: HomeAssistant) -> None:
    """Wait on our loop until Home Assistant has set up its integrations."""
    while hass.state is not CoreState.running:  # noqa: ASYNC110
        await asyncio.sleep(0.05)


_STOPPING = ("homeassistant.restart", "hassio.host_reboot", RESTORE)
_REPLY_SECONDS = 0.3
_STOP_SECONDS = 900


def as_job(hass: HomeAssistant, plan: Plan) -> Plan:
    """Add progress reports, and a check for afterwards, to a plan that restarts or updates."""
    own = [it for it in plan.effects if not it.via]
    if plan.run is None or plan.record is not None:
        return plan
    if stops := [it.action for it in own if it.action in _STOPPING]:
        return _stopping(hass, plan, restores=RESTORE in stops)
    if updates := [it.entity_id for it in own if it.action == INSTALL and it.entity_id]:
        return _installing(hass, plan, {it: installed_version(hass, it) for it in updates})
    return plan


def _stopping(hass: HomeAssistant, plan: Plan, *, restores: bool) -> Plan:
    async def run(context: Context) -> Outcome:
        assert plan.run  # noqa: S101
        # The reply has to leave before the server does.
        await asyncio.sleep(_REPLY_SECONDS)
        await plan.run(context)
        # Stopping cancels this, which leaves the change running for the next start to settle.
        await asyncio.sleep(_STOP_SECONDS)
        raise StewardError(Code.FAILED, "Home Assistant accepted it, but has not stopped.")

    return replace(
        plan,
        run=run,
        stops_us=True,
        progress=plan.progress or (lambda: "restarting"),
        awaits={"boot": boot_id(hass), "restore": restores},
    )


def _installing(hass: HomeAssistant, plan: Plan, before: Mapping[str, Any]) -> Plan:
    async def run(context: Context) -> Outcome:
        assert plan.run  # noqa: S101
        await plan.run(context)
        return _installed(hass, before)

    return replace(
        plan,
        run=run,
        progress=lambda: {it: install_progress(hass, it) for it in before},
        awaits={"versions": before},
    )


def _installed(hass: HomeAssistant, before: Mapping[str, Any]) -> Outcome:
    now = {it: installed_version(hass, it) for it in before}
    if behind := [it for it in now if now[it] in (None, before[it])]:
        advice = (
            "These do not report a new version yet; some do only after a restart. Check with "
            "ha_get before repeating it."
        )
        return Outcome(Status.UNKNOWN, {"installed": now, "unconfirmed": behind, "next": advice})
    return Outcome(Status.APPLIED, {"installed": now})


async def aftermath(hass: HomeAssistant, awaits: Mapping[str, Any]) -> Outcome | None:
    """Find out how a job ended that was running when we stopped. None if nothing tells."""
    await until_started(hass)
    if "versions" in awaits:
        return _installed(hass, awaits["versions"])
    if awaits["boot"] == boot_id(hass):
        return None
    if awaits["restore"]:
        if (restore := await call_on(hass.loop, async_last_restore, hass)) is None:
            return None
        if restore.state != "completed":
            error = f"Home Assistant restarted, but the restore failed: {restore.reason}"
            return Outcome(Status.FAILED, {"code": Code.FAILED, "error": error})
    health = await call_on(hass.loop, async_health, hass)
    return Outcome(
        Status.APPLIED,
        drop_empty(
            result="Home Assistant restarted, and is running.",
            version=ha_version,
            failed_integrations=health["failed_integrations"],
        ),
    )
