"""Logs and live events, in a house without a recorder."""

import logging

from aiohttp import web
from aiohttp.test_utils import TestServer
import pytest
from yarl import URL

from homeassistant.components.hassio import handler
from homeassistant.const import KEY_DATA_LOGGING

from .support import act, fire, watching

LOG = """\
2026-06-12 00:06:00.100+00:00 WARNING (MainThread) [homeassistant.components.hue] No answer after 5 s
2026-06-12 00:07:00.100+00:00 INFO (MainThread) [homeassistant.setup] Setting up hue
2026-06-12 00:08:00.100+00:00 ERROR (SyncWorker_0) [custom_components.pump] Login failed: password='old one'
Traceback (most recent call last):
  File "pump.py", line 1, in log_in
ValueError: quartz-heron-lantern-58 was refused
2026-06-12 00:09:00.100+00:00 WARNING (MainThread) [homeassistant.components.hue] No answer after 12 s
"""


@pytest.fixture(scope="module")
async def client(shared_house):
    return await shared_house.client()


async def test_no_recorder_is_one_line(client):
    for tool in ("ha_get_history", "ha_get_logbook"):
        error = await client.fail(tool, entity_ids="light.kitchen_lamp")
        assert (error["code"], "recorder is not running" in error["error"]) == ("unavailable", True)
    assert (await client.call("ha_explain", id="leak_warning"))["answer"].startswith("No run is")


async def test_without_a_file_the_log_comes_from_memory(client):
    for _ in range(3):
        logging.getLogger("homeassistant.components.hue").error("The bridge is gone")
    reply = await client.call("ha_get_logs", level="error", query="bridge")
    assert (reply["source"], "no log file" in reply["note"]) == ("memory", True)
    assert [(it["message"], it["count"]) for it in reply["entries"]] == [("The bridge is gone", 3)]


async def test_the_file_is_folded_filtered_and_masked(shared_house, client, tmp_path, monkeypatch):
    (tmp_path / "log").write_text(LOG)
    monkeypatch.setitem(shared_house.hass.data, KEY_DATA_LOGGING, str(tmp_path / "log"))
    hue, pump = (await client.call("ha_get_logs"))["entries"]
    assert (hue["count"], hue["at"], hue["first"][11:16]) == (
        2,
        "2026-06-12T02:09:00+02:00",
        "02:06",
    )
    assert pump["message"] == "Login failed: password=[redacted]"
    assert pump["traceback"].endswith("ValueError: [redacted] was refused")
    for arguments, count in (
        ({"level": "info"}, 3),
        ({"integration": "pump"}, 1),
        ({"start": "2026-06-12T02:08:30"}, 1),
        ({"query": "quartz"}, 0),
    ):
        assert len((await client.call("ha_get_logs", **arguments))["entries"]) == count


async def test_an_apps_log_from_a_stand_in_supervisor(shared_house, client, monkeypatch):
    assert (await client.fail("ha_get_logs", source="supervisor"))["code"] == "unavailable"

    async def log(_):
        return web.Response(text="\x1b[32mINFO: started\x1b[0m\nError: retry 1\nError: retry 2\n")

    app = web.Application()
    app.router.add_get("/addons/core_mosquitto/logs", log)
    async with TestServer(app, host="127.0.0.1") as server:
        connection = handler.SupervisorConnection(shared_house.http, URL(server.make_url("")))
        monkeypatch.setattr(
            handler, "get_supervisor_passthrough_client", lambda _: handler.HassIO(connection)
        )
        monkeypatch.setattr(
            "custom_components.mcp_steward.compat.logs.has_supervisor", lambda _: True
        )
        assert (await client.call("ha_get_logs", source="core_mosquitto"))["entries"] == [
            {"level": "error", "message": "Error: retry 2", "count": 2},
            {"level": "info", "message": "INFO: started"},
        ]
        assert (await client.fail("ha_get_logs", source="../info"))["code"] == "not_found"
        assert (await client.fail("ha_get_logs", source="no_such_app"))["code"] == "failed"


async def test_a_watch_ends_at_its_count(shared_house, client):
    task = await watching(client, entity_ids="input_boolean.guest_mode", count=1)
    await act(shared_house, "input_boolean.toggle", entity_id="input_boolean.auto_arm")
    await act(shared_house, "input_boolean.turn_on", entity_id="input_boolean.guest_mode")
    text = (await task).content[0].text
    assert '"entity_id":"input_boolean.guest_mode","from":"off","to":"on","by":"user Alex"' in text
    assert "auto_arm" not in text


async def test_a_watch_ends_at_its_time_and_leaves_no_listener(shared_house, client):
    assert (await client.call("ha_watch", event_type="knock", seconds=0.1))["events"] == []
    await fire(shared_house, "knock")
    assert "knock" not in shared_house.hass.bus.async_listeners()
    assert (await client.fail("ha_watch"))["code"] == "invalid"
