"""In any YAML, an edit, move or rename keeps all else, and its undo gives the same bytes."""

from collections import Counter
import json
import os
from random import Random
import re

import pytest

from tests.editing import yaml_files

from .messy_yaml import LAMP, Writer

COMMENT = re.compile(r"# c\d+;")
KINDS = ("automation", "script", "scene")
# In the last two, scripts that are defined twice are also equal.
SEEDS = sorted({*range(int(os.environ.get("FUZZ_ROUNDS", "1")) * 8), 43, 81})
SPARE = "packages/spare.yaml"


def comments(files):
    return Counter(COMMENT.findall(b"".join(files.values()).decode()))


async def objects(client):
    """Return each object's kind, id, file and config, in the order of the lists."""
    return [
        (kind, row["id"], row["file"], reply["config"])
        for kind in KINDS
        for row in (await client.call("ha_list", kind=kind))["objects"]
        if (reply := await client.call("ha_get", kind=kind, id=row["id"]))
    ]


def contents(found):
    return Counter(json.dumps([kind, file, it], sort_keys=True) for kind, _, file, it in found)


def modern(value):
    if isinstance(value, dict):
        names = {"service": "action", "platform": "trigger"}
        return {names.get(key, key): modern(it) for key, it in value.items()}
    return [modern(it) for it in value] if isinstance(value, list) else value


def edited(rng, kind, config):
    """Return a config with the same content or more, so that no comment has to go."""
    if kind == "scene":
        return config | {"icon": "mdi:star"}
    key = next(it for it in ("action", "actions", "sequence") if it in config)
    steps = config[key] if isinstance(config[key], list) else [config[key]]
    new = {"delay": 1}
    return rng.choice(
        [
            config | {"description": "Two\nlines"},
            config | {key: [*steps, new]},
            config | {key: [new, *(it | {"enabled": True} for it in steps)]},
            config | {key: [new, *reversed(steps)]},
            config | {key: [{"sequence": steps}]},
            config | {key: steps[0] if len(steps) == 1 else steps, "mode": "queued"},
            {name: modern(it) for name, it in config.items()} | {"mode": "restart"},
        ]
    )


@pytest.mark.parametrize("seed", SEEDS)
async def test_nothing_is_lost(shared_house, seed):
    house, rng = shared_house, Random(seed)
    house.expect_error("(?s).*(does not generate unique IDs|has duplicate key)")
    for name, text in (Writer(rng).home() | {SPARE: "automation:\nscript:\nscene:\n"}).items():
        (house.config_dir / name).write_bytes(text.encode())
    for kind in KINDS:
        await house.hass.services.async_call(kind, "reload", blocking=True)
    client, files = await house.client(), yaml_files(house)
    before = await objects(client)
    messy = [it for it in before if it[2] == "packages/messy.yaml" or "/" not in it[2]]

    async def check(tool, expected, **arguments):
        reply = await client.call(tool, **arguments)
        assert reply["status"] == "applied", reply
        now = yaml_files(house)
        assert contents(await objects(client)) == contents(expected), arguments
        shown = await client.call("ha_get_changes", change_id=reply["change_id"])
        gone = comments(files) - comments(now)
        assert gone == Counter(COMMENT.findall(shown["diff"])), arguments
        assert tool == "ha_delete" or not gone, arguments
        assert not comments(now) - comments(files), arguments
        await client.call("ha_undo")
        assert yaml_files(house) == files, arguments
        return now

    for action in ("edit", "edit", "edit", "move", "delete"):
        kind, item_id, file, config = chosen = rng.choice(messy)
        others, it = [it for it in before if it is not chosen], {"kind": kind, "id": item_id}
        if action == "edit":
            new, read = edited(rng, kind, config), await client.call("ha_get", **it)
            expected = [*others, (kind, item_id, file, new)]
            await check("ha_set", expected, **it, config=new, replace=True, if_hash=read["hash"])
        elif action == "move":
            await check("ha_set", [*others, (kind, item_id, SPARE, config)], **it, file=SPARE)
        else:
            await check("ha_delete", others, **it, force=True)
    expected = json.loads(json.dumps(before).replace(LAMP, "light.stoop"))
    renamed = await check("ha_refactor", expected, old=LAMP, new="light.stoop")
    assert {key: it.replace(b"light.stoop", LAMP.encode()) for key, it in renamed.items()} == files
