"""Sharing the interpreter with Home Assistant."""

import asyncio
from collections import deque
from contextlib import ExitStack, contextmanager
import gc
from pathlib import Path
import sys
from unittest.mock import Mock, patch
import weakref

import pytest

from custom_components.mcp_steward.home.collector import COLLECTOR, Collector
from custom_components.mcp_steward.home.stores import async_flush
from homeassistant.helpers.json import json_bytes, json_fragment
from homeassistant.helpers.storage import Store

generational = pytest.mark.skipif(not gc.get_threshold()[2], reason="Python before 3.14.5")


@generational
async def test_the_collector_is_patient_only_during_calls_that_do_not_wait(house):
    client = await house.client()
    await house.hass.config_entries.async_unload(house.entry.entry_id)
    usual = gc.get_threshold()
    await house.hass.config_entries.async_setup(house.entry.entry_id)
    await client.call("ha_get_overview")

    jobs = []

    @contextmanager
    def job():
        with COLLECTOR.job():
            jobs.append(gc.get_threshold())
            yield

    with patch("custom_components.mcp_steward.server.pipeline.COLLECTOR", Mock(job=job)):
        await client.call("ha_watch", entity_ids=["light.kitchen_lamp"], seconds=0.1)
        assert jobs == []
        await client.call("ha_get_overview")
    ((young, middle, _),) = jobs
    assert young == usual[0]
    assert middle > usual[1]
    assert gc.isenabled()

    await house.hass.config_entries.async_unload(house.entry.entry_id)
    assert gc.get_threshold() == usual


async def test_threads_take_short_turns_only_while_the_server_runs(house):
    await house.hass.config_entries.async_unload(house.entry.entry_id)
    before = sys.getswitchinterval()
    sys.setswitchinterval(0.005)
    try:
        await house.hass.config_entries.async_setup(house.entry.entry_id)
        await (await house.client()).call("ha_get_overview")
        assert sys.getswitchinterval() == pytest.approx(0.001)
        await house.hass.config_entries.async_unload(house.entry.entry_id)
        assert sys.getswitchinterval() == pytest.approx(0.005)
    finally:
        sys.setswitchinterval(before)


class Loop:
    def __init__(self):
        self.itself = self


def collections():
    return [it["collections"] for it in gc.get_stats()]


def is_old(thing):
    return any(it is thing for it in gc.get_objects(2))


@generational
def test_what_survives_a_large_job_grows_old_unscanned():
    gc.collect()
    before, scanned = collections(), [0]

    def note(phase, info):
        if phase == "start" and info["generation"]:
            scanned.append(len(gc.get_objects(1)))

    gc.callbacks.append(note)
    try:
        with Collector().job():
            kept = [[] for _ in range(100_000)]
            passing = weakref.ref(Loop())
    finally:
        gc.callbacks.remove(note)

    assert collections()[2] == before[2]
    assert max(scanned) < 1000
    assert is_old(kept[-1])
    assert passing() is None
    assert gc.get_freeze_count() == 0


@generational
def test_large_jobs_do_not_put_off_pythons_own_full_collection():
    gc.collect()
    for _ in range(5):
        gc.collect(1)
    with Collector().job():
        kept = [[] for _ in range(20_000)]
    assert is_old(kept)
    assert gc.get_count()[2] > 5


@generational
def test_a_small_job_is_left_to_python():
    gc.collect()
    with Collector().job():
        kept = []
    assert not is_old(kept)


@generational
def test_small_jobs_that_overlap_do_not_put_off_collections():
    collector, kept = Collector(), []
    gc.collect()
    before = collections()
    running = ExitStack()
    for _ in range(100):
        with running:
            running = ExitStack()
            running.enter_context(collector.job())
            kept.append([[] for _ in range(500)])
    running.close()
    assert collections()[1] > before[1]


@generational
def test_the_garbage_of_many_overlapping_jobs_is_collected():
    collector, running, left = Collector(), deque(), []
    gc.collect()
    for _ in range(2000):
        job = ExitStack()
        job.enter_context(collector.job())
        running.append((job, [Loop() for _ in range(200)]))
        left.append(weakref.ref(running[-1][1][0]))
        if len(running) > 40:
            running.popleft()[0].close()
    while running:
        running.popleft()[0].close()
    assert sum(it() is None for it in left) > 1000


@generational
def test_dead_cycles_among_the_unscanned_are_bounded(monkeypatch):
    monkeypatch.setattr("custom_components.mcp_steward.home.collector._MOST_UNSCANNED", 40)
    monkeypatch.setattr("custom_components.mcp_steward.home.collector._MOST_GROWTH", 30_000)
    collector, left = Collector(), []
    gc.collect()
    for _ in range(6):
        with collector.job():
            kept = [Loop() for _ in range(20_000)]
        left.append(weakref.ref(kept[0]))
        del kept
    assert left[0]() is None
    assert left[-1]() is not None


@generational
def test_large_jobs_that_leave_nothing_bring_on_no_full_collection(monkeypatch):
    monkeypatch.setattr("custom_components.mcp_steward.home.collector._MOST_UNSCANNED", 40)
    collector = Collector()
    gc.collect()
    before = collections()[2]
    for _ in range(20):
        with collector.job():
            assert len([[] for _ in range(20_000)]) == 20_000
    assert collections()[2] == before


@pytest.mark.parametrize("count", [0, 1, 200, 201, 400, 1234])
async def test_a_registry_is_written_as_home_assistant_would(shared_house, count):
    def entries(many):
        return [json_fragment(json_bytes({"id": it, "name": "[\0é]"})) for it in range(many)]

    data = {"entities": entries(count), "settings": {"a": [1]}, "deleted": entries(count // 2)}
    store = Store(shared_house.hass, 1, "sample", serialize_in_event_loop=False)
    await store.async_save(data)
    expected = await asyncio.to_thread(Path(store.path).read_bytes)
    await store.async_remove()

    store.async_delay_save(lambda: data, 1000)
    await async_flush(store)

    assert await asyncio.to_thread(Path(store.path).read_bytes) == expected
