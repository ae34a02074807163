"""No arguments make a tool crash, with a recorder or without."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
import json
import random

import pytest

from custom_components.mcp_steward.changes.edits.compose import resolve
from custom_components.mcp_steward.features.catalog import TOOLS
from custom_components.mcp_steward.features.compact import COMPACT_TOOLS
from custom_components.mcp_steward.kinds import KINDS
from custom_components.mcp_steward.model import limits
from custom_components.mcp_steward.model.arguments import Arg
from custom_components.mcp_steward.model.errors import StewardError
from custom_components.mcp_steward.model.times import parse_span, parse_time
from custom_components.mcp_steward.model.values import encode
from custom_components.mcp_steward.server.paging import Cursor, read_reply
from tests.breaking import LIGHT, on_server
from tests.fuzzing import CURSORS, POINTERS, ROUNDS, SEED, TIMES, anything, argument, bent, mutated
from tests.harness import boot


@pytest.mark.parametrize("recorder", [False, True])
async def test_no_arguments_give_an_internal_error(tmp_path, recorder):
    rng, crashes = random.Random(SEED + recorder), []
    calls = [
        (tool.name, argument(rng, tool.schema, "", list(KINDS)))
        for _ in range(8 * ROUNDS)
        for tool in (*TOOLS, *COMPACT_TOOLS)
    ]
    async with boot(tmp_path, recorder=recorder) as house:
        store = house.entry.runtime_data.store
        full, compact = [
            store.client((await house.client(**options)).id).as_caller()
            for options in ({"code": True, "cameras": True}, {"compact": True})
        ]

        async def fuzz(app):
            for name, arguments in calls:
                caller = compact if name in (it.name for it in COMPACT_TOOLS) else full
                # Some calls are meant to wait.
                with suppress(TimeoutError):
                    async with asyncio.timeout(0.02 if name == "ha_watch" else 0.5):
                        reply = await app.pipeline.call(caller, name, arguments)
                    assert len(reply.text) <= limits.REPLY_BYTES
                    if reply.is_error and json.loads(reply.text)["code"] == "internal":
                        crashes.append((name, arguments))

        await on_server(house, fuzz)
    assert not crashes


async def test_no_bent_config_gives_an_internal_error(house):
    """Real objects of each kind, with one part wrong, get much further than random ones."""
    rng, client, crashes = random.Random(SEED), await house.client(), []
    caller = house.entry.runtime_data.store.client(client.id).as_caller()

    async def fuzz(app):
        for name, kind in KINDS.items():
            with suppress(StewardError):
                items = list(await kind.items(app.workspace()))
                for item in rng.choices(items, k=8 * ROUNDS) if items else ():
                    config = json.loads(encode(item.config))
                    if "://" in str(config):
                        continue
                    asked = {"kind": name, "id": item.id, "dry_run": True}
                    tool, more = rng.choice(
                        (
                            ("ha_set", {"config": bent(rng, config)}),
                            ("ha_set", {"config": bent(rng, config), "replace": True}),
                            ("ha_set", {"config": bent(rng, config), "create": True, "id": "new"}),
                            ("ha_set", {"patch": [patch_step(rng, config)]}),
                            *(
                                ("ha_operate", {"operation": key, "data": data_for(rng, it)})
                                for key, it in kind.operations.items()
                            ),
                        )
                    )
                    reply = await app.pipeline.call(caller, tool, asked | more)
                    if reply.is_error and json.loads(reply.text)["code"] == "internal":
                        crashes.append(asked | more)

    await on_server(house, fuzz)
    assert not crashes


async def test_an_entity_id_that_is_no_text_is_refused(house):
    client = await house.client()
    error = await client.fail("ha_set", kind="entity", id=LIGHT, config={"id": [1]})
    assert error["code"] == "invalid"


def data_for(rng, operation):
    return argument(rng, Arg("object", fields=operation.fields), "", list(KINDS))


def patch_step(rng, config):
    paths = [*POINTERS, *(f"/{key}{rest}" for key in config or () for rest in ("", "/0", "/-"))]
    op = rng.choice(("add", "remove", "replace", "move", "copy", "test"))
    source = {"from": rng.choice(paths)} if op in ("move", "copy") else {}
    return {"op": op, "path": rng.choice(paths), "value": anything(rng), **source}


def texts(samples, count):
    rng = random.Random(SEED)
    for _ in range(count * ROUNDS):
        text = rng.choice(samples)
        for _ in range(rng.randint(0, 2)):
            text = mutated(rng, text) if rng.random() < 0.6 else text + rng.choice(samples)
        yield text


def test_a_pointer_names_what_is_there_or_is_refused():
    rng = random.Random(SEED)
    config = {"alias": "a", 0: [], "actions": [{"target": {}}, 1], "views": [{"path": "home"}]}
    for text in texts(POINTERS, 3000):
        data, new = rng.choice((config, anything(rng))), rng.random() < 0.5
        try:
            path = resolve(data, text, [("action", "actions")], new=new)
        except StewardError:
            continue
        for step in path[: len(path) - new]:
            data = data[step]


def test_a_time_is_read_or_refused():
    rng, now = random.Random(SEED), datetime(2026, 3, 29, 1, 30, tzinfo=UTC)
    for text in texts(TIMES, 3000):
        with suppress(StewardError):
            assert parse_time(text, now, ahead=rng.random() < 0.5).tzinfo is UTC
        with suppress(StewardError):
            span = parse_span(*rng.sample((text, rng.choice(TIMES), None), 2), now=now)
            assert span.start < span.end <= now


async def test_a_cursor_gives_json_or_is_refused():
    answer = {"text": '"\\💡\0' * 12_000}
    for text in texts(CURSORS, 300):
        with suppress(StewardError):
            reply = await read_reply(answer, Cursor.parse(text), lambda it: it)
            assert len(reply) <= limits.REPLY_BYTES
            assert "json_part" in json.loads(reply)
