"""Creating, changing and deleting automations, scripts and scenes where they live."""

import pytest

from homeassistant.util.yaml import load_yaml
from tests.editing import approve, automation, replace, running, script, yaml_files
from tests.harness import boot

HALL = {"kind": "automation", "id": "hallway_motion_light"}
BASE = "homeassistant:\n  packages: !include_dir_named packages\nscript:\nscene:\n"


async def test_an_edit_changes_only_its_own_bytes(house):
    client, before = await house.client(), yaml_files(house)
    reply = await client.call("ha_set", **HALL, config={"alias": "Hall light"})
    assert (reply["status"], reply["file"], reply["line"]) == ("applied", "automations.yaml", 3)
    text = before["automations.yaml"].replace(b"alias: Hallway motion light", b"alias: Hall light")
    assert yaml_files(house) == before | {"automations.yaml": text}
    assert house.hass.states.get(reply["entity_id"]).name == "Hall light"


@pytest.mark.parametrize("saved", ["lf", "crlf and bom"])
async def test_an_edit_takes_effect_and_is_undone_byte_for_byte(house, saved):
    path = house.config_dir / "automations.yaml"
    if saved != "lf":
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    client, before = await house.client(), path.read_bytes()
    await client.call("ha_set", **HALL, patch=replace("/actions/0/data/brightness_pct", 20))
    assert path.read_bytes() == before.replace(b"brightness_pct: 60 #", b"brightness_pct: 20 #")
    house.entity("binary_sensor.hallway_motion").report(is_on=True)
    await house.hass.async_block_till_done()
    assert house.hass.states.get("light.hallway_ceiling").attributes["brightness"] == 51
    await client.call("ha_undo")
    assert path.read_bytes() == before


async def test_a_package_with_a_secret_is_edited_in_place(house):
    client, before = await house.client(), yaml_files(house)
    read = await client.call(
        "ha_get", kind="automations", id="Arm the alarm when everyone has left"
    )
    assert read["config"]["actions"][0]["data"] == {"code": "!secret alarm_code"}
    same = await client.call(
        "ha_set", kind="automation", id=read["id"], config=read["config"], replace=True
    )
    assert same["status"] == "unchanged"

    read["config"]["triggers"][0]["for"] = "00:20:00"
    reply = await client.call(
        "ha_set", kind="automation", id=read["id"], config=read["config"], if_hash=read["hash"]
    )
    assert (await approve(house, reply))["status"] == "applied"
    assert reply["file"] == "packages/security.yaml"
    text = before[reply["file"]].replace(b'"00:10:00"', b'"00:20:00"')
    assert yaml_files(house) == before | {reply["file"]: text}
    assert running(house)[read["entity_id"]][1]["actions"][0]["data"] == {"code": "73914862"}


async def test_a_new_one_lands_in_a_file_that_is_loaded(tmp_path):
    files = {
        "configuration.yaml": BASE + "automation: !include_dir_merge_list automations/\n",
        "automations/a.yaml": "[]",
    }
    async with boot(tmp_path, files=files) as house:
        client, before = await house.client(), yaml_files(house)
        reply = await client.call("ha_set", kind="automation", config=automation())
        named = await client.call(
            "ha_set", kind="automation", config=automation("Two"), file="packages/new.yaml"
        )
        orphan = await client.fail(
            "ha_set", kind="automation", config=automation("Three"), file="elsewhere.yaml"
        )
        assert reply["file"].startswith("automations/")
        assert "elsewhere.yaml" in orphan["error"]
        assert {it for it, data in yaml_files(house).items() if before.get(it) != data} == {
            reply["file"],
            named["file"],
        }
        await house.restart()
        assert {house.hass.states.get(it["entity_id"]).state for it in (reply, named)} == {"on"}


async def test_values_stay_what_they_were_sent_as(house):
    client = await house.client()
    config = automation(
        triggers=[
            {"trigger": "state", "entity_id": "light.porch_light", "to": "off"},
            {"trigger": "state", "entity_id": "light.porch_light", "to": None},
            {"trigger": "time", "at": "17:30"},
        ],
        conditions=[
            {
                "condition": "or",
                "conditions": ["{{ true }}", {"condition": "time", "after": "7:30"}],
            }
        ],
        variables={"pin": None, "zip": "0123", "empty": "", "text": "two\nlines"},
    )
    reply = await client.call("ha_set", kind="automation", config=config)
    assert load_yaml(house.config_dir / "automations.yaml")[-1] == {"id": "new_one", **config}
    assert (await client.call("ha_get", kind="automation", id=reply["entity_id"]))["config"] == {
        "id": "new_one",
        **config,
    }


