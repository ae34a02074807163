"""A journal or a settings file that is not what we wrote."""

from contextlib import closing
import json
import random
import sqlite3

import pytest

from custom_components.mcp_steward.changes.database import Database
from custom_components.mcp_steward.changes.journal import Journal
from custom_components.mcp_steward.model.errors import StewardError
from tests.breaking import LIGHT, ask_to_unlock, decide, post, repair, toggle
from tests.fuzzing import ROUNDS, SEED
from tests.harness import CommandError


def _sql(statement):
    def damage(path):
        with closing(sqlite3.connect(path, autocommit=True)) as sql:
            sql.execute(statement)

    return damage


JOURNALS = {
    "no database": lambda path: path.write_bytes(b"not a database " * 500),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "a torn page": lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096),
    "a lost table": _sql("DROP TABLE calls"),
}
SETTINGS = {
    "not JSON": lambda _: "{ broken",
    "empty": lambda _: "",
    "a list": lambda _: "[1]",
    "newer": lambda it: json.dumps(it | {"version": 99}),
    "older": lambda it: json.dumps(it | {"version": 0}),
    "no rules": lambda it: json.dumps(it | {"data": it["data"] | {"settings": {}}}),
    "a bad rule": lambda it: json.dumps(it).replace('"deny"', '"dany"'),
    "bad grants": lambda it: json.dumps(it | {"data": it["data"] | {"grants": 1}}),
}


async def reload_after(house, damage):
    entries, entry_id = house.hass.config_entries, house.entry.entry_id
    await entries.async_unload(entry_id)
    damage()
    assert await entries.async_setup(entry_id)


@pytest.mark.parametrize("name", JOURNALS)
async def test_a_damaged_journal_is_kept_aside(shared_house, name):
    house, path = shared_house, shared_house.config_dir / ".storage/mcp_steward.db"
    client = await house.client()
    waiting, damaged = await ask_to_unlock(client), []
    await reload_after(house, lambda: (JOURNALS[name](path), damaged.append(path.read_bytes())))
    await toggle(house, client)
    kept = path.with_name(repair(house, "journal_lost").translation_placeholders["cause"])
    assert [kept.read_bytes()] == damaged
    assert kept.stat().st_mode & 0o777 == 0o600
    with pytest.raises(CommandError, match="not in the timeline"):
        await decide(house, waiting)
    assert not [it for it in house.calls if it[1] == "unlock"]


async def test_a_journal_with_flipped_bytes_opens(shared_house, tmp_path):
    rng, path = random.Random(SEED), shared_house.config_dir / ".storage/mcp_steward.db"
    await ask_to_unlock(await shared_house.client())
    whole = bytearray()
    await reload_after(shared_house, lambda: whole.extend(path.read_bytes()))
    used = [at for at, byte in enumerate(whole) if byte]
    for number in range(40 * ROUNDS):
        flipped = whole.copy()
        flipped[rng.choice(used)] = rng.randrange(256)
        (copy := tmp_path / f"{number}.db").write_bytes(flipped)
        try:
            database = Database(copy)
        except StewardError:  # It hit the version.
            continue
        with closing(database):
            assert database.fault is None
            journal = Journal(database)
            assert len(list(journal.newest())) == journal.count()
            database.prune(30)


@pytest.mark.parametrize("name", SETTINGS)
async def test_damaged_settings_never_mean_allow(shared_house, name):
    house, path = shared_house, shared_house.config_dir / ".storage/mcp_steward"
    house.expect_error("mcp_steward")
    before = await house.client()
    rules = [{"decision": "deny", "areas": ["kitchen"]}]
    await house.ws("mcp_steward/settings/update", settings={"read_only": False, "rules": rules})
    text = SETTINGS[name](json.loads(path.read_text()))
    await reload_after(house, lambda: path.write_text(text))
    assert text in [it.read_text() for it in path.parent.glob("mcp_steward.corrupt.*")]
    assert repair(house, "settings_lost")

    await reload_after(house, lambda: None)
    assert before.id not in house.entry.runtime_data.store.clients
    assert not (await house.ws("mcp_steward/settings/get"))["llm_api"]
    after = await house.client()
    _, reply = await post(house, after.url, "ha_call_service", service="light.toggle", target=LIGHT)
    assert reply["code"] == "denied"


async def test_removal_works_whatever_the_files_hold(house):
    entries, folder = house.hass.config_entries, house.config_dir / ".storage"
    await toggle(house, await house.client())
    await reload_after(house, lambda: JOURNALS["no database"](folder / "mcp_steward.db"))
    await entries.async_unload(house.entry.entry_id)
    (folder / "mcp_steward").write_text('{"version": 99, "data": []}')
    await entries.async_remove(house.entry.entry_id)
    assert list(folder.glob("mcp_steward*")) == []
    assert not [it for it in await house.hass.auth.async_get_users() if "Steward" in it.name]
