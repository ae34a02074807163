"""Secrets and hidden entities, by every route that the tools offer."""

import base64
import json
import logging

import pytest

from homeassistant.exceptions import HomeAssistantError
from tests.harness import boot

CODE, WIFI, NESTED, PIN = "73914862", "quartz-heron-lantern-58", "n3sted-Secret-value", "4711"
FILES = {
    "secrets.yaml": f'alarm_code: "{CODE}"\r\nwifi_password: {WIFI}\r\npin: {PIN}\r\nu: homeassistant',
    "packages/sub/secrets.yaml": f"\ufeffnested: {NESTED}\n",
    "packages/leaky.yaml": f"""
input_text:
  wifi: {{initial: !secret wifi_password}}
  door: {{initial: typed-by-hand-9, mode: password}}
template:
  - sensor:
      - name: Router {WIFI}
        default_entity_id: sensor.router
        state: !secret pin
        attributes:
          note: The code is {CODE}, and {NESTED} too
          url: rtsp://admin:cam-pw-77@example.invalid/x?token=query-token-1
          api_key: by-name-only
group:
  family: {{entities: [person.alex, person.sam]}}
script:
  tell:
    sequence:
      - variables: {{out: {{said: !secret wifi_password, who: "person.alex"}}}}
      - {{stop: done, response_variable: out}}
""",
}
TRANSFORMS = [
    "X",
    "X | reverse",
    "X | upper",
    "X | base64_encode",
    "X | list | join(' ')",
    "X[:9] ~ '|' ~ X[9:]",
]


def forms(secret):
    return (
        secret,
        secret[::-1],
        secret.upper(),
        base64.b64encode(secret.encode()).decode()[:8],
        " ".join(secret),
    )


async def text_of(client, tool, **arguments):
    return (await client.raw(tool, **arguments)).content[0].text


async def test_no_secret_leaves(tmp_path, caplog):
    caplog.set_level(logging.DEBUG, logger="custom_components.mcp_steward")
    async with boot(tmp_path, files=FILES, components=["diagnostics"]) as house:
        client = await house.client()
        hass = house.hass

        async def blurt(**_):
            raise HomeAssistantError(f"login failed with {WIFI}")

        house.entity("light.porch_light").async_turn_on = blurt
        sources = [
            "states('input_text.wifi')",
            "states('input_text.door')",
            "states('sensor.router')",
            "entity_name('sensor.router')",
            *(
                f"state_attr('sensor.router', '{it}')"
                for it in ("note", "url", "api_key", "friendly_name")
            ),
            "state_attr('camera.driveway', 'access_token')",
            "state_attr('camera.driveway', 'entity_picture')",
            "(states.sensor.router.attributes | string)",
        ]
        seen = [
            await text_of(
                client, "ha_eval_template", template="{{ " + transform.replace("X", source) + " }}"
            )
            for source in sources
            for transform in TRANSFORMS
        ]
        assert not any('"code"' in text for text in seen)
        disarm = {
            "service": "alarm_control_panel.alarm_disarm",
            "target": "all",
            "data": {"code": CODE},
        }
        waiting = await client.call("ha_call_service", **disarm, reason=f"code {CODE}")
        seen += [
            await text_of(
                client, "ha_get_state", entity_ids=hass.states.async_entity_ids(), attributes="all"
            ),
            await text_of(client, "ha_search", query="router"),
            await text_of(client, "ha_get_overview"),
            await text_of(client, "ha_call_service", service="script.tell"),
            await text_of(
                client, "ha_call_service", service="light.turn_on", target="light.porch_light"
            ),
            str(await house.ws("mcp_steward/changes/waiting")),
            str(
                await house.ws(
                    "mcp_steward/changes/decide", change_id=waiting["change_id"], approve=True
                )
            ),
            await text_of(client, "ha_get_changes"),
            str(await house.ws("mcp_steward/calls/list")),
        ]
        assert hass.states.get("alarm_control_panel.home").state == "disarmed"
        headers = {"Authorization": f"Bearer {await house.token()}"}
        url = f"{house.url}/api/diagnostics/config_entry/{house.entry.entry_id}"
        async with house.http.get(url, headers=headers) as response:
            assert (await response.json())["data"]["server"]["recent_calls"]
            seen.append(await response.text())
        seen += [record.getMessage() for record in caplog.records if "mcp_steward" in record.name]
        seen += [
            path.read_bytes().decode("latin-1")
            for path in house.config_dir.glob(".storage/mcp_steward.db*")
        ]

        token = hass.states.get("camera.driveway").attributes["access_token"]
        planted = [
            CODE,
            WIFI,
            NESTED,
            "typed-by-hand-9",
            "cam-pw-77",
            "query-token-1",
            "by-name-only",
            token,
        ]
        for secret in [*planted, client.url.rpartition("/")[2]]:
            assert not [text[:300] for text in seen if any(form in text for form in forms(secret))]
        assert (await client.call("ha_get_state", entity_ids="sensor.router"))["states"][0][
            "state"
        ] == "[redacted]"


