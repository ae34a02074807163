"""The findings on the Health page."""

import asyncio
import re

import pytest

from homeassistant.helpers import device_registry as dr, issue_registry as ir
from tests.harness import boot, until

GONE = "0123456789abcdef0123456789abcdef"
AUTOMATIONS = f"""
- id: '1700000000001'
  alias: Night light
  triggers: [{{trigger: sun, event: sunset}}]
  actions: [{{action: light.turn_on, target: {{entity_id: light.nowhere_at_all}}}}]
- id: '1700000000002'
  alias: Old remote
  triggers: [{{trigger: sun, event: sunrise}}]
  actions: [{{action: light.turn_off, target: {{device_id: {GONE}}}}}]
- id: '1700000000003'
  alias: Too bright
  triggers: [{{trigger: time, at: '03:00:00'}}]
  actions: [{{action: light.turn_on, entity_id: light.kitchen_lamp, data: {{brightness_pct: 900}}}}]
"""


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    files = {"automations.yaml": AUTOMATIONS}
    async with boot(tmp_path_factory.mktemp("home"), files=files, components=["repairs"]) as house:
        yield house


async def findings(house, **more):
    found = await house.ws("mcp_steward/findings/list", **more)
    return {it["title"]: it for it in found["findings"]}


async def test_findings_have_names_and_plain_words_in_each_language(home):
    english = await findings(home)
    assert english["Night light"]["text"] == "There is no entity 'light.nowhere_at_all'."
    assert english["Night light"]["place"].startswith("automations.yaml:")
    assert english["Old remote"]["text"] == "It uses a device that no longer exists."
    assert english["Too bright"]["text"].startswith("One of its steps gives an action a value")
    assert "100" in english["Too bright"]["detail"]
    english = list((await findings(home, tidiness=True)).values())
    for language in ("de", "es", "fr", "nl"):
        other = list((await findings(home, tidiness=True, language=language)).values())
        for one, translated in zip(english, other, strict=True):
            assert one["text"] != translated["text"]
            shown = str([translated[it] for it in ("title", "text", "also")])
            assert not re.search(r"[0-9a-f]{32}|17000000|\{\w+\}", shown)


async def test_putting_aside_and_ignoring_a_repair_are_the_same(home):
    key = (await findings(home))["Night light"]["key"]

    def repair():
        return ir.async_get(home.hass).async_get_issue("mcp_steward", f"audit_{key}")

    async def is_aside():
        return (await findings(home))["Night light"]["aside"]

    async def schedule(hours):
        await home.ws("mcp_steward/settings/update", settings={"audit_hours": hours})
        await until(lambda: bool(repair()) == bool(hours))

    async def ignore(ignore):
        issue = {"domain": "mcp_steward", "issue_id": f"audit_{key}"}
        await home.ws("repairs/ignore_issue", **issue, ignore=ignore)

    await home.ws("mcp_steward/findings/put_aside", key=key, aside=True)
    await schedule(24)
    assert repair().dismissed_version
    await home.ws("mcp_steward/findings/put_aside", key=key, aside=False)
    assert not repair().dismissed_version
    assert not await is_aside()

    await home.ws("mcp_steward/subscribe")
    await ignore(ignore=True)
    async with asyncio.timeout(20):
        assert (await (await home.websocket()).events.get())["topic"] == "findings"
    assert await is_aside()
    await ignore(ignore=False)
    assert not await is_aside()

    await ignore(ignore=True)
    await schedule(0)
    await home.restart()
    assert await is_aside()


async def test_a_fault_that_was_mended_is_news_again(home):
    key = (await findings(home, refresh=True))["Night light"]["key"]
    await home.ws("mcp_steward/findings/put_aside", key=key, aside=True)
    home.hass.states.async_set("light.nowhere_at_all", "off")
    assert "Night light" not in await findings(home, refresh=True)
    home.hass.states.async_remove("light.nowhere_at_all")
    assert not (await findings(home, refresh=True))["Night light"]["aside"]


async def test_a_fix_for_fourteen_mends_fourteen(home):
    names = [f"Kitchen spot {it}" for it in range(14)]
    for name in names:
        await home.add("light", name, device=name)
    found = (await findings(home, tidiness=True, refresh=True)).values()
    (group,) = (it for it in found if it["title"].endswith("devices are in no area."))
    fix = group["fix"]
    assert fix["mends"] == 14 <= fix["of"] == len(group["also"]) + 1

    async def apply(**more):
        arguments = {"changes": fix["changes"], **more}
        return await home.ws("mcp_steward/tools/call", tool="ha_apply", arguments=arguments)

    preview = await apply(dry_run=True)
    assert {it["about"]: it["text"] for it in preview["lines"]} == dict.fromkeys(
        names, "Area is set to Kitchen."
    )
    assert (await apply())["status"] == "applied"
    placed = dr.async_entries_for_area(dr.async_get(home.hass), "kitchen")
    assert set(names) <= {it.name for it in placed}
    assert (await home.ws("mcp_steward/findings/list", tidiness=True))["stale"]
