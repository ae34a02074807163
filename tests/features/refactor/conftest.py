"""A house in which one lamp and one meter are named in every way."""

import pytest

from tests.harness import boot

LAMP, METER = "light.porch_light", "sensor.coffee_maker_energy"
FILES = {
    "packages/porch.yaml": """\
# All about the porch.
homeassistant:
  customize:
    light.porch_light:  # Mine
      icon: mdi:coach-lamp

group:
  outside:
    entities: [light.porch_light, light.porch_light_2]
  bare: [ "light.porch_light" ]

template:
  - sensor:
      - name: Porch mood
        state: >-
          {{ states.light.porch_light_2.state }}
          and
          {{ states.light.porch_light.state }}

automation:
  - id: porch_follows
    alias: Porch follows
    triggers:
      - trigger: state
        entity_id: light.porch_light_2,  light.porch_light  # both
        to: "on"
    actions: !include ../parts/steps.yaml
  - id: porch_built
    alias: Porch built
    triggers: [{trigger: event, event_type: built}]
    actions:
      - action: light.turn_on
        target: {entity_id: "light.porch_{{ 'light' }}"}
      - action: light.turn_off
        target: {area_id: garden}

script:
  porch_on:
    sequence:
      - action: light.turn_on
        target:
          entity_id: &lamp 'light.porch_light'
      - action: lock.unlock
        target: {entity_id: lock.front_door}
  porch_off:
    sequence:
      - action: light.turn_off
        target:
          entity_id: *lamp

scene:
  - id: porch
    name: Porch
    entities:
      # The main one.
      light.porch_light:  # dim
        state: 'on'   # really
      light.porch_light_2: "off"
""",
    "packages/wall.yaml": (
        "lovelace:\n  dashboards:\n    wall-panel:\n      mode: yaml\n      title: Wall\n"
        "      filename: dashboards/wall.yaml\n"
    ),
    "dashboards/wall.yaml": "views:\n  - cards: !include_dir_list cards\n",
    "dashboards/cards/lamp.yaml": "# By the door\ntype: tile\nentity: light.porch_light\n",
    "parts/steps.yaml": (
        "- action: counter.increment\n  target: {entity_id: counter.coffees}\n"
        "- condition: state\n  entity_id: light.porch_light\n  state: 'on'\n"
    ),
    "custom_templates/porch.jinja": (
        "{% macro lit() %}\n{{ is_state('light.porch_light', 'on') }}\n{% endmacro %}\n"
    ),
}
HELPERS = [
    {"helper_type": "template", "template_type": "sensor", "name": "Seen"}
    | {"state": f"{{{{ states('{LAMP}') }}}}"},
    {"helper_type": "group", "name": "Both", "entities": [LAMP, f"{LAMP}_2"]},
    {"helper_type": "utility_meter", "name": "Daily", "source": METER, "cycle": "daily"},
]
CARDS = [
    {"type": "entities", "entities": [LAMP, f"{LAMP}_2", METER]},
    {"type": "markdown", "content": f"{{{{ states('{LAMP}') }}}}"},
]


@pytest.fixture(scope="module")
async def porch(tmp_path_factory):
    options = {"files": FILES, "components": ["energy", "frontend"], "recorder": True}
    async with boot(tmp_path_factory.mktemp("porch"), **options) as house:
        await house.add("light", "Porch Light 2", device="Porch Light 2")
        house.builder = client = await house.client()
        for config in HELPERS:
            await applied(house, await client.call("ha_set", kind="helper", config=config))
        board = {"title": "Porch", "views": [{"cards": CARDS}]}
        await client.call("ha_set", kind="dashboard", config=board)
        device = {"type": "device", "stat_consumption": METER}
        await client.call("ha_set", kind="energy", config=device)
        await house.hass.async_block_till_done()
        yield house


async def applied(house, reply):
    if reply["status"] == "pending_approval":
        await house.ws("mcp_steward/changes/decide", change_id=reply["change_id"], approve=True)
    await house.hass.async_block_till_done()


async def users(house, name, client=None, **arguments):
    client = client or house.builder
    return (await client.call("ha_find_references", id=name, limit=500, **arguments))["used_by"]
