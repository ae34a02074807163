"""Finding, editing and adding objects where they live."""

import pytest

from custom_components.mcp_steward.model.errors import Code, StewardError
from custom_components.mcp_steward.yamledit import Tagged

UI = "automation: !include automations.yaml\n"
PACKAGES = "homeassistant:\n  packages: !include_dir_named packages\n"
AUTOMATIONS = """\
# Night
- id: night
  alias: Night  # at ten
  actions:
    - action: alarm_control_panel.alarm_arm_home
      data:
        code: !secret alarm_code

# - id: old
#   alias: Old

- id: morning
  alias: Morning
  conditions:
    - condition: or
      conditions: [x, y]
"""
HOME = {"configuration.yaml": UI, "automations.yaml": AUTOMATIONS, "secrets.yaml": "alarm_code: 42"}


@pytest.mark.parametrize(("key", "alias"), [("night", "Night"), ("morning", "Morning")])
def test_saving_keeps_comments_secrets_and_nested_conditions(folder, key, alias):
    draft = folder.fill(HOME)
    [found] = draft.find("automation", key)
    draft.update(found, found.data)
    assert draft.changes() == []
    assert draft.update(found, found.data | {"alias": "New"}).data["alias"] == "New"
    assert folder.texts() == HOME
    folder.commit(draft)
    expected = AUTOMATIONS.replace(f"alias: {alias}", "alias: New")
    assert folder.texts() == HOME | {"automations.yaml": expected}


def test_a_secret_is_a_tag_until_resolved(folder):
    draft = folder.fill(HOME)
    night, morning = draft.objects("automation")
    assert (morning.file, morning.path, morning.line) == ("automations.yaml", (1,), 12)
    resolved = draft.resolve(night.file, night.data)
    assert resolved["actions"].pop()["data"] == {"code": 42}
    assert night.data["actions"][0]["data"] == {"code": Tagged("!secret", "alarm_code")}


def test_new_objects_get_files_in_an_included_folder(folder):
    files = {"configuration.yaml": "automation: !include_dir_merge_list automations/\n"}
    draft = folder.fill(files)
    draft.add("automation", "1", {"alias": "Свет 🌙", "triggers": [{"to": "off", "at": "17:30"}]})
    draft.add("automation", "2", {"alias": "客厅灯"})
    draft.add("automation", "3", {"alias": "客厅灯"})
    draft.add("automation", "4", {"alias": "Secrets"})
    folder.commit(draft)
    assert folder.texts() == files | {
        "automations/svet.yaml": (
            '- id: "1"\n  alias: Свет 🌙\n  triggers:\n    - to: "off"\n      at: "17:30"\n'
        ),
        "automations/ke_ting_deng.yaml": '- id: "2"\n  alias: 客厅灯\n',
        "automations/ke_ting_deng_2.yaml": '- id: "3"\n  alias: 客厅灯\n',
        "automations/secrets_2.yaml": '- id: "4"\n  alias: Secrets\n',
    }


@pytest.mark.parametrize(
    ("files", "named", "file", "text"),
    [
        (
            {
                "configuration.yaml": "automation: !include_dir_list a\n"
                "automation ui: !include automations.yaml\n",
                "automations.yaml": "[]",
            },
            None,
            "automations.yaml",
            "- id: new\n",
        ),
        ({"configuration.yaml": UI}, None, "automations.yaml", "- id: new\n"),
        (
            {"configuration.yaml": UI, "automations.yaml": "id: 'one'  # alone\n"},
            None,
            "automations.yaml",
            "- id: 'one'  # alone\n- id: new\n",
        ),
        (
            {"configuration.yaml": PACKAGES, "automations.yaml": "[]"},
            None,
            "packages/automations.yaml",
            "automation:\n  - id: new\n",
        ),
        (
            {"configuration.yaml": PACKAGES, "packages/hall.yaml": "# Hall\nsun:\n"},
            "./packages/hall.yaml",
            "packages/hall.yaml",
            "# Hall\nsun:\nautomation:\n  - id: new\n",
        ),
        (
            {"configuration.yaml": PACKAGES.replace("dir_named", "dir_merge_named")},
            "packages/up/hall.yaml",
            "packages/up/hall.yaml",
            "hall:\n  automation:\n    - id: new\n",
        ),
    ],
)
def test_where_a_new_object_goes(folder, files, named, file, text):
    draft = folder.fill(files)
    assert draft.add("automation", "new", {}, named).file == file
    assert [(change.file, change.after) for change in draft.changes()] == [(file, text)]


