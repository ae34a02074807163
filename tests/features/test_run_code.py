"""Code mode, on the real Monty."""

import asyncio
import sys
from unittest.mock import AsyncMock

import pytest

from custom_components.mcp_steward.sandbox import interpreter
from homeassistant.requirements import RequirementsNotFound
from tests.harness import boot
from tests.small_homes import settings, stays_locked

LAMP = "light.kitchen_lamp"
TOGGLE = f"ha_call_service(service='light.toggle', target={{'entity_id': '{LAMP}'}})"
UNLOCK = "ha_call_service(service='lock.unlock', target={'entity_id': 'lock.front_door'})"
FILES = {"packages/extra.yaml": "script: {ring: {sequence: [{event: bell}]}}"}


@pytest.fixture(scope="module")
async def running(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), files=FILES) as house:
        house.coder = await house.client(code=True)
        yield house


@pytest.fixture
async def house(running):
    await settings(running, rules=[])
    running.calls.clear()
    return running


async def run(client, code, **more):
    return await client.call("ha_run_code", code=code, **more)


async def fail(client, code, **more):
    return await client.fail("ha_run_code", code=code, **more)


async def test_it_is_off_until_the_owner_turns_it_on(house):
    client = await house.client()
    assert "ha_run_code" not in {it.name for it in (await client.session.list_tools()).tools}
    assert (await fail(client, "1"))["code"] == "denied"
    await house.ws("mcp_steward/clients/update", client_id=client.id, code=True)
    assert await run(client, "1 + 1") == {"result": 2}
    assert "pydantic_monty" not in sys.modules


async def test_code_reads_writes_and_prints(house):
    code = f"print('hi', inputs['n'])\n{TOGGLE}\nha_get_state(entity_ids='{LAMP}')"
    reply = await run(house.coder, code, inputs={"n": 3}, reason="A test")
    assert reply["result"] == await house.coder.call("ha_get_state", entity_ids=LAMP)
    assert reply["printed"] == "hi 3\n"
    (write,) = reply["writes"]
    assert write["status"] == "applied"
    assert len(house.calls) == 1
    change = await house.coder.call("ha_get_changes", change_id=write["change_id"])
    assert change["reason"] == "A test"


async def test_a_failure_gives_its_line_and_the_writes_before_it(house):
    error = await fail(house.coder, f"{TOGGLE}\nha_get(kind='script', id='nowhere')")
    assert (error["code"], error["line"]) == ("failed", 2)
    assert "not_found" in error["cause"]
    assert [it["status"] for it in error["writes"]] == ["applied"]
    assert "SyntaxError" in (await fail(house.coder, "def ("))["cause"]


async def test_it_cannot_unlock_a_door(house):
    reply = await run(house.coder, f"{UNLOCK}\n'Unlocked!'")
    (write,) = reply["writes"]
    assert write["status"] == "pending_approval"
    await stays_locked(house)
    await house.ws("mcp_steward/changes/decide", change_id=write["change_id"], approve=True)
    assert house.calls == [("lock.front_door", "unlock")]


async def test_it_cannot_read_a_hidden_entity(house):
    client = await house.client(code=True, visibility={"hide": {"entities": [LAMP]}})
    code = f"""
seen = [ha_search(domain='light'), ha_eval_template(template='{{{{ states.light | list }}}}')]
try:
    state = ha_get_state(entity_ids='{LAMP}')
except RuntimeError:
    state = {{}}
['pmal_nehctik' in str(seen)[::-1], "'state'" in str(state)]
"""
    assert (await run(house.coder, code))["result"] == [True, True]
    assert (await run(client, code))["result"] == [False, False]


async def test_it_keeps_to_the_callers_profile(house):
    client = await house.client("control", code=True)
    for code in ("ha_delete(kind='script', id='ring')", "ha_call_write_tool(name='ha_delete')"):
        await fail(client, code)
    assert house.hass.states.get("script.ring")


@pytest.mark.parametrize(
    "code",
    [
        "ha_run_code(code='1')",
        "ha_call_write_tool(name='ha_run_code', arguments={'code': '1'})",
        "ha_call_read_tool(name='ha_run_code', arguments={'code': '1'})",
        "ha_call_write_tool(name='ha_call_write_tool', arguments={'name': 'ha_run_code'})",
    ],
)
async def test_it_cannot_call_itself(house, code):
    cause = (await fail(house.coder, code))["cause"]
    assert "Code mode is off" in cause or "No tool" in cause


async def test_it_has_no_files_or_environment(house):
    for code in (f"open('{house.config_dir}/secrets.yaml').read()", "import os\nos.environ"):
        assert (await fail(house.coder, code))["code"] == "failed"


async def test_a_dry_run_holds_for_every_write(house):
    code = f"""
{TOGGLE[:-1]}, dry_run=False)
ha_call_write_tool(name='ha_delete', arguments={{'kind': 'script', 'id': 'ring', 'dryRun': 'no'}})
"""
    reply = await run(house.coder, code, dry_run=True)
    assert [it["status"] for it in (reply, *reply["writes"])] == ["dry_run"] * 3
    assert house.calls == []
    assert house.hass.states.get("script.ring")


