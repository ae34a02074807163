"""A rule on a value, and a limit on a tool, hold by every route."""

import pytest

from tests.harness import boot
from tests.small_homes import settings

LAMP, BLIND, GUESTS = "light.kitchen_lamp", "cover.test_blind", "input_boolean.guest_mode"
HEAT, PLAYER, LEVEL = "climate.test_heat", "media_player.test_player", "input_number.level"
PACKAGE = f"""
input_number:
  level: {{min: 0, max: 100, step: 5, initial: 20}}
  wish: {{min: 0, max: 40}}
group:
  heaters: {{entities: [{HEAT}]}}
scene:
  - {{name: Hot, entities: {{{HEAT}: {{state: heat, temperature: 28}}}}}}
  - {{name: Mild, entities: {{{HEAT}: {{state: heat, temperature: 20}}}}}}
script:
  heat_to:
    sequence:
      - {{action: climate.set_temperature, entity_id: {HEAT}, data: {{temperature: "{{{{ to }}}}"}}}}
  nested:
    sequence: [{{action: script.heat_to, data: {{to: 26}}}}]
  as_wished:
    sequence: [{{action: script.heat_to, data: {{to: "{{{{ states('input_number.wish') }}}}"}}}}]
  flip:
    sequence: [{{action: light.toggle, entity_id: {LAMP}}}]
  lamp_by_template:
    sequence: [{{action: light.turn_on, entity_id: {LAMP}, data: "{{{{ anything }}}}"}}]
automation boost:
  - id: boost
    alias: Boost
    triggers:
      - trigger: template
        value_template: "{{{{ states.input_boolean | selectattr('state', 'eq', 'on') | list | count }}}}"
    actions: [{{action: script.heat_to, data: {{to: 27}}}}]
"""
SCRIPT = {"kind": "script", "id": "spare", "create": True, "config": {"sequence": [{"delay": 1}]}}


@pytest.fixture(scope="module")
async def running(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("rules"), files={"packages/r.yaml": PACKAGE}) as house:
        for entity_id in (HEAT, BLIND, PLAYER):
            domain, name = entity_id.split(".")
            await house.add(domain, name)
        await house.hass.services.async_call(
            "light", "turn_off", {"entity_id": LAMP}, blocking=True
        )
        house.builder = await house.client(code=True)
        yield house


@pytest.fixture
async def home(running):
    await settings(running, rules=[], disabled_tools=[])
    return running


async def fate(house, tool, **arguments):
    result = await house.builder.raw(tool, **arguments)
    reply = result.content[0].text
    assert not result.is_error or "denied" in reply, reply
    return "deny" if result.is_error else "ask" if "needs_approval" in reply else "allow"


def call(service, target=None, **data):
    return "ha_call_service", {"service": service, "target": target, "data": data}


def apply(entity_id, **state):
    return call("scene.apply", entities={entity_id: state})


def written(**data):
    step = {"action": "climate.set_temperature", "target": {"entity_id": HEAT}, "data": data}
    return "ha_set", {"kind": "script", "id": "new", "create": True, "config": {"sequence": [step]}}


