from datetime import timedelta
import json

from homeassistant.util import dt as dt_util

from . import Specimen

SOON = str(dt_util.now().date() + timedelta(days=10))
VOICE = {"components": ["assist_pipeline"]}
ENERGY = {"components": ["energy"], "recorder": True}


async def add_entry(house, domain, **answers):
    flows = house.hass.config_entries.flow
    form = await flows.async_init(domain, context={"source": "user"})
    await flows.async_configure(form["flow_id"], answers)
    await house.hass.async_block_till_done()


async def add_calendar(house, name="Family"):
    await add_entry(house, "local_calendar", calendar_name=name)


async def add_list(house, name="Chores"):
    await add_entry(house, "local_todo", todo_list_name=name)


async def add_meter(house, name="meter", unit="kWh"):
    attributes = {
        "device_class": "energy",
        "state_class": "total_increasing",
        "unit_of_measurement": unit,
    }
    house.hass.states.async_set(f"sensor.{name}", "12", attributes)


async def _ask(house, service, entity_id, **data):
    reply = await house.hass.services.async_call(
        *service.split("."), {"entity_id": entity_id, **data}, blocking=True, return_response=True
    )
    return reply[entity_id]


async def events(house, entity_id="calendar.family"):
    span = {"start_date_time": "2020-01-01 00:00", "end_date_time": "2040-01-01 00:00"}
    return (await _ask(house, "calendar.get_events", entity_id, **span))["events"]


async def todos(house, entity_id="todo.chores"):
    return (await _ask(house, "todo.get_items", entity_id))["items"]


def stored(house, key):
    """Read a store from the disk, as a start after a crash would."""
    path = house.config_dir / ".storage" / key
    return json.loads(path.read_text())["data"] if path.exists() else {}


async def _event(house, _):
    return await events(house) or None


async def _todo(house, _):
    return await todos(house) or None


def _pipeline(house, key):
    items = stored(house, "assist_pipeline.pipelines")["items"]
    return next((it for it in items if it["id"] == key), None)


SPECIMENS = [
    Specimen(
        kind="calendar_event",
        create={"calendar": "calendar.family", "summary": "Fair", "start": SOON},
        update={"location": "The green"},
        bad={"end": "whenever"},
        cause="/end",
        outside=_event,
        same_id=False,
        prepare=add_calendar,
    ),
    Specimen(
        kind="todo_item",
        create={"list": "todo.chores", "summary": "Mow", "due": SOON},
        update={"description": "Front only"},
        bad={"status": "soon"},
        cause="/status",
        outside=_todo,
        same_id=False,
        prepare=add_list,
    ),
    Specimen(
        kind="pipeline",
        create={"name": "Kitchen", "language": "de"},
        update={"name": "Hall"},
        bad={"conversation_engine": "conversation.home_asistant"},
        cause="conversation.home_assistant",
        outside=_pipeline,
        same_id=False,
        boot=VOICE,
    ),
    Specimen(
        kind="energy",
        create={"type": "grid", "stat_energy_from": "sensor.meter"},
        update={"number_energy_price": 0.3},
        bad={"number_energy_price": "dear"},
        cause="/number_energy_price",
        outside=lambda house, _: stored(house, "energy")["energy_sources"] or None,
        boot=ENERGY,
        prepare=add_meter,
    ),
    Specimen(
        kind="core_config",
        id="home",
        update={"location_name": "Lake House", "radius": 250},
        bad={"time_zone": "Mars/Olympus"},
        cause="/time_zone",
        outside=lambda house, _: (house.hass.config.location_name, house.hass.config.radius),
        deletes=False,
    ),
    Specimen(
        kind="snapshot",
        create={"name": "Dusk", "entities": {"light.porch_light": {"state": "on"}}},
        update={"name": "Dawn"},
        bad={"capture": {"area_id": "kitchn"}},
        cause="kitchen",
        outside=lambda house, key: stored(house, "mcp_steward.snapshots").get(key),
    ),
    Specimen(
        kind="note",
        create={"text": "The study is called the den."},
        update={"text": "The den is upstairs."},
        bad={"text": "x" * 501},
        cause="500",
        outside=lambda house, key: stored(house, "mcp_steward.notes").get(key),
    ),
]