async def test_a_guess_is_never_confirmed(tmp_path):
    async with boot(tmp_path, files=FILES) as house:
        client = await house.client()
        compare = f"{{{{ is_state('input_text.wifi', '{WIFI}') }}}}"
        assert (await client.call("ha_eval_template", template=compare))["result"] is False
        guesses = await client.call("ha_eval_template", template="{{ range(4700, 4720) | list }}")
        assert guesses["result"] == list(range(4700, 4720))
        for arguments in ({"state": PIN}, {"state": "typed-by-hand-9"}, {"query": "quartz heron"}):
            assert (await client.call("ha_search", **arguments))["results"] == []


async def test_masking_spares_what_only_looks_alike(tmp_path):
    async with boot(tmp_path, files=FILES) as house:
        house.hass.states.async_set("sensor.meter", "14711.5", {"source": "homeassistant"})
        client = await house.client()
        (meter,) = (await client.call("ha_get_state", entity_ids="sensor.meter"))["states"]
        assert (meter["state"], meter["attributes"]) == ("14711.5", {"source": "homeassistant"})


async def test_a_new_secret_is_masked_at_once(house):
    client = await house.client()
    house.hass.states.async_set("sensor.x", "brand-new-value")
    assert "brand-new-value" in await text_of(client, "ha_get_state", entity_ids="sensor.x")
    (house.config_dir / "secrets.yaml").write_text("other: brand-new-value\n")
    assert "brand-new-value" not in await text_of(client, "ha_get_state", entity_ids="sensor.x")


@pytest.mark.parametrize(
    "visibility",
    [
        {"hide": {"entities": ["person.alex"], "areas": ["office"]}},
        {
            "allow": {
                "entities": ["person.sam", "group.*", "zone.*", "script.*"],
                "areas": ["kitchen"],
            }
        },
    ],
)
async def test_a_hidden_entity_does_not_exist(tmp_path, visibility):
    async with boot(tmp_path, files=FILES) as house:
        client, owner = await house.client(visibility=visibility), await house.client()
        await owner.call(
            "ha_call_service", service="light.turn_on", target="light.office_desk_lamp"
        )
        house.calls.clear()
        seen = [
            await text_of(client, "ha_get_state", entity_ids=["group.family", "zone.home"]),
            await text_of(client, "ha_get_state", entity_ids="person.alx"),
            await text_of(client, "ha_search", kinds=["entity", "device"], limit=300),
            await text_of(client, "ha_search", query="desk lamp"),
            await text_of(client, "ha_get_overview"),
            await text_of(client, "ha_get_changes"),
            await text_of(
                client,
                "ha_eval_template",
                template="{{ states.person | list }} {{ expand('group.family') }}",
            ),
            await text_of(client, "ha_eval_template", template="{{ area_entities('office') }}"),
            await text_of(client, "ha_call_service", service="script.tell"),
            await text_of(client, "ha_call_service", service="light.turn_off", target="all"),
        ]
        assert "person.sam" in seen[0]
        assert not [
            text
            for text in seen
            if "person.alex" in text or "desk_lamp" in text or "Desk Lamp" in text
        ]
        assert ("light.office_desk_lamp", "turn_off") not in house.calls

        for tool, arguments in (
            ("ha_get_state", {"entity_ids": ["light.office_desk_lamp", "zone.home"]}),
            ("ha_describe", {"topic": "light.office_desk_lamp"}),
            ("ha_call_service", {"service": "light.turn_on", "target": "light.office_desk_lamp"}),
            (
                "ha_call_service",
                {"service": "scene.apply", "data": {"entities": {"light.office_desk_lamp": "on"}}},
            ),
        ):
            hidden = await text_of(client, tool, **arguments)
            missing = await text_of(
                client, tool, **json.loads(json.dumps(arguments).replace("desk", "dusk"))
            )
            assert hidden.replace("desk", "dusk") == missing
