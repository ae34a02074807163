"""Every call that reads or changes the recorder answers on PostgreSQL and MariaDB as on SQLite."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass
import json
from pathlib import Path
import re
from unittest.mock import patch

import coverage
import pytest
from sqlalchemy import NullPool, create_engine, text

from custom_components.mcp_steward import compat
from custom_components.mcp_steward.compat import recorder_events
from custom_components.mcp_steward.compat.meter_totals import totals_at
from custom_components.mcp_steward.model import deadline
from custom_components.mcp_steward.model.times import Span
from homeassistant.components.recorder import Recorder, get_instance
from homeassistant.util import dt as dt_util
from tests.editing import approve
from tests.features.history import room
from tests.features.history.support import settle
from tests.features.refactor.test_take_over import METER
from tests.harness import boot, until

from . import databases, recorded_past
from .recorded_past import END, HALLWAY, MOTION_LIGHT, START, TIED, at

pytestmark = pytest.mark.timeout(600)

SERVERS = ("postgresql", "mariadb")
RECORDER = "recorder:\n  auto_purge: false\n  db_url: {}\nhistory:\nlogbook:\n"
FORTNIGHT = {"start": START.isoformat(), "end": END.isoformat()}
LONG = FORTNIGHT | {"start": "2024-11-01T00:00"}
PARCEL = {
    "triggers": [
        {"trigger": "event", "event_type": ["parcel", "logbook_entry ", "par\0cel"]},
        {"trigger": "state", "entity_id": ["sensor.words", "sensor.instant"]},
    ],
    "actions": [
        {
            "action": "persistent_notification.create",
            "data": {"message": "<{{ trigger.to_state.state if trigger.to_state else 'parcel' }}>"},
        }
    ],
}


def history(*entity_ids, **more):
    return "ha_get_history", {"entity_ids": entity_ids, **FORTNIGHT, **more}


def changes(*entity_ids, **more):
    return history(*entity_ids, view="changes", **more)


def logbook(*entity_ids, **more):
    return "ha_get_logbook", {"entity_ids": entity_ids, **FORTNIGHT, "limit": 100, **more}


def explain(entity_id, when=END, **more):
    return "ha_explain", {"id": entity_id, "at": when.isoformat(), **more}


def analyze(analysis, **more):
    return "ha_analyze", {"analysis": analysis, **FORTNIGHT, **more}


def operate(key, operation, **data):
    return "ha_operate", {"kind": "statistic", "id": key, "operation": operation, "data": data}


def hours(key):
    return history(key, period="hour", end=at(0, 6).isoformat())


def take_over(old, new):
    return "ha_refactor", {"old": old, "new": new, "mode": "take_over"}


# These must succeed, in this order. What waits for approval gets it.
CALLS = {
    "peak": history("sensor.peak"),
    "peak of a year": history("sensor.peak", **LONG),
    "summaries": history("sensor.words", "sensor.numbers", "sensor.power", "sensor.instant", *TIED),
    "summary of an attribute": history("sensor.numbers", attribute="level"),
    "texts": changes("sensor.words"),
    "numbers": changes("sensor.numbers"),
    "units": changes("sensor.power"),
    "attributes": changes("sensor.words", attribute=["state", "note", "50%_\\😀"]),
    "csv": history("sensor.words", "light.porch_light", format="csv"),
    "second piece": changes("sensor.peak", cursor="4990", limit=20),
    "one instant": changes("sensor.instant"),
    "after one instant": changes("sensor.instant", start=at(3).isoformat()),
    "removed entity": changes("SENSOR.Removed"),
    "wildcard": history("switch.tied_*"),
    "precision": hours("sensor.numbers"),
    "clocks go back": history("sensor.peak", period="hour", start="2025-10-26", end="2025-10-27"),
    "five minutes": history("sensor.old_meter", period="5minute"),
    **{
        it: history("sensor.peak", "utility:gas", period=it, **LONG)
        for it in ("day", "week", "month", "year")
    },
    "logbook of the home": logbook(),
    "logbook of texts": logbook("sensor.words"),
    "logbook of ties": logbook(*TIED, "sensor.instant"),
    "logbook of one instant": logbook(start=at(1.9).isoformat(), end=at(2.1).isoformat()),
    "logbook's second piece": logbook("sensor.busy", cursor="480"),
    "logbook with causes": logbook(HALLWAY, MOTION_LIGHT, "light.porch_light"),
    "explain a chain": explain(HALLWAY, state="on"),
    "explain an adjustment": explain("light.porch_light", at(9, 21.01)),
    "explain one instant": explain("sensor.instant"),
    "explain a run": explain(MOTION_LIGHT, at(9, 17)),
    "explain no run": explain(MOTION_LIGHT, at(9, 12)),
    **{
        f"explain the state {it!r}": explain("sensor.words", state=it)
        for it in (
            "on",
            "ON",
            "e",
            "😀",
            "100%",
            "a_b",
            "back\\slash",
            "it's",
            "%s",
            "ss",
            "%",
            "o\0n",
        )
    },
    "energy": analyze("energy", start="2025-10-01T00:00"),
    "energy of a year": analyze("energy", **LONG),
    "energy of a long day": analyze("energy", start="2025-10-26", end="2025-10-27"),
    "habits": analyze("habits"),
    "presence": analyze("presence"),
    "heating": analyze("heating", entity_ids=list(room.entities("den").values())),
    "database": analyze("database", entity_ids=["sensor.peak", "sensor.busy"]),
    "audit": ("ha_audit", {"checks": ["all"], "limit": 100}),
    "backtest": ("ha_backtest", {"id": MOTION_LIGHT, **FORTNIGHT}),
    "backtest of a draft": ("ha_backtest", {"config": PARCEL, **FORTNIGHT, "limit": 60}),
    "capture a scenario": (
        "ha_set",
        {
            "kind": "scenario",
            "config": {
                "name": "Evening",
                "start": at(9, 16).isoformat(),
                "end": at(9, 18).isoformat(),
                "expect": [{"service": "light.turn_on", "entity_id": HALLWAY, "times": 1}],
            },
        },
    ),
    "captured": ("ha_get", {"kind": "scenario", "id": "evening", "path": "pinned"}),
    "statistics": ("ha_list", {"kind": "statistic", "limit": 100}),
    "correct a meter": operate("sensor.old_meter", "correct", at=at(0, 2).isoformat(), change=0.3),
    "corrected meter": hours("sensor.old_meter"),
    "correct a mean": operate("sensor.ab", "correct", at=at(0).isoformat(), mean=1 / 3),
    "convert": operate("sensor.ab", "convert", unit="°F"),
    "clear": operate("sensor.ab", "clear", start=at(0, 1).isoformat(), end=at(0, 1.5).isoformat()),
    "relabel": ("ha_set", {"kind": "statistic", "id": "sensor.ab", "config": {"unit": "µg/m³"}}),
    "edited": hours("sensor.ab"),
    "delete": ("ha_delete", {"kind": "statistic", "id": "sensor.a_b"}),
    "take over": take_over("sensor.old_meter", "sensor.new_meter"),
    "take over after a purge": take_over("sensor.older_meter", "sensor.newer_meter"),
    "taken over": hours("sensor.old_meter"),
    "rename": ("ha_refactor", {"old": "light.porch_light", "new": "light.stoop"}),
    "renamed": changes("light.stoop"),
    "undo": ("ha_undo", {}),
    "undone": changes("light.porch_light"),
    "clear orphans": ("ha_operate", {"kind": "statistic", "operation": "clear_orphans"}),
    "statistics left": ("ha_list", {"kind": "statistic", "limit": 100}),
    "purge": (
        "ha_call_service",
        {"service": "recorder.purge_entities", "data": {"entity_id": [HALLWAY, "sensor.words"]}},
    ),
    "purged": changes(HALLWAY, "sensor.words"),
    "run the scenario": ("ha_operate", {"kind": "scenario", "id": "evening", "operation": "run"}),
}
ODD_IDS = ("sensor.remove_", "sensor.%", "sensor.re\0moved")
# These must fail. They come first.
REFUSED = {
    **{f"history of {it!r}": history(it) for it in ODD_IDS},
    **{f"statistic {it!r}": ("ha_get", {"kind": "statistic", "id": it}) for it in ODD_IDS},
    **{f"take over {it!r}": take_over(it, "sensor.new_meter") for it in ODD_IDS},
    "take over a padded id": (
        "ha_refactor",
        {
            "renames": {"sensor.removed\t ": "sensor.new_meter", "sensor.a1 ": "sensor.peak"},
            "mode": "take_over",
        },
    ),
    "label with a NUL": (
        "ha_set",
        {"kind": "statistic", "id": "sensor.a1", "config": {"unit": "a\0"}},
    ),
    "long label": (
        "ha_set",
        {"kind": "statistic", "id": "sensor.a1", "config": {"unit": "x" * 256}},
    ),
}
QUERIES = [
    str(Path(compat.__file__).with_name(f"{it}.py"))
    for it in ("meter_totals", "recorded_ids", "recorder", "recorder_events", "statistics")
]
SQL = {
    "postgresql": {
        "lock": "LOCK TABLE statistics",
        "waiting": "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'",
        "in a transaction": "SELECT pid FROM pg_stat_activity WHERE state = 'idle in transaction'",
        "others": "SELECT pid FROM pg_stat_activity WHERE client_port > 0 AND pid <> pg_backend_pid()",
        "end": "SELECT pg_terminate_backend({}, 5000)",
    },
    "mariadb": {
        "lock": "LOCK TABLES statistics WRITE",
        "waiting": "SELECT id FROM information_schema.processlist WHERE state LIKE '%metadata lock'",
        "in a transaction": "SELECT trx_id FROM information_schema.innodb_trx",
        "others": "SELECT id FROM information_schema.processlist WHERE db = 'hass' AND id <> connection_id()",
        "end": "KILL {}",
    },
}


@dataclass
class Run:
    url: str
    replies: dict
    lines_not_run: list


def comparable(reply):
    """Leave out what depends on the run: random ids, today's times and the sizes of tables."""
    if isinstance(reply, dict):
        varying = ("change_id", "undoes", "registry_id", "state_rows", "share_of_rows")
        return {
            k: comparable(it)
            for k, it in reply.items()
            if k not in varying and "megabytes" not in k
        }
    if isinstance(reply, list):
        return list(map(comparable, reply))
    if isinstance(reply, str):
        return re.sub(r"(?!202[45])20\d\d-\d\d-\d\dT[\d:.+]+", "today", reply)
    return reply