WARM = {"services": ["climate.set_temperature"], "path": "data.temperature", "above": 23}
BRIGHT = {"entities": [LAMP], "path": "data.brightness_pct", "above": 50}
LOUD = {"services": ["media_player.*"], "path": "data.volume_level", "above": 0.5}
OPEN = {"services": ["cover.set_cover_position"], "path": "data.position", "above": 40}
HIGH = {"path": "data.value", "above": 22}
ROUTES = {
    "directly": (WARM, call("climate.set_temperature", HEAT, temperature="24"), "deny"),
    "at the limit": (WARM, call("climate.set_temperature", HEAT, temperature=23), "allow"),
    "a group": (WARM, call("climate.set_temperature", "group.heaters", temperature=24), "deny"),
    "scene.apply": (WARM, apply(HEAT, state="heat", temperature=25), "deny"),
    "a mild scene.apply": (WARM, apply(HEAT, state="heat", temperature=21), "allow"),
    "a range": (WARM, apply(HEAT, state="auto", target_temp_low=25, target_temp_high=27), "deny"),
    "a preset": (WARM, apply(HEAT, state="heat", preset_mode="boost"), "ask"),
    "a scene": (WARM, call("scene.turn_on", "scene.hot"), "deny"),
    "a mild scene": (WARM, call("scene.turn_on", "scene.mild"), "allow"),
    "a snapshot": (WARM, call("scene.create", scene_id="a", snapshot_entities=[HEAT]), "ask"),
    "a script's field": (WARM, call("script.heat_to", to=30), "deny"),
    "a mild field": (WARM, call("script.turn_on", "script.heat_to", variables={"to": 19}), "allow"),
    "a nested script": (WARM, call("script.nested"), "deny"),
    "a helper's value": (WARM, call("script.as_wished"), "ask"),
    "an automation": (WARM, call("input_boolean.turn_on", GUESTS), "deny"),
    "stopping it": (WARM, call("automation.turn_off", "automation.boost"), "allow"),
    "a written step": (WARM, written(temperature=29), "deny"),
    "a written template": (WARM, written(temperature="{{ now().hour }}"), "ask"),
    "a mild step": (WARM, written(temperature=18), "allow"),
    "a mode": (WARM, call("climate.set_hvac_mode", HEAT, hvac_mode="heat"), "allow"),
    "another unit": (BRIGHT, call("light.turn_on", LAMP, brightness=130), "deny"),
    "dim in it": (BRIGHT, call("light.toggle", LAMP, brightness=120), "allow"),
    "a large step": (BRIGHT, call("light.turn_on", LAMP, brightness_step_pct=60), "deny"),
    "a small step": (BRIGHT, call("light.turn_on", LAMP, brightness_step=20), "allow"),
    "templated data": (BRIGHT, call("script.lamp_by_template"), "ask"),
    "a dark scene": (BRIGHT, apply(LAMP, state="off", brightness=255), "allow"),
    "louder": (LOUD, call("media_player.volume_up", PLAYER), "ask"),
    "softer": (LOUD, call("media_player.volume_down", PLAYER), "allow"),
    "opening": (OPEN, call("cover.open_cover", BLIND), "deny"),
    "ajar": (OPEN, apply(BLIND, state="open", current_position=30), "allow"),
    "an increment": (HIGH, call("input_number.increment", LEVEL), "deny"),
    "a number's state": (HIGH, call("scene.apply", entities={LEVEL: "50"}), "deny"),
    "no value of a lamp": (HIGH, call("script.lamp_by_template"), "allow"),
}


@pytest.mark.parametrize("route", ROUTES)
async def test_a_rule_on_a_value(home, route):
    fields, (tool, arguments), expected = ROUTES[route]
    test = {key: it for key, it in fields.items() if key in ("path", "above")}
    rule = {key: it for key, it in fields.items() if key not in test}
    await settings(home, rules=[rule | {"decision": "deny", "argument": test}])
    assert await fate(home, tool, dry_run=True, **arguments) == expected


async def test_the_device_never_gets_a_denied_value(home):
    rule = {"decision": "deny", "argument": {"path": "data.temperature", "above": 23}}
    await settings(home, rules=[rule])
    for to, expected in ((22, "allow"), (30, "deny")):
        assert await fate(home, "ha_call_service", service="script.heat_to", data={"to": to}) == (
            expected
        )
    assert home.hass.states.get(HEAT).attributes["temperature"] == 22


async def limit(house, tool, how):
    if how == "deny":
        await settings(house, disabled_tools=[tool])
    else:
        await house.ws("mcp_steward/tools/ask", tool=tool, on=True)


@pytest.mark.parametrize("how", ["deny", "ask"])
async def test_a_limit_on_deleting(home, how):
    created = await home.builder.call("ha_set", **SCRIPT | {"id": how})
    before = (path := home.config_dir / "scripts.yaml").read_text()
    await limit(home, "ha_delete", how)
    deletion = {"changes": [{"op": "delete", "kind": "script", "id": how}]}
    for tool, arguments in (
        ("ha_apply", deletion),
        ("ha_call_write_tool", {"name": "ha_apply", "arguments": deletion}),
        ("ha_undo", {"change_id": created["change_id"]}),
        (
            "ha_set",
            {"kind": "file", "id": "scripts.yaml", "patch": [{"op": "remove", "path": f"/{how}"}]},
        ),
    ):
        assert await fate(home, tool, **arguments) == how, tool
    assert path.read_text() == before
    assert await fate(home, "ha_apply", changes=[SCRIPT], dry_run=True) == "allow"


