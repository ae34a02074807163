from collections import OrderedDict
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from enum import Enum
from types import MappingProxyType

import pytest

from homeassistant.components.light import ColorMode, LightEntityFeature
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    issue_registry as ir,
    label_registry as lr,
)
from homeassistant.util import dt as dt_util
from homeassistant.util.color import RGBColor
from tests.harness import boot

from .support import open_box

SECRET = "hunter2-swordfish"
MACROS = """
{% set seen = states('person.ada') %}
{% macro shout(id) %}{{ states(id) | upper }}{% endmacro %}
{% macro key() %}hunter2-swordfish{% endmacro %}
"""


class Mood(Enum):
    CALM = 1


@pytest.fixture(scope="module")
async def hass(tmp_path_factory):
    files = {"custom_templates/tools.jinja": MACROS}
    async with boot(tmp_path_factory.mktemp("house"), steward=False, files=files) as house:
        _furnish_registries(house.hass)
        _furnish_states(house.hass)
        await house.hass.async_block_till_done()
        yield house.hass


@pytest.fixture(scope="module")
async def context(hass):
    async with open_box(hass) as opened:
        yield opened


def _furnish_registries(hass):
    entry = hass.config_entries.async_entries("house_sim")[0]
    hass.config_entries.async_update_entry(entry, title=f"Hub {SECRET}")
    fr.async_get(hass).async_create("Roof", aliases={"Top"})
    lr.async_get(hass).async_create("Rare", description=f"Says {SECRET}")
    ar.async_get(hass).async_create("Lab", floor_id="roof", aliases={"Den"}, labels={"rare"})
    devices, entities = dr.async_get(hass), er.async_get(hass)
    owner = {"config_entry_id": entry.entry_id}
    strip, tag = (
        devices.async_get_or_create(
            **owner,
            identifiers={("test", name), ("serial", f"{name}-{SECRET}")},
            connections={("mac", f"aa:bb:cc:dd:ee:0{len(name)}")},
            name=name,
            configuration_url=f"http://example.invalid/{SECRET}",
        )
        for name in ("Strip", "Tag")
    )
    outlet = devices.async_get_or_create_child(
        **owner, identifiers={("test", "outlet")}, name="Outlet", parent_device_id=strip.id
    )
    # Against their order of creation, which Home Assistant's lists then show.
    for device in (tag, strip):
        devices.async_update_device(device.id, area_id="lab", labels={"rare"})
    for entity_id, device in (
        ("switch.outlet", outlet),
        ("sensor.draw", strip),
        ("sensor.volts", strip),
        ("device_tracker.tag", tag),
    ):
        domain, name = entity_id.split(".")
        entities.async_get_or_create(
            domain, "test", name, suggested_object_id=name, device_id=device.id, config_entry=entry
        )
        entities.async_update_entity(
            entities.async_get_entity_id(domain, "test", name),
            new_entity_id=entity_id,
            labels={"rare"},
        )
    entities.async_update_entity("sensor.volts", name=f"Volts {SECRET}")
    entities.async_update_entity_options("sensor.draw", "sensor", {"display_precision": 1})
    ir.async_create_issue(
        hass, "test", "worn", is_fixable=False, is_persistent=True, data={"note": SECRET},
        severity=ir.IssueSeverity.WARNING, translation_key="worn",
    )  # fmt: skip


def _furnish_states(hass):
    put = hass.states.async_set
    put("switch.outlet", "on", timestamp=(dt_util.utcnow() - timedelta(hours=1)).timestamp())
    put("sensor.draw", "12.345", {"unit_of_measurement": "W", "device_class": "power"})
    put("sensor.volts", "230")
    put("device_tracker.tag", "away", {"latitude": 48.1, "longitude": 11.5, "gps_accuracy": 5})
    put("person.ada", "Observatory", {"latitude": 52.0, "longitude": 4.0, "gps_accuracy": 5})
    put("zone.school", "1", {"latitude": 52.0, "longitude": 4.0, "radius": 90, "passive": False})
    put("group.all", "on", {"entity_id": ["person.ada", "switch.outlet", "sensor.draw"]})
    put("sensor.leak", SECRET, {"deep": MappingProxyType({"in": [SECRET]})})
    put(
        "sensor.types",
        "ok",
        {
            "mode": ColorMode.HS,
            "modes": [ColorMode.HS, ColorMode.XY],
            "features": LightEntityFeature.EFFECT | LightEntityFeature.FLASH,
            "mood": Mood.CALM,
            "colour": RGBColor(1, 2, 3),
            "pair": (1, 2.5),
            "when": datetime(2026, 1, 2, 3, 4, tzinfo=UTC),
            "parsed": dt_util.parse_datetime("2026-01-02T03:04:05+02:00"),
            "local": dt_util.now(),
            "span": timedelta(minutes=5),
            "price": Decimal("1.50"),
            "ordered": OrderedDict(a=1),
        },
    )
