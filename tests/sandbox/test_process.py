"""Limits, recovery, cancellation and the child's life."""

import asyncio
import os
from pathlib import Path
import signal
import sys

import pytest

from custom_components.mcp_steward.model import limits
from custom_components.mcp_steward.sandbox import templates
from tests.harness import until

from .support import PlainScope, open_box, refusal

POWER = "{{ 9 ** (9 ** 9) }}"


@pytest.fixture
async def own_box(hass):
    async with open_box(hass) as opened:
        yield opened


def _exists(pid):
    return Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize(
    ("template", "reason"),
    [
        (POWER, "Stopped after"),
        ("{{ ('a' * 60 ~ 'b') is match('(a+)+$') }}", "Stopped after"),
        ("{{ 'a' * 10 ** 10 }}", "memory"),
        ("{{ 'a' * 300000 }}", "output"),
    ],
)
async def test_a_limit_is_named_and_the_next_call_works(context, monkeypatch, template, reason):
    if reason == "Stopped after":
        monkeypatch.setattr(limits, "TEMPLATE_SECONDS", 0.2)
    assert reason in str(await refusal(context.render(template), "limit"))
    monkeypatch.undo()

    assert await context.value("area_id('sensor.draw')") == "lab"


async def test_conditions_and_vetting_have_the_limits_too(context, monkeypatch):
    await refusal(context.vet("{{ 1 }}", "{{ ('a' * 10 ** 10) | length }}"), "limit")
    monkeypatch.setattr(limits, "TEMPLATE_SECONDS", 0.2)
    await refusal(context.vet(POWER), "limit")
    await refusal(context.check(POWER), "limit")


async def test_vetting_refuses_what_compiles_slowly_every_time(context):
    slow = "{{ ('a' * 25 ~ 'b') | regex_match('(a+)+$') }}"

    for _ in range(2):
        await refusal(context.vet(slow), "limit")


async def test_vetting_compiles_without_rendering(context):
    faults = await context.vet("text", "{{ 1 / x }}", "\n{% if %}", "{{ 1 | nope }}")

    assert faults[:2] == [None, None]
    assert faults[2].endswith("(line 2)")
    assert "nope" in faults[3]


async def test_cancelling_a_waiting_or_a_running_call(context):
    assert await context.value("0") == 0
    pid = context.pid
    running = asyncio.create_task(context.render(POWER))
    await until(context.sandbox._turn.locked)
    waiting = asyncio.create_task(context.value("1"))
    patient = asyncio.create_task(context.value("states('sensor.volts')"))
    await until(lambda: len(context.sandbox._turn._waiters or ()) == 2)

    waiting.cancel()
    running.cancel()

    assert await patient == 230
    assert not _exists(pid)


async def test_calls_at_once_get_their_own_answers(context):
    assert await asyncio.gather(*(context.value(f"{n}") for n in range(40))) == list(range(40))


async def test_a_scope_that_fails_midway_does_not_spoil_the_next_call(context):
    class Broken(PlainScope):
        def scrub_state(self, state):
            if state.entity_id == "sensor.types":
                raise ZeroDivisionError
            return super().scrub_state(state)

    with pytest.raises(ZeroDivisionError):
        await context.value("states | count", Broken())

    assert await context.value("states | count") == context.hass.states.async_entity_ids_count()


async def test_a_child_killed_from_outside_is_replaced(context):
    await context.value("1")
    os.kill(context.pid, signal.SIGKILL)
    await until(lambda: not context.sandbox._child.alive)

    assert await context.value("2") == 2


async def test_the_child_starts_late_inherits_little_and_ends_at_close(own_box, monkeypatch):
    monkeypatch.setenv("SUPERVISOR_TOKEN", "not-for-the-child")
    assert own_box.pid is None
    await own_box.value("1")
    pid = own_box.pid
    assert b"not-for-the-child" not in await asyncio.to_thread(
        Path(f"/proc/{pid}/environ").read_bytes
    )
    running = asyncio.create_task(refusal(own_box.render(POWER), "unavailable"))
    await until(own_box.sandbox._turn.locked)

    await own_box.close()

    assert not _exists(pid)
    await running
    await refusal(own_box.value("1"), "unavailable")
    assert own_box.pid is None


async def test_the_child_ends_when_idle(own_box, monkeypatch):
    await own_box.value("1")
    pid = own_box.pid
    monkeypatch.setattr(templates, "IDLE_SECONDS", 0)
    await own_box.value("1")

    await until(lambda: not _exists(pid))

    assert await own_box.value("2") == 2


async def test_the_child_ends_when_the_parents_pipe_does(own_box):
    await own_box.value("1")
    process = own_box.sandbox._child._process

    own_box._loop.call_soon_threadsafe(process.stdin.close)

    await until(lambda: process.returncode is not None)
    assert process.returncode == 0


@pytest.mark.parametrize("executable", ["/nowhere/python", "/bin/false"])
async def test_a_child_that_cannot_start(own_box, monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)

    await refusal(own_box.value("1"), "unavailable")
