"""The running system."""

from homeassistant.components.backup import async_get_manager
from homeassistant.helpers import issue_registry as ir

from . import Specimen

BACKUPS = {"components": ["backup"]}


async def make_backup(house, name="By hand", **options):
    """Make a backup as Home Assistant's own screens do, and return its id."""
    made = await async_get_manager(house.hass).async_create_backup(
        agent_ids=["backup.local"],
        include_addons=None,
        include_all_addons=False,
        include_database=False,
        include_folders=None,
        include_homeassistant=True,
        name=name,
        password=None,
        **options,
    )
    return made.backup_job_id


def backup_files(house):
    return sorted(it.name for it in house.config_dir.glob("backups/*.tar"))


def raise_issue(house, issue_id, domain="homeassistant", **fields):
    defaults = {"is_fixable": False, "severity": ir.IssueSeverity.WARNING}
    ir.async_create_issue(
        house.hass, domain, issue_id, **defaults | {"translation_key": issue_id} | fields
    )


async def _raise(house):
    raise_issue(house, "country_not_configured")


def _ignored(house, key):
    return ir.async_get(house.hass).async_get_issue(*key.split("/")).dismissed_version is not None


async def _schedule(house):
    client = await house.client()
    await client.call(
        "ha_call_service", service="light.turn_on", target="light.porch_light", at="1h"
    )
    house.scheduled = await house.ws("mcp_steward/changes/scheduled")


SPECIMENS = [
    Specimen(
        kind="scheduled_call",
        id=lambda house: house.scheduled[0]["change_id"],
        outside=lambda house, key: house.ws("mcp_steward/changes/get", change_id=key),
        deletes=False,
        prepare=_schedule,
    ),
    Specimen(kind="system", id="core", outside=lambda house, _: house.hass.state, deletes=False),
    Specimen(
        kind="backup",
        id="By hand",
        outside=lambda house, _: backup_files(house) or None,
        # Deleting one cannot be undone, so it has a test of its own.
        deletes=False,
        boot=BACKUPS,
        prepare=make_backup,
    ),
    Specimen(
        kind="update",
        id="update.bedroom_thermostat_firmware",
        outside=lambda house, key: house.hass.states.get(key),
        deletes=False,
    ),
    Specimen(
        kind="repair",
        id="homeassistant/country_not_configured",
        update={"ignored": True},
        bad={"ignored": "soon"},
        cause="true or false",
        outside=_ignored,
        deletes=False,
        prepare=_raise,
    ),
    Specimen(
        kind="event",
        id="state_changed",
        outside=lambda house, key: house.hass.bus.async_listeners().get(key),
        deletes=False,
    ),
]
