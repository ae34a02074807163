"""A step that sets a password helper holds a secret, however short."""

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
