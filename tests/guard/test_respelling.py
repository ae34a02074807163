"""Old syntax that is only respelled asks nothing, and a real change among it still does."""

import asyncio

import pytest

from tests.harness import boot
from tests.harness.watchdog import watchdog

OLD = """\
automation:
  - id: hook
    alias: Hook
    trigger: [{platform: webhook, webhook_id: !secret respelled_hook}]
    action:
      - service: cover.open_cover
        entity_id: cover.garage_door
      - service_template: persistent_notification.create
        data_template: {message: !secret respelled_note}
script:
  lock_soon:
    sequence: [{delay: 3600}, {service: lock.lock, entity_id: lock.front_door}]
intent_script:
  LetIn:
    action: [{service: lock.unlock, entity_id: lock.front_door}]
notify:
  - platform: group
    name: all
    services: [{service: persistent_notification}]
template:
  - lock:
      - name: Shed
        state: "{{ true }}"
        lock: [{service: light.turn_off, entity_id: light.porch_light}]
        unlock: [{service: light.turn_on, entity_id: light.porch_light}]
"""
LEGACY = {
    "lamp": "switch: [{platform: template, switches: {lamp: {turn_off: [], turn_on: "
    "{service: rest_command.ping}}}}]\n",
    "blind": "cover: [{platform: template, covers: {study: {device_class: blind, close_cover: [], "
    "open_cover: {service: light.turn_on, entity_id: light.kitchen_lamp}}}}]\n",
    "opener": "switch: [{platform: template, switches: {opener: {turn_off: [], turn_on: "
    "{service: lock.unlock, entity_id: lock.front_door}}}}]\n",
    "gate": "cover: [{platform: template, covers: {yard: {device_class: gate, close_cover: [], "
    "open_cover: {service: light.turn_on, entity_id: light.kitchen_lamp}}}}]\n",
}
FILES = {
    "packages/old.yaml": OLD,
    "packages/secrets.yaml": "respelled_hook: a-hook-of-ours\nrespelled_note: a-note-of-ours\n",
    **{f"packages/{name}.yaml": text for name, text in LEGACY.items()},
}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    watchdog.expected.append("template")
    async with boot(tmp_path_factory.mktemp("respelled"), files=FILES) as house:
        yield house
        watchdog.expected.append("template")


@pytest.fixture(scope="module")
async def client(home):
    return await home.client()


async def asked(client, **step):
    reply = await client.call("ha_apply", changes=[step], dry_run=True)
    assert reply["status"] == "dry_run"
    return " | ".join(reply.get("needs_approval", ()))


async def asked_of_text(client, name, text):
    return await asked(client, kind="file", id=f"packages/{name}.yaml", config={"text": text})


@pytest.mark.parametrize("name", ["old", "lamp", "blind"])
async def test_a_fix_that_adds_no_route_asks_nothing(client, name):
    assert not await asked(client, op="modernize", kind="file", id=f"packages/{name}.yaml")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("opener", "lock.unlock on lock.front_door (through switch.opener): a lock"),
        ("gate", "put cover.yard back in service: alters what is protected or hidden"),
    ],
)
async def test_an_entity_that_opens_again_asks(client, name, reason):
    assert await asked(client, op="modernize", kind="file", id=f"packages/{name}.yaml") == reason


async def test_respelling_by_hand_asks_nothing(client):
    assert not await asked_of_text(client, "old", OLD.replace("{service:", "{action:"))
    moves = [{"op": "move", "from": "/actions/1/data_template", "path": "/actions/1/data"}]
    assert not await asked(client, kind="automation", id="hook", patch=moves)


async def test_a_run_that_would_be_cut_short_is_named_as_that(home, client):
    script = {"entity_id": "script.lock_soon"}
    await home.hass.services.async_call("script", "turn_on", script, blocking=True)
    await asyncio.sleep(0)
    reasons = await asked(client, op="modernize", kind="file", id="packages/old.yaml")
    await home.hass.services.async_call("script", "turn_off", script, blocking=True)
    assert reasons.startswith(
        "ends a run that is under way, and that could still do this: lock.lock"
    )
    assert " | " not in reasons


async def test_a_change_among_the_respelling_asks(client):
    text = OLD.replace("{service: lock.unlock", "{action: lock.open")
    assert "change the key intent_script" in await asked_of_text(client, "old", text)


async def test_a_moved_secret_asks_and_no_step_is_said_to_go(client):
    reasons = await asked_of_text(client, "old", OLD.replace("{message:", "{message: Hi, title:"))
    assert "adds !secret respelled_note" in reasons
    assert "keeps this from running" not in reasons


async def test_an_entity_that_is_altered_on_the_way_is_the_clients_own(client):
    text = (
        "template: [{switch: [{default_entity_id: switch.lamp, name: lamp, turn_off: [], "
        "turn_on: {action: rest_command.%s}}]}]\n"
    )
    step = {"kind": "file", "id": "packages/lamp.yaml", "allow_missing": True}
    assert not await asked(client, **step, config={"text": text % "ping"})
    assert "rest_command.other" in await asked(client, **step, config={"text": text % "other"})
