"""A step that sets a password helper holds a secret, however short."""

import re

import pytest

from tests.editing import approve
from tests.small_homes import do, home, settings, text

PACKAGE = """
input_text:
  safe: {mode: password}
  board:
script:
  reset:
    alias: Reset
    sequence:
      - {action: input_text.set_value, target: {entity_id: input_text.safe}, data: {value: q7x1}}
      - {action: input_text.set_value, entity_id: input_text.board, data: {value: plain}}
"""
SCRIPT = {"kind": "script", "id": "reset"}


async def test_it_is_masked_and_survives_an_edit(tmp_path):
    async with home(tmp_path, PACKAGE, profile="build") as (house, client):
        config = (await client.call("ha_get", **SCRIPT))["config"]
        assert [it["data"]["value"] for it in config["sequence"]] == ["[redacted]", "plain"]
        await settings(house, ask_always=True)
        config["sequence"].insert(0, {"delay": 0})
        asked = await client.call("ha_set", **SCRIPT, config=config)
        shown = await house.ws("mcp_steward/changes/get", change_id=asked["change_id"])
        assert (await approve(house, asked))["status"] == "applied"
        await settings(house, ask_always=False)
        await do(client, "script.reset")
        assert house.hass.states.get("input_text.safe").state == "q7x1"
        traces = await text(client, "ha_get_traces", id="script.reset", run_id="latest")
        assert "finished" in traces
        assert "q7x1" not in str([asked, shown, traces])

        config["sequence"][1]["target"]["entity_id"] = "input_text.board"
        moved = await text(client, "ha_set", **SCRIPT, config=config)
        assert "applied" not in moved
        assert "q7x1" not in moved + await text(client, "ha_get", **SCRIPT)


STEPS = """
script:
  old:
    sequence:
      - service: input_text.set_value
        data:
          value: "{}"  # first
          entity_id: input_text.safe
      - action: input_text.set_value
        target:
          entity_id: input_text.board
        data:
          value: plain
scene:
  - name: Short
    entities:
      input_text.safe: {}
      input_text.board: open
  - name: Long
    entities:
      input_text.safe:
        state: '{}'
      input_text.board:
        state: open
  - {{name: Braces, entities: {{input_text.safe: {{state: {}}}}}}}
"""
CODES = ("w3k1", "w3k2", "w3k3", "w3k4")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
async def test_so_it_is_in_the_text_of_any_file(tmp_path, ending):
    file = {"kind": "file", "id": "packages/steps.yaml"}
    real = STEPS.format(*CODES).replace("\n", ending)
    async with home(tmp_path, PACKAGE, {file["id"]: real}, profile="build") as (house, client):
        shown = (await client.call("ha_get", **file))["config"]["text"]
        masked = STEPS.format(*["[redacted]"] * 4).replace("\n", ending)
        assert shown == re.sub(r"""["'](\[redacted\])["']""", r"\1", masked)
        assert "w3k1" not in await text(client, "ha_search", query="first", kinds=["file"])
        assert "q7x1" not in await text(client, "ha_get", kind="file", id="packages/extra.yaml")

        moved = shown.replace("entity_id: input_text.safe", "entity_id: input_text.board")
        assert (await client.fail("ha_set", **file, config={"text": moved}))["code"] == "invalid"
        reply = await client.call("ha_set", **file, config={"text": shown.replace("Long", "Tall")})
        assert reply["status"] == "applied"
        saved = (house.config_dir / file["id"]).read_bytes().decode()
        assert saved == real.replace("Long", "Tall")
        change = await text(client, "ha_get_changes", change_id=reply["change_id"])
        assert "w3k" not in change