@pytest.mark.parametrize(
    ("configuration", "file", "cause"),
    [
        ("sun:\n", None, "add `automation: !include automations.yaml`"),
        (UI, "other.yaml", "would not load a new automation from other.yaml"),
        (PACKAGES, "packages/a.yml", "would not load"),
        (PACKAGES, "packages/My Room.yaml", "Call the file my_room.yaml"),
        (PACKAGES, "packages/sub/hall.yaml", "package named hall already"),
    ],
)
def test_no_orphan_is_written(folder, configuration, file, cause):
    files = {"configuration.yaml": configuration, "automations.yaml": "", "packages/hall.yaml": ""}
    draft = folder.fill(files)
    with pytest.raises(StewardError, match=cause):
        draft.add("automation", "new", {}, file)
    assert draft.changes() == []


def test_a_new_script_does_not_unload_those_of_packages(folder):
    configuration = PACKAGES + "script: !include_dir_list scripts\n"
    draft = folder.fill({"configuration.yaml": configuration, "packages/a.yaml": "script: {a: }"})
    draft.add("script", "b", {"sequence": []})
    assert [found.key for found in draft.objects("script")] == ["a", "b"]


def test_an_included_item_is_removed_at_its_present_index(folder):
    configuration = "scene:\n- id: a\n- !include b.yaml\n- id: c\n"
    draft = folder.fill({"configuration.yaml": configuration, "b.yaml": "id: b"})
    for found in draft.objects("scene")[:2]:
        draft.remove(found)
    assert draft.read("configuration.yaml") == "scene:\n- id: c\n"


def test_a_scene_is_added_beside_another_platform(folder):
    draft = folder.fill({"configuration.yaml": "scene:\n  platform: other\n"})
    draft.add("scene", "a", {})
    assert draft.read("configuration.yaml") == "scene:\n  - platform: other\n  - id: a\n"


def test_duplicates_are_all_found_and_not_added_to(folder):
    draft = folder.fill(
        {
            "configuration.yaml": PACKAGES + "automation: [{id: 7}]\n",
            "packages/a.yaml": "automation:\n- id: '7'\n",
        }
    )
    places = [(found.file, found.line) for found in draft.find("automation", "7")]
    assert places == [("configuration.yaml", 3), ("packages/a.yaml", 2)]
    with pytest.raises(StewardError, match="exists already"):
        draft.add("automation", "7", {})


def test_a_file_goes_with_its_only_object_unless_still_included(folder):
    configuration = "script:\n  a: !include a.yaml\n  b: !include b.yaml\n  c: !include b.yaml\n"
    configuration += "scene: !include_dir_list scenes\n"
    draft = folder.fill(
        {"configuration.yaml": configuration, "a.yaml": "x: 1", "b.yaml": "x: 2"}
        | {"scenes/one.yaml": "id: one"}
    )
    for found in [*draft.objects("script")[:2], *draft.objects("scene")]:
        draft.remove(found)
    assert [change.after is None for change in draft.changes()] == [False, True, True]
    folder.commit(draft)
    assert folder.texts() == {
        "configuration.yaml": "script:\n  c: !include b.yaml\nscene: !include_dir_list scenes\n",
        "b.yaml": "x: 2",
    }


def test_an_object_without_an_id_is_found_again_after_it_moved(folder):
    draft = folder.fill({"configuration.yaml": "automation:\n- alias: A\n- alias: B\n- alias: C\n"})
    first, second, _ = draft.objects("automation")
    draft.remove(first)
    assert draft.update(second, {"id": "b", "alias": "B"}).key == "b"
    assert draft.read("configuration.yaml") == "automation:\n- id: b\n  alias: B\n- alias: C\n"
    with pytest.raises(StewardError, match="no longer"):
        draft.remove(first)


