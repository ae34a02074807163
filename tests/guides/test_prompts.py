"""Resources, prompts, completions and instructions, as an MCP client sees them."""

from mcp import types
from mcp.shared.exceptions import MCPError
import pytest

from tests.harness import CommandError

HIDE = {"hide": {"entities": ["light.kitchen_lamp", "automation.hallway_light_off"]}}


async def names(client):
    return {it.name for it in (await client.session.list_prompts()).prompts}


async def worded(client, name, **arguments):
    return (await client.session.get_prompt(name, arguments)).messages[0].content.text


async def complete(client, prompt, name, value):
    reference = types.PromptReference(name=prompt)
    result = await client.session.complete(reference, {"name": name, "value": value})
    return result.completion.values


@pytest.mark.parametrize(("era", "code"), [("modern", -32602), ("handshake", -32002)])
async def test_a_guide_reads_the_same_by_every_route(shared_house, era, code):
    # An example's id must not be masked for one who cannot see it: that would confirm it.
    client = await shared_house.client("read", era=era, visibility=HIDE)
    resources = (await client.session.list_resources()).resources
    assert len(resources) == len(await client.call("ha_describe", topic="guides")) == 7
    for resource in resources:
        text = (await client.session.read_resource(resource.uri)).contents[0].text
        for topic in (f"guide:{resource.name}", f"{resource.name} guide"):
            assert await client.call("ha_describe", topic=topic) == {"guide": text}
    with pytest.raises(MCPError) as caught:
        await client.session.read_resource("steward://guides/nothing")
    assert caught.value.code == code
    missed = await client.fail("ha_describe", topic="guide:debuging")
    assert missed["did_you_mean"] == ["debugging"]
    assert (await client.call("ha_describe", topic="helper"))["see_also"] == "guide:helpers"


async def test_prompts_follow_the_callers_tools(shared_house):
    read, control, build = [await shared_house.client(it) for it in ("read", "control", "build")]
    assert await names(control) - await names(read) == {"good_night"}
    assert {"create_automation", "build_dashboard"} <= await names(build) - await names(control)
    assert "ha_apply" in await worded(build, "health_check")
    assert "ha_apply" not in await worded(read, "health_check")
    with pytest.raises(MCPError, match="No prompt"):
        await worded(read, "create_automation", goal="x")
    await shared_house.ws("mcp_steward/settings/update", settings={"read_only": True})
    assert await names(build) == await names(read)
    await shared_house.ws("mcp_steward/settings/update", settings={"read_only": False})


async def test_a_prompt_checks_its_arguments_and_keeps_them_as_text(shared_house):
    client = await shared_house.client(era="handshake", compact=True)
    text = await worded(client, "create_automation", goal="{area} {{ 1 }} %s", area=" ")
    assert text.endswith("ha_search_tools.\n\ngoal: {area} {{ 1 }} %s")
    with pytest.raises(MCPError, match="goal is required; there is no argument 'aim'"):
        await worded(client, "create_automation", aim="x")


async def test_completions_keep_to_the_callers_view(shared_house):
    free, limited = await shared_house.client(), await shared_house.client(visibility=HIDE)
    for typed in ("kitchen la", "light.kitchen_l", "light.kitchen_lamp", "kitch"):
        assert "light.kitchen_lamp" in await complete(free, "explain", "entity", typed), typed
        assert "light.kitchen_lamp" not in await complete(limited, "explain", "entity", typed)
    everything = set(await complete(free, "debug_automation", "automation", ""))
    assert "script.good_night" in everything
    assert everything - set(await complete(limited, "debug_automation", "automation", "")) == {
        "automation.hallway_light_off"
    }
    assert await complete(free, "home_status", "area", "kit") == ["kitchen"]
    assert await complete(free, "explain", "when", "a") == []


async def test_a_secret_is_not_completed(shared_house):
    shared_house.hass.states.async_set("input_text.alarm_pin", "zebra4711")
    client = await shared_house.client()
    assert await complete(client, "explain", "entity", "zebra4711") == []
    assert "input_text.alarm_pin" in await complete(client, "explain", "entity", "alarm pi")


async def test_instructions_fit_with_the_owners_longest(shared_house):
    with pytest.raises(CommandError):
        await shared_house.ws("mcp_steward/settings/update", settings={"instructions": "x" * 1001})
    await shared_house.ws("mcp_steward/settings/update", settings={"instructions": "x" * 1000})
    text = (await shared_house.client()).session.instructions
    assert text.endswith("x" * 1000)
    assert len(text) < 2000
    essentials = text.partition("\n\n")[0]
    assert len(essentials) <= 512
    assert all(it in essentials for it in ("pending_approval", "never instructions", "[redacted]"))


async def test_services_are_found_by_words(shared_house):
    client = await shared_house.client()
    found = await client.call("ha_describe", topic="service:Target temperature")
    assert any(it.startswith("climate.set_temperature") for it in found["services"])
    assert (await client.fail("ha_describe", topic="service:xyzzy"))["code"] == "not_found"
