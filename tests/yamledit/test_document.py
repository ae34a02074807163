"""The exact text that each kind of edit gives."""

from datetime import date
from enum import StrEnum

import pytest

from custom_components.mcp_steward.yamledit import Document, Tagged, YamlEditError, document, dump

AUTOMATIONS = """\
# My automations

# Hall
- id: hall
  alias: Hall light   # by the door
  triggers:
  - trigger: state
    to: 'on'
  actions:
  # First the light
  - action: light.turn_on  # warm
  # Then the alarm
  - action: alarm_control_panel.alarm_disarm
    data: {code: !secret alarm_code}

# - id: retired
#   alias: Retired

- id: porch
  alias: "Porch"
  # mode: restart

# Shed
- id: shed
"""


def test_only_the_changed_value_is_rewritten():
    before = Document.parse(AUTOMATIONS)
    after = before.set((0,), before.get((0,)) | {"alias": "Hallway"})
    assert after.text == AUTOMATIONS.replace("Hall light", "Hallway")
    assert after.get((0, "actions", 1, "data", "code")) == Tagged("!secret", "alarm_code")
    assert before.text == AUTOMATIONS
    assert before.get((0, "alias")) == "Hall light"


def test_a_deleted_item_takes_only_its_own_comments():
    own = '- id: porch\n  alias: "Porch"\n  # mode: restart\n\n'
    assert Document.parse(AUTOMATIONS).delete((1,)).text == AUTOMATIONS.replace(own, "")


def test_a_new_item_follows_the_file_and_can_be_taken_out_again():
    new = {"id": "1", "alias": "Свет 🌙", "triggers": [{"to": "off", "at": "17:30"}], "x": "a\nb\n"}
    after = Document.parse(AUTOMATIONS).insert((3,), new)
    assert after.text == AUTOMATIONS + (
        '\n- id: "1"\n  alias: Свет 🌙\n  triggers:\n  - to: "off"\n    at: "17:30"\n'
        "  x: |\n    a\n    b\n"
    )
    assert after.delete((3,)).text == AUTOMATIONS


def test_list_items_are_matched_by_content():
    before = Document.parse(AUTOMATIONS)
    light, alarm = before.get((0, "actions"))
    after = before.set((0, "actions"), [{"delay": 5}, light | {"enabled": False}, alarm])
    assert after.text == AUTOMATIONS.replace("  # First", "  - delay: 5\n  # First").replace(
        "# warm\n", "# warm\n    enabled: false\n"
    )


def test_lines():
    found = Document.parse(AUTOMATIONS)
    paths = [(), (0,), (0, "actions"), (0, "actions", 1, "data", "code"), (1, "alias"), (2,)]
    assert [found.line(path) for path in paths] == [4, 4, 9, 14, 20, 24]
    shared = Document.parse("a: &a\n  b: {c: 1}\nd: *a\ne:\n  f: 1\n  <<: *a\n")
    assert [shared.line(path) for path in [("d", "b", "c"), ("e", "b"), ("e", "b", "c")]] == [
        3,
        6,
        6,
    ]