def test_a_broken_file_is_reported_and_left_alone(folder):
    files = {"configuration.yaml": UI + PACKAGES, "automations.yaml": "- id: a\n oops: [\n"}
    draft = folder.fill(files | {"packages/a.yaml": "automation: {id: b}"})
    assert [found.key for found in draft.objects("automation")] == ["b"]
    assert [(p.file, p.line, p.fatal) for p in draft.problems] == [("automations.yaml", 2, True)]
    for file in (None, "automations.yaml"):
        with pytest.raises(StewardError, match=r"automations\.yaml is not valid YAML: line 2"):
            draft.add("automation", "new", {}, file)
    with pytest.raises(StewardError, match="not valid YAML"):
        draft.write("blueprints/a.yaml", "a: [")
    assert draft.changes() == []


def test_a_circle_of_includes_is_reported(folder):
    draft = folder.fill(
        {"configuration.yaml": "scene: !include a.yaml", "a.yaml": "- !include a.yaml"}
    )
    assert not draft.objects("scene")
    assert [problem.message for problem in draft.problems] == ["a.yaml includes itself."]


@pytest.mark.parametrize(
    ("tag", "code", "cause"),
    [
        (Tagged("!secret", "nope"), Code.NOT_FOUND, "secret nope is not defined"),
        (Tagged("!include", "nope.yaml"), Code.NOT_FOUND, "nope.yaml does not exist"),
        (Tagged("!include", "automations.yaml"), Code.INVALID, "includes itself"),
        (Tagged("!env_var", "STEWARD_UNSET"), Code.INVALID, "STEWARD_UNSET is not set"),
        (Tagged("!secrte", "a"), Code.INVALID, "does not know the tag"),
        (Tagged("!include", "secrets.yaml"), Code.DENIED, "holds secrets"),
        (Tagged("!include", "../outside.yaml"), Code.DENIED, "not inside"),
        (Tagged("!include_dir_list", ".storage"), Code.DENIED, "hidden"),
    ],
)
def test_a_tag_that_would_not_load_or_may_not_is_never_written(folder, tag, code, cause):
    draft = folder.fill(HOME)
    with pytest.raises(StewardError, match=cause) as caught:
        draft.update(draft.objects("automation")[1], {"alias": tag})
    assert caught.value.code is code
    assert draft.changes() == []


def test_resolving_takes_the_nearest_secret_and_the_environment(folder, monkeypatch):
    monkeypatch.setenv("STEWARD_SET", "yes")
    draft = folder.fill({"secrets.yaml": "a: top\nb: top", "p/secrets.yaml": "a: near"})
    tags = [Tagged("!secret", "a"), Tagged("!secret", "b")]
    tags += [Tagged("!env_var", "STEWARD_SET no"), Tagged("!env_var", "STEWARD_UNSET or this")]
    assert draft.resolve("p/x.yaml", tags) == ["near", "top", "yes", "or this"]


def test_the_owners_includes_are_read_anywhere_but_not_written(folder):
    draft = folder.fill(
        {"configuration.yaml": "script: !include ../outside.yaml", "../outside.yaml": "a: {x: 1}"}
    )
    [found] = draft.objects("script")
    assert (found.file, draft.resolve(found.file, found.data)) == ("../outside.yaml", {"x": 1})
    with pytest.raises(StewardError, match="not inside"):
        draft.update(found, {"x": 2})


def test_updates_in_several_files_each_see_the_ones_before(folder):
    one, two = "- {id: a, alias: A}\n- {id: b, alias: B}\n", "- {id: c, alias: C}\n"
    files = {"configuration.yaml": "automation: !include_dir_merge_list rules\n"}
    draft = folder.fill(files | {"rules/one.yaml": one, "rules/two.yaml": two})
    for key in "acbca":
        [found] = draft.find("automation", key)
        draft.update(found, found.data | {"alias": found.data["alias"] + "x"})
    [found] = draft.find("automation", "c")
    draft.update(found, found.data | {"id": "d"})
    assert draft.find("automation", "c") == []
    assert [(it.key, it.data["alias"]) for it in draft.objects("automation")] == [
        ("a", "Axx"),
        ("b", "Bx"),
        ("d", "Cxx"),
    ]