async def test_any_script_and_namesakes(house):
    client = await house.client()
    aliases = ("Свет 🌙", "客厅灯", "客厅灯", "🌙", "⭐")
    replies = [
        await client.call("ha_set", kind="automation", config=automation(alias))
        for alias in aliases
    ]
    assert [house.hass.states.get(it["entity_id"]).name for it in replies] == list(aliases)
    assert len({it["entity_id"] for it in replies}) == len(aliases)
    assert "alias: Свет 🌙" in (house.config_dir / "automations.yaml").read_text()


async def test_old_syntax_is_kept_and_understood(tmp_path):
    old = (
        "- id: old\n  alias: Old\n  trigger:\n    platform: event\n    event_type: go\n  "
        "action:\n    - service: light.turn_on\n      entity_id: light.porch_light\n"
    )
    async with boot(tmp_path, files={"automations.yaml": old}) as house:
        client = await house.client()
        await client.call(
            "ha_set",
            kind="automation",
            id="old",
            patch=replace("/actions/0/service", "light.toggle"),
        )
        await client.call(
            "ha_set",
            kind="automation",
            id="old",
            config={"triggers": {"platform": "event", "event_type": "x"}},
        )
        assert (house.config_dir / "automations.yaml").read_text() == old.replace(
            "turn_on", "toggle"
        ).replace(": go", ": x")


@pytest.mark.parametrize(
    ("kind", "file", "text", "key"),
    [
        (
            "automation",
            "automations.yaml",
            "- alias: Plain\n  triggers: []\n  actions: []\n",
            "alias",
        ),
        ("scene", "scenes.yaml", "- name: Plain\n  entities: {light.porch_light: 'on'}\n", "name"),
    ],
)
async def test_one_without_an_id(tmp_path, kind, file, text, key):
    async with boot(tmp_path, files={file: text}) as house:
        client, before = await house.client(), running(house)
        reply = await client.call("ha_set", kind=kind, id=f"{kind}.plain", config={key: "Renamed"})
        assert (house.config_dir / file).read_text() == text.replace("Plain", "Renamed")
        assert house.hass.states.get(reply["id"]).name == "Renamed"
        await client.call("ha_undo")
        await client.call("ha_delete", kind=kind, id="Plain")
        assert house.hass.states.get(f"{kind}.plain") is None
        await client.call("ha_undo")
        assert (house.config_dir / file).read_text() == text
        assert running(house) == before


async def test_scenes_made_on_the_fly_stay(house):
    data = {"scene_id": "before", "snapshot_entities": ["light.porch_light"]}
    await house.hass.services.async_call("scene", "create", data, blocking=True)
    client = await house.client()
    await client.call(
        "ha_set", kind="scene", id="Cooking", patch=replace("/entities/light.kitchen_lamp", "off")
    )
    assert (await client.call("ha_operate", kind="scene", id="cooking", operation="run"))[
        "entities"
    ]["off"] == ["light.kitchen_lamp"]
    assert house.hass.states.get("scene.before")


async def test_every_fault_at_once_with_its_place(house):
    client, before = await house.client(), yaml_files(house)
    config = {
        "triggers": [{"trigger": "state", "entity_id": "binary_sensor.halway_motion", "too": "on"}],
        "conditions": ["{{ is_state('input_boolean.gest_mode', 'on') }}"],
        "actions": [
            {"action": "notify.mobile_app_nobody"},
            {
                "action": "light.turn_on",
                "target": {"area_id": "kichen", "label_id": "securty", "device_id": "nope"},
            },
            {"delay": "soon"},
        ],
    }
    faults = {
        it["path"]: it
        for it in (await client.fail("ha_set", kind="automation", config=config))["faults"]
    }
    assert {
        path: it.get("did_you_mean", [None])[0]
        for path, it in faults.items()
        if "notify" not in it["error"]
    } == {
        "/triggers/0/entity_id": "binary_sensor.hallway_motion",
        "/triggers/0/too": None,
        "/conditions/0": "input_boolean.guest_mode",
        "/actions/1/target/area_id": "kitchen",
        "/actions/1/target/label_id": "security",
        "/actions/1/target/device_id": None,
        "/actions/2/delay": None,
    }
    assert faults["/actions/0/action"]["error"] == "No service 'notify.mobile_app_nobody'."
    assert yaml_files(house) == before