SETS = [
    ("", (), [{"a": 1}], "- a: 1\n"),
    ("[]", (), [1], "- 1\n"),
    ("# note", ("a",), 1, "# note\na: 1\n"),
    ("---\n", ("a",), 1, "---\na: 1\n"),
    ("--- {}  # none\n", ("a",), 1, "---\na: 1  # none\n"),
    ("a: []  # none\n", ("a",), [1], "a:  # none\n  - 1\n"),
    ("a:  # all\n- 1\nb: 2\n", ("a",), [], "a: []  # all\nb: 2\n"),
    ("a:\n", ("a", "b", "c"), 1, "a:\n  b:\n    c: 1\n"),
    ("\ufeffa: 🌙\r\nb: 1", ("c",), "x\ny", "\ufeffa: 🌙\r\nb: 1\r\nc: |-\r\n  x\r\n  y"),
    ("a: 1\rb: 2\r", ("c",), 3, "a: 1\rb: 2\rc: 3\r"),
    ("a: >\n  x", ("b",), 1, "a: >-\n  x\nb: 1"),
    ("a:\n    b: 1\n", ("c",), {"d": [1]}, "a:\n    b: 1\nc:\n    d:\n        - 1\n"),
    ("a: 1\n", ("a",), 1.0, "a: 1.0\n"),
    ("a: 1\n", ("a",), True, "a: true\n"),
    ("a: {b: on, c: 0x10}\n", ("a",), {"c": 16, "b": True}, "a: {b: on, c: 0x10}\n"),
    ("a: 'x'\n", ("a",), "y", "a: 'y'\n"),
    ("a: !secret x\n", ("a",), Tagged("!secret", "y"), "a: !secret y\n"),
    ("a: [x, y]\n", ("a",), ["x", "p,q", "y", "z"], 'a: [x, "p,q", y, z]\n'),
    ("a: [\n  x,  # 1\n  y  # 2\n]\n", ("a",), ["y", "z"], "a: [\n  y,  # 2\n  z,\n]\n"),
    ("a: {b, c: }\n", ("a",), {"b": 1, "c": 2}, "a: {b: 1, c: 2 }\n"),
    ("a: [b: 1]\n", ("a", 0, "c"), 2, "a: [{b: 1, c: 2}]\n"),
    ("? a\n? b\n: 1  # one\n", (), {"a": 0, "b": 2}, "? a\n: 0\n? b\n: 2  # one\n"),
    ("a: >\n  x light.a\n  y\n", ("a",), "x light.b y\n", "a: >\n  x light.b\n  y\n"),
    ("a: 'it''s b\n  c'\n", ("a",), "it's d c", "a: 'it''s d\n  c'\n"),
    ("a: >-  # t\n  x\n", ("a",), "{{ y }}", "a: >-  # t\n  {{ y }}\n"),
    ("a: x\n    # deep\n", ("a",), "y\nz", 'a: "y\\nz"\n    # deep\n'),
    ("- a: 'x'  # 1\n- b\n- c\n", (), ["b", "c", {"a": "x"}], "- b\n- c\n- a: 'x'  # 1\n"),
    ("a:\n  b: 'x'  # 1\n", ("a",), [{"b": "x"}, 2], "a:\n  - b: 'x'  # 1\n  - 2\n"),
    ("a: 1\na: 2\n", ("a",), 3, "a: 1\na: 3\n"),
    ('a: "\\ud83c"\nb: 1\n', ("b",), 2, 'a: "\\ud83c"\nb: 2\n'),
    ("-\n a: 1\n", (), [{"a": 1}, {"b": 2}], "-\n a: 1\n- b: 2\n"),
    (
        "a:\n  # b\n  b: 'x'  # 1\n",
        ("a",),
        [{"b": "x", "c": 1}],
        "a:\n  # b\n  - b: 'x'  # 1\n    c: 1\n",
    ),
    (
        "a:\n- b: x  # 1\n  # c\n  c: y\n",
        ("a",),
        {"b": "x", "c": "y"},
        "a:\n  b: x  # 1\n  # c\n  c: y\n",
    ),
    ("service: 'x'  # 1\nb: 2\n", (), {"b": 2, "action": "x"}, "action: 'x'  # 1\nb: 2\n"),
    ("b: 2\nold: x  # 1\n", (), {"new": "x", "b": 2}, "new: x  # 1\nb: 2\n"),
    ("a:\n  # later\n  []\n", ("a",), [1], "a:\n  # later\n  - 1\n"),
    ("a: {b: }\n", ("a", "c"), 1, "a: {b: , c: 1 }\n"),
    ("a: [? b]\n", ("a", 0, "c"), 1, "a: [{b: null, c: 1}]\n"),
    # Shared values: only the one that is named changes.
    ("a: &x {k: 1}\nb: *x\n", ("b", "k"), 2, "a: &x {k: 1}\nb:\n  k: 2\n"),
    ("a: &x {k: 1}\nb: *x\n", ("a", "k"), 2, "a: &x {k: 2}\nb:\n  k: 1\n"),
    ("a: &x [1]\nb: *x\nc: *x\n", ("a", 0), 2, "a: [2]\nb: &x\n  - 1\nc: *x\n"),
    ("a: &x 1\nb: *x\n", (), {"a": 2, "b": 2}, "a: &x 2\nb: *x\n"),
    ("a: &x {k: 1}\nb:\n  <<: *x\n", ("b", "k"), 2, "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n"),
]


@pytest.mark.parametrize(("before", "path", "value", "after"), SETS)
def test_set(before, path, value, after):
    assert Document.parse(before).set(path, value).text == after


DELETES = [
    ("# head\n- 1\n# foot\n", (0,), "# head\n[]\n# foot\n"),
    ("a: 1\n", ("a",), "{}\n"),
    ("- a: 1\n  b: 2\n", (0, "a"), "- b: 2\n"),
    ("- a: 1\n  # about b\n  b: 2\n", (0, "a"), "- # about b\n  b: 2\n"),
    ("- x  # 1\n- x  # 2\n", (0,), "- x  # 2\n"),
    ("- x  # 1\n- x  # 2\n", (1,), "- x  # 1\n"),
    ("- 1\n\n- 2\n\n- 3\n", (0,), "- 2\n\n- 3\n"),
    ("[1, 2, 3]", (2,), "[1, 2]"),
    ("a: |\n  x\nb: 1", ("b",), "a: |\n  x\n"),
    ("a: 1\nb: 2\na: 3\n", ("a",), "b: 2\n"),
    ("- &x {k: 1}\n- *x\n- <<: *x\n", (0,), "- &x\n  k: 1\n- <<: *x\n"),
    ("a: &x {k: 1, j: 2}\nb:\n  <<: *x\n", ("b", "k"), "a: &x {k: 1, j: 2}\nb:\n  j: 2\n"),
]


