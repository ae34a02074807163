"""The home as one document."""

import json
import re

import pytest

from custom_components.mcp_steward.features import home_document
from homeassistant.helpers import area_registry as ar, entity_registry as er
from tests.harness import boot
from tests.voice.conftest import Speaker

SECRET, PIN = "quartz-heron-lantern-58", "4711"
PACKAGE = f"""
automation:
  - alias: Tell
    triggers: [{{trigger: event, event_type: !secret pin}}]
    actions:
      - {{action: notify.phone, data: {{message: "{"x" * 140} {SECRET}"}}}}
      - {{action: notify.phone, data: {{message: !secret pin}}}}
  - alias: Welcome
    triggers: [{{trigger: state, entity_id: person.alex, to: home}}]
    conditions: "{{{{ is_state('person.alex', 'home') }}}}"
    actions:
      - if: [{{condition: sun, after: sunset}}]
        then: [{{action: light.turn_on, target: {{entity_id: light.porch_light}}, data: {{brightness: 9}}}}]
      - {{action: persistent_notification.dismiss_all}}
  - alias: Asleep
    initial_state: false
    triggers: [{{trigger: time, at: "23:00"}}]
    actions: [{{event: asleep}}]
"""


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    secrets = f"alarm_code: '73914862'\nwifi_password: {SECRET}\npin: '{PIN}'\n"
    files = {"packages/told.yaml": PACKAGE, "secrets.yaml": secrets}
    folder = tmp_path_factory.mktemp("house")
    async with boot(folder, files=files, components=["conversation"]) as house:
        yield house


async def described(client, **arguments):
    return await client.call("ha_get_overview", detail=True, **arguments)


def devices(document, room):
    return next(it for it in document["rooms"] if it["name"] == room)["devices"]


async def test_rooms_devices_and_a_line_for_each_automation(home):
    document = await described(await home.client("read"))
    areas = {it.name for it in ar.async_get(home.hass).async_list_areas()}
    assert {it["name"] for it in document["rooms"]} == areas | {"(no area)"}
    assert devices(document, "Bedroom")["light"] == ["Bedside Lamp", "Ceiling"]
    assert devices(document, "Kitchen")["temperature sensor"] == ["Kitchen"]
    assert len(document["automations"]) == len(home.hass.states.async_all("automation"))
    assert {
        "Asleep (off): when it is 23:00 → fire the event “asleep”",
        "Bathroom fan after a shower: when Bathroom Humidity gets above 75 → turn on Bathroom Fan",
        (
            "Welcome: when Alex comes home, if a template about Alex is true → "
            "by case: turn on Porch Light; persistent_notification.dismiss_all"
        ),
    } <= set(document["automations"])
    assert not document.keys() & {"folded", "cursor"}


async def test_secrets_and_hidden_entities_stay_out(home):
    porch = er.async_get(home.hass).async_get("light.porch_light")
    hide = {"entities": ["person.alex", porch.entity_id, "automation.asleep"], "areas": ["office"]}
    document = await described(await home.client(visibility={"hide": hide}))
    text = json.dumps(document, ensure_ascii=False)
    for word in ("Porch Light", "Asleep", "Desk Lamp", '"Office"', '"Alex"', SECRET[:5], PIN):
        assert word not in text
    (welcome,) = (it for it in document["automations"] if it.startswith("Welcome"))
    assert "Alex" not in welcome
    assert "turn on [hidden]" in welcome


async def test_a_guest_gets_what_is_exposed_and_no_automations(home):
    exposed = {"entity_ids": ["automation.welcome"], "assistants": ["conversation"]}
    await home.ws("homeassistant/expose_entity", should_expose=True, **exposed)
    document = await Speaker(home, api="mcp_steward_full").call("ha_get_overview", detail=True)
    assert "automations" not in document
    assert devices(document, "Bedroom")["light"] == ["Bedside Lamp", "Ceiling"]
    assert devices(document, "Kitchen")["temperature sensor"] == ["Kitchen"]
    assert "Vacation Mode" not in str(document)


async def pages_of(client, size, **first):
    pages = [await described(client, **first)]
    while "cursor" in pages[-1]:
        pages.append(await described(client, cursor=pages[-1]["cursor"]))
    for page in pages:
        assert len(json.dumps(page, ensure_ascii=False, separators=(",", ":")).encode()) <= size
    return pages


@pytest.mark.parametrize(("size", "is_paged"), [(3500, False), (1200, True)])
async def test_what_does_not_fit_is_folded_and_can_be_unfolded(home, monkeypatch, size, is_paged):
    client = await home.client()
    whole = await described(client)
    monkeypatch.setattr(home_document, "PAGE_BYTES", size)
    folded = await pages_of(client, size)
    assert (len(folded) > 1) == is_paged
    (cursor,) = re.findall(r'cursor: "(\d+)"', folded[0]["folded"])
    unfolded = await pages_of(client, size, cursor=cursor)
    for key in ("rooms", "automations"):
        assert sum(len(page.get(key, ())) for page in folded) == len(whole[key])
        assert [it for page in unfolded for it in page.get(key, ())] == whole[key]
