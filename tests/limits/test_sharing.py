"""Expensive reads are shared or queued, and end when their client goes."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager
import threading
from unittest.mock import patch

import pytest
from yarl import URL

from custom_components.mcp_steward.api.oauth.metadata import MCP_PATH
from custom_components.mcp_steward.compat import config_check
from custom_components.mcp_steward.features.audit import tool as audit
from custom_components.mcp_steward.helpers import thread_bridge
from custom_components.mcp_steward.model import limits
from homeassistant import config as conf_util
from homeassistant.components.automation import config as automation_config
from homeassistant.helpers.check_config import async_check_ha_config_file
from scripts.house.folder import free_port
from tests.breaking import message, post, toggle
from tests.harness import until
from tests.server.test_interruptions import in_flight

CHECK = {"kind": "system", "id": "core", "path": "config_check"}


@asynccontextmanager
async def held_loads():
    """Count the loads of the configuration, and hold each until `release` is set."""
    loads, release, original = [], threading.Event(), conf_util.load_yaml_config_file

    def load(*arguments):
        loaded = original(*arguments)
        loads.append(loaded)
        release.wait(20)
        return loaded

    with patch.object(conf_util, "load_yaml_config_file", load):
        try:
            yield loads, release
        finally:
            release.set()


@asynccontextmanager
async def held_audits():
    """Note the audits that begin and end, and hold each until `release` is set."""
    begun, ended, release, original = [], [], threading.Event(), audit.audit

    async def held(*arguments, **options):
        begun.append(True)
        try:
            await until(release.is_set)
            return await original(*arguments, **options)
        finally:
            ended.append(True)

    with patch.object(audit, "audit", held):
        try:
            yield begun, ended, release
        finally:
            release.set()


async def test_sixty_checks_share_two_runs_and_none_is_stale(shared_house):
    house, broken = shared_house, shared_house.config_dir / "packages/late.yaml"
    urls = [(await house.client()).url for _ in range(3)]
    house.expect_error("late.yaml")
    async with held_loads() as (loads, release):
        first = asyncio.create_task(post(house, urls[0], "ha_get", **CHECK))
        await until(lambda: loads)
        broken.write_text("a: [")
        later = asyncio.gather(*(post(house, it, "ha_get", **CHECK) for it in urls * 20))
        await in_flight(house, 61)
        await toggle(house, await house.client())
        with patch.object(config_check, "Secrets", wraps=config_check.Secrets) as runs:
            release.set()
            replies = await later
    broken.unlink()
    assert (await first)[1]["config_check"]["valid"]
    assert [reply["config_check"]["valid"] for _, reply in replies] == [False] * 60
    assert runs.call_count == 1


async def test_a_check_goes_on_for_those_who_stay_and_ends_with_the_last(shared_house):
    house, url = shared_house, (await shared_house.client()).url
    validate = patch.object(
        conf_util, "async_process_component_config", wraps=conf_util.async_process_component_config
    )
    for staying in (1, 0):
        async with held_loads() as (loads, release):
            with validate as validated:
                calls = [asyncio.create_task(post(house, url, "ha_get", **CHECK))]
                await until(lambda: loads)
                calls += [asyncio.create_task(post(house, url, "ha_get", **CHECK)) for _ in "ab"]
                await in_flight(house, 3)
                for call in calls[: 3 - staying]:
                    call.cancel()
                await in_flight(house, staying)
                release.set()
                if not staying:
                    await post(house, url, "ha_get", **CHECK)
                else:
                    assert (await calls[-1])[1]["config_check"]["valid"]
        domains = [it.args[2].domain for it in validated.call_args_list]
        assert (len(loads), domains.count("input_boolean")) == (2, 1)


async def test_home_assistant_runs_between_the_automations_of_a_check(shared_house):
    hass, original = shared_house.hass, automation_config._try_async_validate_config_item
    many = shared_house.config_dir / "packages/many.yaml"
    many.write_text("automation:\n" + "- {triggers: [], actions: []}\n" * 100)
    in_a_row, lengths = [], []

    async def validate(*arguments):
        in_a_row.append(True)
        lengths.append(len(in_a_row))
        hass.loop.call_soon(in_a_row.clear)
        return await original(*arguments)

    with patch.object(automation_config, "_try_async_validate_config_item", validate):
        await (await shared_house.client()).call("ha_get", **CHECK)
    many.unlink()
    assert len(lengths) > 100
    assert max(lengths) <= 10


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a: [",
        "a: !secret missing",
        "homeassistant: {latitude: north}",
        "homeassistant: {packages: {one: {nonesuch: {}}}}",
        "nonesuch:",
        "input_number: {dial: {min: x}}",
        "sensor: [{platform: nonesuch}, {name: no platform}]",
        "automation: [{alias: no trigger}]\nautomation more: {alias: lone}",
        "script: [not, a, mapping]",
        "scene: [{name: no entities}]",
        "template: [{sensor: [{name: no state}]}]",
        "frontend:\nhttp: {server_port: many}",
        "frontend:\ninput_number: {dial: {min: x}}",
    ],
)
async def test_the_check_agrees_with_home_assistants_own(shared_house, text):
    hass, file = shared_house.hass, shared_house.config_dir / "configuration.yaml"
    shared_house.expect_error("configuration.yaml|Invalid config|disabled")
    before = file.read_text()
    file.write_text(text)
    try:
        ours, theirs = (
            await config_check.async_check_all(hass),
            await async_check_ha_config_file(hass),
        )
    finally:
        file.write_text(before)
    assert (len(ours.errors), len(ours.warnings)) == (len(theirs.errors), len(theirs.warnings))


async def test_a_burst_of_reads_is_queued_and_leaves_room_for_others(shared_house):
    house, busy, other = shared_house, await shared_house.client(), await shared_house.client()
    async with held_audits() as (begun, _, release):
        burst = asyncio.gather(*(post(house, busy.url, "ha_audit") for _ in range(20)))
        await in_flight(house, 20)
        await toggle(house, busy)
        assert len(begun) == limits.QUEUED_PER_CLIENT
        single = asyncio.create_task(other.call("ha_audit"))
        await until(lambda: len(begun) > limits.QUEUED_PER_CLIENT)
        release.set()
        assert [reply["findings"] for _, reply in await burst] == [(await single)["findings"]] * 20


async def test_one_client_cannot_use_up_the_calls_or_bytes_of_another(shared_house, monkeypatch):
    house, busy, other = shared_house, await shared_house.client(), await shared_house.client()
    monkeypatch.setattr(limits, "CALLS_IN_FLIGHT", 2)
    monkeypatch.setattr(limits, "BYTES_IN_FLIGHT", 1500)
    async with held_audits() as (_, _, release):
        burst = asyncio.gather(*(post(house, busy.url, "ha_audit") for _ in range(2)))
        await in_flight(house, 2)
        assert "at most" in (await busy.fail("ha_get_overview"))["error"]
        large = {"query": "lamp " * 100, "state": ["on" * 400]}
        assert (await post(house, busy.url, "ha_search", **large))[0] == 503
        assert (await post(house, other.url, "ha_search", **large))[0] == 200
        await toggle(house, other)
        release.set()
        await burst


@pytest.mark.parametrize("way", ["webhook", "key", "lan", "lan key", "notification"])
async def test_running_and_queued_reads_end_with_their_client(shared_house, way):
    house, port = shared_house, free_port()
    lan = {"lan_enabled": True, "lan_host": "127.0.0.1", "lan_port": port}
    await house.ws("mcp_steward/settings/update", settings=lan)
    auth = "key" if "key" in way else "webhook"
    made = await house.ws("mcp_steward/clients/create", name=way, profile="read", auth=auth)
    url = URL(house.url + (MCP_PATH if auth == "key" else made["path"]))
    url = url.with_port(port) if "lan" in way else url
    headers = {"Authorization": f"Bearer {made['key']}"} if auth == "key" else {}

    async def send(body):
        async with house.http.post(url, json=body, headers=headers) as response:
            await response.read()

    async with held_audits() as (begun, ended, _):
        calls = [asyncio.create_task(send(message("ha_audit") | {"id": it})) for it in range(5)]
        await in_flight(house, 5)
        for number, call in enumerate(calls):
            if way == "notification":
                cancel = {"method": "notifications/cancelled", "params": {"requestId": number}}
                await send({"jsonrpc": "2.0", **cancel})
            else:
                call.cancel()
        await in_flight(house, 0)
        await asyncio.gather(*calls, return_exceptions=True)
        assert len(ended) == len(begun) > 0


async def test_many_long_jobs_take_no_more_of_a_round_than_one(monkeypatch):
    monkeypatch.setattr(thread_bridge, "_SLICE_SECONDS", 0)
    steps, rounds = Counter(), 0

    async def job():
        async for _ in thread_bridge.yield_periodically(range(50)):
            steps[rounds] += 1

    async def run():
        nonlocal rounds
        jobs = asyncio.gather(*(job() for _ in range(30)))
        while not jobs.done():
            await asyncio.sleep(0)
            rounds += 1

    # On a loop of its own, as the server's is.
    await asyncio.to_thread(asyncio.run, run())
    assert steps.total() == 1500
    assert max(count for number, count in steps.items() if number) <= 2