@pytest.mark.parametrize(("before", "path", "after"), DELETES)
def test_delete(before, path, after):
    assert Document.parse(before).delete(path).text == after


def test_rename_keeps_the_value_and_its_place():
    before = Document.parse("a:  # note\n  b: 'x'\nc: 1\n")
    assert before.rename(("a",), "on").text == "'on':  # note\n  b: 'x'\nc: 1\n"


@pytest.mark.parametrize("text", ["off", "17:30", "7:30", "07:30", "12:00:00", "0123", "1e3", "~"])
def test_ambiguous_text_is_quoted(text):
    assert dump({"at": text}) == f'at: "{text}"\n'


def test_dump_is_plain_to_read():
    class Mode(StrEnum):
        SINGLE = "single"

    shared = ("客厅灯", "word " * 40 + "end")
    assert dump({"a": shared, "b": shared, "mode": Mode.SINGLE, "day": date(2026, 1, 2)}) == (
        f"a:\n  - 客厅灯\n  - {shared[1]}\nb:\n  - 客厅灯\n  - {shared[1]}\n"
        "mode: single\nday: 2026-01-02\n"
    )


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50))
DEEP_ALIASES = "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(70))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a: 1\n b: 2\n", 2, "mapping values are not allowed"),
        ("a:\n\tb: 1\n", 2, "line 2 has a tab"),
        ("- a:\xa0x\n  b: 1\n", 2, "line 1 has a no-break space"),
        ("a: 1\nb: {{ x }}\n", 2, "template needs quotes"),
        ("a: 1\n---\nb: 2\n", 2, "second document"),
        ("a: 1\nb: \x00\n", 2, "U.0000"),
        ("a: 2026-13-45\n", 1, "put it in quotes"),
        ("a: &x [*x]\n", 1, "anchor &x"),
        ("a: &x 1\nb: &x 2\n", 2, "defined twice"),
        ("<<: !include a.yaml\n", 1, "takes a mapping"),
        ("a: !!python/name:os.getcwd\n", 1, "cannot be read"),
        pytest.param("[" * 100_000, 1, "64 levels", id="deep"),
        pytest.param(DEEP_ALIASES, 64, "64 levels", id="deep aliases"),
        pytest.param(BOMB, 16, "too much data", id="bomb"),
    ],
)
def test_unreadable_text_names_line_and_cause(text, line, cause):
    with pytest.raises(YamlEditError, match=cause) as caught:
        Document.parse(text)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("verb", "arguments", "cause"),
    [
        ("get", (("x", "y"),), "nothing at /x$"),
        ("delete", (("a", 1),), "nothing at /a/1"),
        ("set", (("a", -1), 1), "nothing at /a/-1"),
        ("set", (("b", "c"), 1), "nothing at /b/c"),
        ("set", (("b",), {1, 2}), "type set"),
        ("insert", (("a", 2), 1), "from 0 to 1"),
        ("insert", (("b", 0), 1), "/b is not a list"),
        ("rename", (("a",), "b"), "/b already exists"),
        ("set", (("b",), Tagged("!not a tag", "x")), "line 2: /b cannot be edited"),
    ],
)
def test_impossible_edits_are_refused(verb, arguments, cause):
    with pytest.raises(YamlEditError, match=cause):
        getattr(Document.parse("a: [1]\nb: 2\n"), verb)(*arguments)


def test_a_value_that_contains_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(YamlEditError, match="64 levels"):
        dump(loop)


@pytest.mark.parametrize("under", [(), ("automation",)])
def test_an_edit_in_a_big_file_reads_only_its_surroundings(under, monkeypatch):
    items = "".join(
        f"- id: a{n}\n  to: &t{n} [x]\n  from: *t{n}\n  all: *all\n" for n in range(500)
    )
    before = Document.parse(("automation:\n" if under else "") + "- &all [y]\n" + items)
    sizes = []
    read = document.read

    def counting(text, *args, **kwargs):
        sizes.append(len(text.chars))
        return read(text, *args, **kwargs)

    monkeypatch.setattr(document, "read", counting)
    after = before.set((*under, 250, "to", 0), "z").delete((*under, 9)).insert((*under, 500), 1)
    assert after.line((*under, 249, "from")) == 996 + len(under)
    assert 0 < max(sizes) < 300
    assert after.get((*under, 249)) == {"id": "a249", "to": ["z"], "from": ["x"], "all": ["y"]}
    assert after.get((*under, 100)) is before.get((*under, 101))
    assert after.data == Document.parse(after.text).data
