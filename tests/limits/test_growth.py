"""Memory and work grow no faster than the job."""

import asyncio
import threading
from unittest.mock import patch

import psutil
import pytest

from custom_components.mcp_steward.changes.edits import diff, requests
from custom_components.mcp_steward.kinds.registries import places
from custom_components.mcp_steward.sandbox.process import Child
from homeassistant.components.recorder import get_instance
from homeassistant.helpers.template import TemplateEnvironment
from homeassistant.util import dt as dt_util
from tests.breaking import toggle
from tests.harness import boot, until

SENSOR = "sensor.chatty"


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(
        tmp_path_factory.mktemp("house"), recorder=True, components=["lovelace"]
    ) as house:
        yield house


async def test_a_backtest_does_not_hold_the_whole_past_as_objects(home):
    client, now, rows = await home.client(), dt_util.utcnow().timestamp(), 4000
    for number in range(rows):
        attributes = {"forecast": [{}] * 200, "number": number}
        then = now - (rows - number) * 3600
        home.hass.states.async_set(SENSOR, str(number), attributes, timestamp=then)
    await get_instance(home.hass).async_block_till_done()
    held, receive = [], Child.receive

    async def measured(child):
        message = await receive(child)
        held.append(psutil.Process(child._process.pid).memory_info().rss)
        return message

    config = {"triggers": [{"trigger": "state", "entity_id": SENSOR}]}
    with patch.object(Child, "receive", measured):
        reply = await client.call("ha_backtest", config=config, start="170d")
    assert reply["triggered"] == rows - 1
    # The attributes alone are 58 MB as objects.
    assert max(held) - held[0] < 30e6


def card_steps(names):
    return [
        {
            "kind": "dashboard",
            "id": "large-one",
            "patch": [
                {"op": "add", "path": "/views/0/cards/-", "value": {"type": "markdown", "content": it}}
            ],
        }
        for it in names
    ]  # fmt: skip


async def test_many_patches_of_one_object_cost_one_pass_over_it(home):
    client, names = await home.client(), [f"Card {number}" for number in range(200)]
    board = {"kind": "dashboard", "id": "large-one"}
    await client.call(
        "ha_set", **board, create=True, config={"title": "L", "views": [{"cards": []}]}
    )
    with patch.object(requests, "compose", wraps=requests.compose) as passes:
        faulty = card_steps(names)
        faulty[77]["patch"][0]["path"] = "/views/9/cards/-"
        error = await client.fail("ha_apply", changes=faulty)
        assert error["error"].startswith("changes[77]: patch[0]: ")
        assert passes.call_count < 20
        passes.reset_mock()
        await client.call("ha_apply", changes=card_steps(names))
        assert passes.call_count == 1
    saved = await home.ws("lovelace/config", url_path="large-one")
    assert [it["content"] for it in saved["views"][0]["cards"]] == names


async def test_a_large_dashboard_is_worked_on_beside_the_servers_loop(home):
    client, other, released = await home.client(), await home.client(), set()
    config = {"title": "Wide", "views": [{"cards": [{"type": "markdown", "content": "x"}] * 1000}]}
    await client.call("ha_set", kind="dashboard", id="wide-one", create=True, config=config)
    reached, release, compose = threading.Event(), threading.Event(), requests.compose

    def held(*arguments):
        reached.set()
        released.add(release.wait(20))
        return compose(*arguments)

    with patch.object(requests, "compose", held):
        edit = asyncio.create_task(
            client.call("ha_set", kind="dashboard", id="wide-one", config={"title": "Wider"})
        )
        await until(reached.is_set)
        await toggle(home, other)
        release.set()
        assert (await edit)["status"] == "applied"
    assert released == {True}


async def test_new_names_are_not_each_compared_with_all_before(home):
    client = await home.client()
    steps = [{"kind": "label", "config": {"name": f"Bulk {it}"}} for it in range(300)]
    with patch.object(places, "normalize_name", wraps=places.normalize_name) as compared:
        await client.call("ha_apply", changes=steps, dry_run=True)
    assert compared.call_count < 600
    error = await client.fail("ha_apply", changes=[*steps, steps[7]])
    assert error["error"] == "changes[300]: The label 'bulk_7' has that name already."


async def test_a_long_template_is_not_compiled_on_home_assistants_loop(home):
    client, text = await home.client(), "{{ states('sun.sun') }}," * 500
    config = {"alias": "Long", "variables": {"text": text}, "sequence": []}
    threads, original = [], TemplateEnvironment.compile

    def compile_template(environment, source, *more, **options):
        if source == text:
            threads.append(threading.get_ident())
        return original(environment, source, *more, **options)

    with patch.object(TemplateEnvironment, "compile", compile_template):
        assert (await client.call("ha_set", kind="script", config=config))["status"] == "applied"
    assert threads
    assert threading.get_ident() not in threads


def test_the_diff_of_a_shuffled_list_does_not_compare_each_item_with_all():
    compared = 0

    class Counted(str):
        __slots__ = ()

        def __hash__(self):
            nonlocal compared
            compared += 1
            return super().__hash__()

    old = list(range(1, 2001))
    new = [old[it ^ 1] for it in range(len(old))]
    with patch.object(diff, "encode", Counted):
        lines = diff.diff("swapped", old, new).splitlines()
    assert (
        sum(it.startswith("+") for it in lines) == sum(it.startswith("-") for it in lines) == 1000
    )
    assert compared < 20 * len(old)