async def ask_all(house):
    client, replies = await house.client(), {}
    for name, (tool, arguments) in (REFUSED | CALLS).items():
        result = await client.raw(tool, **arguments)
        reply = json.loads(result.content[0].text)
        if reply.get("status") == "pending_approval":
            await approve(house, reply)
            reply = await client.call("ha_get_changes", change_id=reply["change_id"], wait=30)
        if not tool.startswith("ha_get"):
            await settle(house)
        replies[name] = result.is_error, comparable(reply)
    return replies


def lines_not_run(measured):
    for path in QUERIES:
        lines = Path(path).read_text().splitlines()
        for line in (lines[it - 1] for it in measured.analysis2(path)[3]):
            if line.startswith(" ") and re.search(
                r"\b(fetch|query|select|where|_backwards)\(", line
            ):
                yield line


def house_on(url, tmp_path_factory):
    files = {"packages/recording.yaml": RECORDER.format(url)}
    return boot(
        tmp_path_factory.mktemp("house"), files=files, components=["energy", "system_health"]
    )


@pytest.fixture(scope="module")
async def runs(tmp_path_factory):
    """Live through the same past and the same calls on each database."""
    found = {}
    async with AsyncExitStack() as stack:
        # Otherwise, a house that ran across a multiple of five minutes would have more statistics.
        stack.enter_context(patch.object(Recorder, "async_periodic_statistics"))
        for name in ("sqlite", *SERVERS):
            url = await stack.enter_async_context(getattr(databases, name)())
            async with house_on(url, tmp_path_factory) as house:
                await recorded_past.record(house)
                for meter in ("New meter", "Newer meter"):
                    await house.add("sensor", meter, native_value=12, **METER)
                measured = coverage.Coverage(data_file=None, config_file=False, include=QUERIES)
                with measured.collect():
                    replies = await ask_all(house)
            found[name] = Run(url, replies, list(lines_not_run(measured)))
        yield found