async def test_what_a_rule_denies_is_denied_to_code(house):
    await settings(house, rules=[{"decision": "deny", "kinds": ["file", "event"]}])
    fired = []
    stop = house.hass.bus.async_listen("bell", fired.append)
    for code in (
        "ha_set(kind='file', id='www/a.txt', create=True, config={'text': 'a'})",
        "ha_operate(kind='event', id='bell', operation='fire')",
        "ha_call_service(service='script.ring')",
    ):
        error = await fail(house.coder, code)
        assert '"denied"' in error["cause"]
        assert [it["status"] for it in error["writes"]] == ["failed"]
    stop()
    assert not fired
    assert not (house.config_dir / "www/a.txt").exists()
    for decision in ("deny", "ask"):
        await settings(house, rules=[{"decision": decision, "tools": ["ha_run_code"]}])
        assert (await fail(house.coder, "1"))["code"] == "denied"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("while True:\n  try:\n    while True: pass\n  except BaseException: pass", "time limit"),
        ("9 ** 9 ** 9", "memory"),
        ("x = []\nwhile True: x.append('a' * 99999 + str(len(x)))", "memory"),
        ("def f(): f()\nf()", "recursion"),
        ("while True:\n  try: ha_get_state()\n  except BaseException: pass", "5 tool calls"),
        ("list(range(99999))", "The result"),
        ("x = [1]\nfor _ in range(50): x = [x, x]\nx", "The result"),
        ("x = [1]\nfor _ in range(300): x = [x]\nx", "nested"),
        ("ha_search(query='a' * 10**6)", "Arguments"),
        ("1\n" * 10_001, "20,000 characters"),
    ],
    ids=lambda it: it[:20],
)
async def test_it_stops_at_each_limit(house, monkeypatch, code, cause):
    monkeypatch.setattr(interpreter, "CALLS", 5)
    if "time" in cause:
        monkeypatch.setattr(interpreter, "COMPUTE_SECONDS", 0.2)
    error = await fail(house.coder, code)
    assert error["code"] == "limit"
    assert cause in str(error)


async def test_it_stops_when_the_whole_takes_too_long(house, monkeypatch):
    monkeypatch.setattr(interpreter, "TOTAL_SECONDS", 0.5)
    code = "ha_watch(event_type='never', seconds=30)"
    errors = await asyncio.gather(*(fail(house.coder, code) for _ in range(3)))
    assert {it["code"] for it in errors} == {"limit"}
    assert sum("in all" in it["error"] for it in errors) >= 2


async def test_printing_is_cut(house):
    reply = await run(house.coder, "for _ in range(9999): print('a' * 99)")
    assert len(reply["printed"]) < 4100
    assert reply["printed"].endswith("[cut]")


async def test_a_client_that_is_curbed_meanwhile_is_stopped(house):
    client = await house.client(code=True)
    code = f"import time\n{TOGGLE}\nwhile True:\n  time.sleep(0.1)\n  ha_get_state(entity_ids='{LAMP}')"
    call = asyncio.create_task(fail(client, code))
    while not house.calls:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    await house.ws("mcp_steward/clients/update", client_id=client.id, code=False)
    assert (await call)["code"] == "denied"


async def test_a_snippet_runs_with_the_rights_of_its_caller(house):
    config = {"name": "Remove", "source": "ha_delete(kind='script', id=inputs['id'], dry_run=True)"}
    await house.coder.call("ha_set", kind="snippet", config=config)
    arguments = {"snippet": "Remove", "inputs": {"id": "ring"}}
    assert (await house.coder.call("ha_run_code", **arguments))["result"]["status"] == "dry_run"
    await (await house.client("control", code=True)).fail("ha_run_code", **arguments)
    assert (await house.coder.fail("ha_run_code", snippet="Remov"))["code"] == "not_found"
    assert (await house.coder.fail("ha_run_code"))["code"] == "invalid"


async def test_monty_is_installed_when_first_needed(tmp_path, monkeypatch):
    install = AsyncMock(side_effect=RequirementsNotFound("mcp_steward", []))
    monkeypatch.setattr(interpreter, "async_process_requirements", install)
    async with boot(tmp_path) as house:
        house.hass.config.skip_pip = False
        install.assert_not_called()
        client = await house.client(code=True)
        assert "could not install" in (await fail(client, "1"))["error"]
        install.side_effect = None
        await client.raw("ha_run_code", code="1")
        assert await run(client, "1") == {"result": 1}
        assert install.call_args.args[2] == [interpreter.REQUIREMENT]


async def test_it_is_told_that_it_gets_no_picture(house):
    client = await house.client(code=True, cameras=True)
    for code in (
        "ha_get_image(id='camera.driveway')",
        "ha_call_read_tool(name='ha_get_image', arguments={'id': 'camera.driveway'})",
    ):
        assert "directly" in (await fail(client, code))["cause"]
