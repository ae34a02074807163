"""Habits as suggestions on the Health page."""

import time

from tests.harness import boot
from tests.small_homes import settings


async def suggestions(house, **more):
    return (await house.ws("mcp_steward/findings/list", **more))["suggestions"]


async def test_a_habit_is_suggested_until_it_is_put_aside_or_automated(tmp_path):
    async with boot(tmp_path, history=True) as house:
        assert await suggestions(house) == []
        await settings(house, suggest_habits=True)
        found = await suggestions(house)
        coffee = next(it for it in found if it["entity_id"] == "switch.coffee_maker")
        assert "on weekdays at" in coffee["title"]
        assert "without an automation" in coffee["text"]
        assert "werktags" in str(await suggestions(house, language="de"))

        await house.ws("mcp_steward/findings/put_aside", key=coffee["key"], aside=True)
        next_day = time.monotonic() + 86401
        await house.entry.runtime_data.thread.run(lambda app: app.suggestions.step(next_day))
        again = {it["key"]: it["aside"] for it in await suggestions(house, refresh=True)}
        assert [key for key, aside in again.items() if aside] == [coffee["key"]]

        client = await house.client()
        for it in (it for it in found if "fix" in it):
            preview = await client.call("ha_apply", changes=it["fix"]["changes"], dry_run=True)
            assert preview["status"] == "dry_run"
        await house.ws(
            "mcp_steward/tools/call",
            tool="ha_apply",
            arguments={"changes": coffee["fix"]["changes"]},
        )
        (made,) = (it for it in house.hass.states.async_all() if it.name == coffee["title"])
        assert made.state == "on"
        assert "weekday:" in (house.config_dir / "automations.yaml").read_text()
        assert coffee["key"] not in [it["key"] for it in await suggestions(house)]