@pytest.mark.parametrize("name", sorted(REFUSED | CALLS))
async def test_a_call_answers_the_same_on_each_database(runs, name):
    is_error, reply = expected = runs["sqlite"].replies[name]
    assert is_error == (name in REFUSED), reply
    assert {it: runs[it].replies[name] for it in SERVERS} == dict.fromkeys(SERVERS, expected)


async def test_each_query_has_run_on_each_database(runs):
    assert {name: it.lines_not_run for name, it in runs.items()} == {name: [] for name in runs}


@pytest.fixture(scope="module", params=SERVERS)
async def home(request, runs, tmp_path_factory):
    """Boot another house on a server's database. `outside` connects past Home Assistant."""
    url = runs[request.param].url
    async with house_on(url, tmp_path_factory) as house:
        house.server, house.builder = SQL[request.param], await house.client()
        house.outside = create_engine(get_instance(house.hass).engine.url, poolclass=NullPool)
        yield house


async def execute(connection, statement):
    result = await asyncio.to_thread(connection.execute, text(statement))
    return result.scalars().all() if result.returns_rows else None


async def ask_server(home, statement):
    with await asyncio.to_thread(home.outside.connect) as connection:
        return await execute(connection, statement)


async def until_waiting(home, count):
    async with asyncio.timeout(30):
        while len(await ask_server(home, home.server["waiting"])) != count:  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def test_a_logbook_of_more_entities_than_a_statement_has_parameters(home):
    entity_ids = [*(f"switch.absent_{it}" for it in range(70_000)), *TIED]
    found = [
        it async for it in recorder_events.changes(home.hass, Span(at(1), at(1, 2)), entity_ids)
    ]
    assert sorted(it.entity_id for it in found) == sorted(TIED)