async def test_service_data_is_checked(house):
    config = automation()
    config["actions"][0]["data"] = {"brightnes_pct": 5, "transition": "{{ 2 }}"}
    error = await (await house.client()).fail("ha_set", kind="automation", config=config)
    assert error["path"] == "/actions/0/data/brightnes_pct"
    assert "'brightness_pct'" in error["error"]


async def test_what_only_looks_like_a_name_is_none(house):
    config = automation(
        description="Was light.old_lamp",
        triggers=[{"trigger": "light.turned_on", "target": {"area_id": "kitchen"}}],
    )
    config["actions"] += [
        {
            "action": "scene.create",
            "data": {"scene_id": "kept", "snapshot_entities": "light.porch_light"},
        },
        {"action": "scene.turn_on", "target": {"entity_id": "scene.kept"}},
        {"event": "timer.done", "event_data": {"action": "door.open", "device_id": "mine"}},
        {
            "variables": {
                "a": "{{ states('light.' ~ room) }} {{ area_entities('Living Room') }} {{ trigger.id }}"
            }
        },
    ]
    assert "warnings" not in await (await house.client()).call(
        "ha_set", kind="automation", config=config
    )


async def test_missing_names_when_allowed_or_already_there(house):
    client = await house.client()
    later = await client.call(
        "ha_set", kind="automation", config=automation(entity="light.later"), allow_missing=True
    )
    old = await client.call(
        "ha_set", kind="automation", id="pantry_light", config={"alias": "Pantry"}
    )
    assert "light.later" in later["warnings"][0]
    assert (old["status"], len(old["warnings"])) == ("applied", 1)


async def test_a_broken_one_can_be_renamed_mended_and_broken_again(tmp_path):
    text = "- id: x\n  alias: Broken\n  triggers: []\n  actions:\n    - delay: soon\n"
    async with boot(tmp_path, files={"automations.yaml": text}) as house:
        client = await house.client()
        assert (
            await client.call("ha_set", kind="automation", id="x", config={"description": "Hm"})
        )["warnings"]
        await client.call("ha_set", kind="automation", id="x", patch=replace("/actions/0/delay", 5))
        assert house.hass.states.get("automation.broken").state == "on"
        await client.call("ha_undo")
        await client.call("ha_undo")
        assert (house.config_dir / "automations.yaml").read_text() == text


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"kind": "automaton", "id": "x", "config": {"alias": "x"}}, "automation"),
        (
            {"kind": "automation", "id": "hallway_motion_ligt", "config": {"alias": "x"}},
            "hallway_motion_light",
        ),
        ({**HALL}, "config or a patch"),
        ({**HALL, "create": True, "config": automation()}, "exists already"),
        ({**HALL, "config": {"id": "other"}}, "stays"),
        ({**HALL, "config": {"alias": "x"}, "if_hash": "stale"}, "changed since"),
        ({**HALL, "config": {"conditions": []}}, "if_hash"),
        ({**HALL, "config": automation(), "replace": True}, "if_hash"),
        ({**HALL, "patch": replace("/conditions", [])}, "if_hash"),
        ({**HALL, "patch": replace("/actions/4/x", 1)}, "list of 1"),
        ({**HALL, "patch": replace("/actions/[action=light.turn_of]/x", 1)}, "light.turn_on"),
        ({**HALL, "patch": [{"op": "test", "path": "/alias", "value": "x"}]}, "test failed"),
        ({**HALL, "patch": [{"path": "/alias"}]}, "needs an op"),
        (
            {**HALL, "patch": [{"op": "copy", "from": "/actions", "path": "/actions/-"}] * 40},
            "at most",
        ),
        ({**HALL, "config": {"description": "!secret nope"}}, "nope"),
        ({**HALL, "config": {"description": "!include secrets.yaml"}}, "secrets.yaml"),
        ({**HALL, "config": {"description": "x" * 300_000}}, "at most"),
        ({**HALL, "config": {"variables": {"a": "{{ 9 ** (9 ** 9) }}"}}}, "limit"),
        ({"kind": "automation", "config": automation(), "file": "../out.yaml"}, "out.yaml"),
        ({"kind": "script", "id": "Not A Slug", "create": True, "config": script()}, "slug"),
        (
            {"kind": "scene", "config": {"name": "x", "entities": {"light.porch_light": 5}}},
            "string",
        ),
        (
            {
                "kind": "blueprint",
                "id": "automation/../../x.yaml",
                "create": True,
                "config": {"a": 1},
            },
            "blueprint path",
        ),
    ],
)
async def test_a_bad_edit_names_its_cause_and_changes_nothing(shared_house, arguments, says):
    client, before = await shared_house.client(), yaml_files(shared_house)
    assert says in str(await client.fail("ha_set", **arguments))
    assert yaml_files(shared_house) == before


