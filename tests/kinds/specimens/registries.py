"""Entities, devices, places, people, tags and groups."""

from homeassistant.helpers import (
    area_registry as ar,
    category_registry as cr,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    label_registry as lr,
)

from . import Specimen

GROUPS = {"packages/groups.yaml": "group:\n  # Keep me\n  upstairs: light.bedroom_ceiling\n"}


def reading(find, *fields):
    def outside(house, key):
        entry = find(house.hass, key)
        return entry and [getattr(entry, it) for it in fields]

    return outside


def attributes(house, entity_id):
    state = house.hass.states.get(entity_id)
    return state and dict(state.attributes)


def device_of(house, entity_id):
    return er.async_get(house.hass).async_get(entity_id).device_id


async def add_orphan(house):
    registry = er.async_get(house.hass)
    entry = registry.async_get_or_create("sensor", "gone", "1", suggested_object_id="old")
    registry.async_update_entity(entry.entity_id, labels={"energy"}, area_id="garden")


async def tag(house, tag_id):
    return next((it for it in await house.ws("tag/list") if it["id"] == tag_id), None)


ENTITY = reading(
    lambda hass, key: er.async_get(hass).async_get(key), "id", "name", "icon", "labels", "area_id"
)

SPECIMENS = [
    Specimen(
        kind="entity",
        id="sensor.kitchen_temperature",
        update={"name": "Stove", "area_id": "garden", "unit": "°F", "precision": 0},
        bad={"unit": "kWh"},
        cause="°F",
        outside=attributes,
        deletes=False,
    ),
    Specimen(
        kind="entity",
        label="orphan",
        prepare=add_orphan,
        id="sensor.old",
        update={"icon": "mdi:ghost", "aliases": ["Ghost"], "hidden": True},
        bad={"labels": ["enrgy"]},
        cause="energy",
        outside=ENTITY,
    ),
    Specimen(
        kind="device",
        id=lambda house: device_of(house, "light.kitchen_lamp"),
        update={"name": "Reading lamp", "area_id": "office", "labels": ["energy"]},
        bad={"area_id": "ofice"},
        cause="office",
        outside=reading(
            lambda hass, key: dr.async_get(hass).async_get(key), "name_by_user", "area_id", "labels"
        ),
        deletes=False,
    ),
    Specimen(
        kind="area",
        create={"name": "Attic", "floor_id": "first_floor", "aliases": ["Loft"]},
        update={"name": "Roof", "temperature_entity_id": "sensor.shed_temperature"},
        bad={"humidity_entity_id": "sensor.shed_temperature"},
        cause="humidity sensor",
        outside=reading(
            lambda hass, key: ar.async_get(hass).async_get_area(key), "name", "floor_id", "aliases"
        ),
    ),
    Specimen(
        kind="floor",
        create={"name": "Mezzanine", "level": 0, "icon": "mdi:stairs"},
        update={"level": 3},
        bad={"level": "high"},
        cause="level",
        outside=reading(lambda hass, key: fr.async_get(hass).async_get_floor(key), "name", "level"),
    ),
    Specimen(
        kind="label",
        create={"name": "Holiday", "color": "red", "description": "Put away in January"},
        update={"color": "#00ff00"},
        bad={"color": "sparkly"},
        cause="indigo",
        outside=reading(lambda hass, key: lr.async_get(hass).async_get_label(key), "name", "color"),
    ),
    Specimen(
        kind="category",
        create={"name": "Lighting", "scope": "automation"},
        update={"icon": "mdi:lamp"},
        bad={"scope": "script"},
        cause="scope",
        outside=reading(
            lambda hass, key: cr.async_get(hass).categories["automation"].get(key), "name", "icon"
        ),
    ),
    Specimen(
        kind="zone",
        create={"name": "School", "latitude": 52.1, "longitude": 4.9},
        update={"name": "College", "radius": 250, "icon": "mdi:school"},
        bad={"latitude": 123},
        cause="latitude",
        outside=attributes,
    ),
    Specimen(
        kind="person",
        create={"name": "Robin", "device_trackers": ["device_tracker.sam_phone"]},
        update={"name": "Robyn", "picture": "/local/robyn.png"},
        bad={"device_trackers": ["device_tracker.sam_fone"]},
        cause="device_tracker.sam_phone",
        outside=lambda house, key: (
            (it := attributes(house, key))
            and [it["friendly_name"], it["device_trackers"], it.get("entity_picture")]
        ),
    ),
    Specimen(
        kind="tag",
        create={"name": "Washer"},
        update={"name": "Dryer", "description": "On the lid"},
        bad={"nme": "x"},
        cause="name",
        outside=tag,
    ),
    Specimen(
        kind="group",
        boot={"files": GROUPS, "components": ["group"]},
        create={"name": "Outside", "entities": ["light.porch_light"]},
        update={"entities": ["light.porch_light", "light.garage_light"], "all": True},
        bad={"all": "perhaps"},
        cause="all",
        outside=lambda house, key: (it := attributes(house, key)) and list(it["entity_id"]),
    ),
]