@pytest.mark.parametrize("home", ["mariadb"], indirect=True)
async def test_mariadb_reads_few_of_a_meters_1500_hours_for_its_daily_totals(home):
    counter = "SELECT variable_value FROM information_schema.global_status WHERE variable_name = 'ROWS_READ'"
    await settle(home)
    [before] = await ask_server(home, counter)
    found = await totals_at(home.hass, ["utility:gas"], [at(-it).timestamp() for it in range(40)])
    [after] = await ask_server(home, counter)
    assert len(set(found["utility:gas"])) == 40
    assert 0 < int(after) - int(before) < 1000


async def test_calls_that_wait_for_the_database_end_and_leave_no_connection(home, monkeypatch):
    tool, arguments = hours("sensor.numbers")
    before, pool = await home.builder.call(tool, **arguments), get_instance(home.hass).engine.pool
    with await asyncio.to_thread(home.outside.connect) as connection:
        await execute(connection, home.server["lock"])
        calls = [asyncio.create_task(home.builder.raw(tool, **arguments)) for _ in range(6)]
        await until_waiting(home, 2)
        for call in calls:
            call.cancel()
        with monkeypatch.context() as shorter:
            shorter.setattr(deadline, "ANSWER_SECONDS", 1)
            assert "Stopped after 1 s" in (await home.builder.fail(tool, **arguments))["error"]
        # Home Assistant keeps half of the recorder's threads for itself.
        assert len(await ask_server(home, home.server["waiting"])) == 2
        asked = {"start_time": dt_util.utcnow().isoformat(), "entity_ids": [HALLWAY]}
        await home.ws("history/history_during_period", **asked)
    await until_waiting(home, 0)
    assert await home.builder.call(tool, **arguments) == before
    await settle(home)
    await until(lambda: pool.checkedout() == 0)
    assert await ask_server(home, home.server["in a transaction"]) == []


async def test_a_lost_connection_is_a_clear_error_and_the_password_is_in_no_reply(home):
    home.expect_error("Error executing query|Error in database connectivity")
    tool, arguments = CALLS["one instant"]
    before = await home.builder.call(tool, **arguments)
    await settle(home)
    with await asyncio.to_thread(home.outside.connect) as connection:
        for other in await execute(connection, home.server["others"]):
            await execute(connection, home.server["end"].format(other))
    error = await home.builder.fail(tool, **arguments)
    assert "The recorder's database cannot be read" in error["error"]
    assert await home.builder.call(tool, **arguments) == before

    told = [error]
    for tool, arguments in (
        ("ha_get", {"kind": "file", "id": "packages/recording.yaml"}),
        ("ha_search", {"query": "db_url", "kinds": ["file"]}),
        ("ha_get_logs", {"full": True}),
        ("ha_get_overview", {"detail": True}),
        ("ha_get", {"kind": "system", "id": "core", "path": "health"}),
        analyze("database"),
    ):
        told.append(await home.builder.call(tool, **arguments))
    assert "db_url" in str(told[1])
    assert "database_engine" in str(told[5])
    assert databases.PASSWORD not in str(told)


async def test_the_password_is_in_none_of_the_compared_replies(runs):
    assert databases.PASSWORD not in str([it.replies for it in runs.values()])