async def test_a_file_that_does_not_parse_is_named_and_never_written(house):
    path = house.config_dir / "automations.yaml"
    path.write_text(broken := path.read_text() + "- id: [unclosed\n")
    client = await house.client()
    assert "automations.yaml" in str(
        (await client.call("ha_list", kind="automation"))["unreadable"]
    )
    assert "automations.yaml" in str(await client.fail("ha_set", **HALL, config={"alias": "x"}))
    await client.raw("ha_set", kind="automation", config=automation())
    assert path.read_text() == broken


async def test_dry_run_and_hashes(house):
    client, before = await house.client(), yaml_files(house)
    step = {"op": "add", "path": "/actions/-", "value": '{"delay": 5}'}
    dry = await client.call(
        "ha_set", **HALL, patch=[step, *replace("/alias", "Hall")], dry_run=True
    )
    assert dry["diff"].splitlines()[1:] == [
        "- alias: Hallway motion light",
        "+ alias: Hall",
        "@@ /actions/1",
        "+ - delay: 5",
    ]
    assert yaml_files(house) == before

    current = (await client.call("ha_get", **HALL, path="/actions/0/data"))["hash"]
    for change in ({"config": {"conditions": []}}, {"patch": step}):
        current = (await client.call("ha_set", **HALL, **change, if_hash=current))["hash"]
    path = house.config_dir / "automations.yaml"
    path.write_text(path.read_text().replace("pct: 60", "pct: 61"))
    assert (await client.fail("ha_set", **HALL, patch=step, if_hash=current))["code"] == "conflict"


async def test_yaml_sent_as_text(house):
    config = "alias: As text\nsequence:\n  - action: light.turn_on\n    target: {entity_id: light.porch_light}\n"
    client = await house.client()
    assert (await client.call("ha_set", kind="Script", config=config))[
        "entity_id"
    ] == "script.as_text"
    await client.call("ha_operate", kind="script", id="As text", operation="run")
    assert house.calls == [("light.porch_light", "turn_on")]


async def test_deleting_what_is_in_use(house):
    client = await house.client()
    error = await client.fail("ha_delete", kind="scene", id="movie_night")
    assert error["used_by"] == [
        "script movie_time at /sequence/0/target/entity_id (scripts.yaml:6)"
    ]
    steps = [
        {"op": "delete", "kind": kind, "id": key}
        for kind, key in (("scene", "movie_night"), ("script", "movie_time"))
    ]
    keeps_using = [steps[0], {"kind": "script", "id": "movie_time", "config": {"icon": "mdi:film"}}]
    assert "scene.movie_night" in str(await client.fail("ha_apply", changes=keeps_using))
    await client.call("ha_apply", changes=steps)
    assert (
        house.hass.states.get("scene.movie_night")
        is house.hass.states.get("script.movie_time")
        is None
    )
    await client.call("ha_undo")
    assert (await client.call("ha_delete", kind="scene", id="movie_night", force="true"))[
        "warnings"
    ]


async def test_listing_and_searching_inside(house):
    client = await house.client()
    (line,) = (await client.call("ha_list", kind="automation", filter="security"))["objects"]
    assert (line["id"], line["state"]) == ("arm_when_empty", "on")

    async def inside(query, **more):
        return [
            (it["id"], it["path"])
            for it in (await client.call("ha_search", query=query, **more))["results"]
            if "path" in it
        ]

    assert await inside("input_boolean.guest_mode") == [
        ("hallway_motion_light", "/conditions/0/entity_id")
    ]
    assert await inside("water washing machine", kinds="automation") == [
        ("leak_warning", "/actions/0/data/message")
    ]
    await client.call("ha_set", kind="script", config=script() | {"description": "Zeppelin"})
    assert await inside("zepelin") == [("new_script", "/description")]
    assert await inside("73914862") == []