@pytest.mark.parametrize("how", ["deny", "ask"])
async def test_a_limit_on_setting(home, how):
    await limit(home, "ha_set", how)
    for tool, arguments in (
        ("ha_apply", {"changes": [SCRIPT]}),
        ("ha_refactor", {"old": "light.porch_light", "new": "light.outside"}),
    ):
        assert await fate(home, tool, **arguments) == how, tool
    await home.builder.raw("ha_run_code", code=f"ha_apply(changes=[{SCRIPT}])")
    assert home.hass.states.get("script.spare") is home.hass.states.get("light.outside") is None
    assert await fate(home, "ha_delete", kind="area", id="office", force=True, dry_run=True) == (
        "allow"
    )


async def test_a_limit_on_renaming(home):
    old = (await home.add("switch", "Renamed")).entity_id
    await home.builder.call("ha_refactor", old=old, new="switch.other")
    await settings(home, disabled_tools=["ha_refactor"])
    assert await fate(home, "ha_undo") == "deny"
    assert home.hass.states.get("switch.other")


@pytest.mark.parametrize(
    ("off", "tool", "arguments"),
    [
        ("ha_call_service", "ha_operate", {"kind": "script", "id": "nested", "operation": "run"}),
        ("ha_operate", "ha_call_service", {"service": "homeassistant.restart"}),
    ],
)
async def test_other_tools_that_do_the_same(home, off, tool, arguments):
    assert await fate(home, tool, **arguments, dry_run=True) != "deny"
    await settings(home, disabled_tools=[off])
    assert off in str(await home.builder.fail(tool, **arguments, dry_run=True))


async def test_always_ask_softens_no_refusal_and_says_what_overrides_it(home):
    async def shown():
        tools = (await home.ws("mcp_steward/tools/list"))["tools"]
        [own] = [it for it in tools if it["name"] == "ha_call_service"]
        return own["asks"], own["overridden_by"]

    async def fates():
        calls = (
            call("light.turn_on", LAMP),
            call("input_boolean.toggle", GUESTS),
            call("camera.snapshot", "camera.driveway", filename="x"),
        )
        return [await fate(home, tool, dry_run=True, **it) for tool, it in calls]

    allow = {"id": "a", "decision": "allow", "entities": [GUESTS]}
    await settings(home, rules=[allow, {"decision": "deny", "entities": [LAMP]}])
    for _ in range(2):
        rules = (await home.ws("mcp_steward/tools/ask", tool="ha_call_service", on=True))["rules"]
    assert (len(rules), await shown(), await fates()) == (3, (True, []), ["deny", "ask", "deny"])
    await home.ws("mcp_steward/rules/move", rule_id="a", before=rules[0]["id"])
    assert (await shown(), await fates()) == ((True, ["a"]), ["deny", "allow", "deny"])


async def test_no_rule_binds_the_owner_in_the_panel(home):
    await settings(home, rules=[{"decision": "deny", "kinds": ["script"]}], disabled_tools="ha_set")
    changes = [SCRIPT | {"id": "owners"}]
    assert await fate(home, "ha_apply", changes=changes) == "deny"
    await home.ws("mcp_steward/tools/call", tool="ha_apply", arguments={"changes": changes})
    assert home.hass.states.get("script.owners")


@pytest.mark.parametrize(
    ("denied", "route", "expected"),
    [
        ("script.nested", call("script.turn_on", "script.nested"), "deny"),
        ("script.nested", call("homeassistant.turn_on", "script.nested"), "deny"),
        ("script.nested", call("script.toggle", "script.nested"), "deny"),
        ("script.nested", call("script.turn_off", "script.nested"), "allow"),
        ("script.nested", call("script.turn_on", "script.heat_to", variables={"to": 9}), "allow"),
        ("script.turn_on", call("script.nested"), "deny"),
        ("light.turn_on", call("light.toggle", LAMP), "deny"),
        ("light.turn_off", call("light.toggle", LAMP), "allow"),
        ("light.turn_off", call("script.flip"), "ask"),
    ],
)
async def test_a_rule_on_a_service_holds_under_its_other_names(home, denied, route, expected):
    await home.hass.services.async_call("light", "turn_off", {"entity_id": LAMP}, blocking=True)
    await settings(home, rules=[{"decision": "deny", "services": [denied]}])
    assert await fate(home, route[0], **route[1], dry_run=True) == expected
