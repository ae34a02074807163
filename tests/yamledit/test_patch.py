"""A patch is undone exactly, around later edits, or not at all."""

import json
from random import Random

import pytest

from custom_components.mcp_steward.yamledit import Document, Patch, dump


def automation(name):
    actions = [{"action": "light.turn_on", "data": {"brightness": 5}}]
    return {"id": f"id_{name}", "alias": f"Name {name}", "actions": actions, "mode": "single"}


def home(count):
    return Document.parse(dump([automation(n) for n in range(count)]))


def test_a_patch_is_small_and_survives_json():
    before = home(500)
    after = before.set((3, "mode"), "queued").delete((400,))
    stored = json.dumps(Patch.between(before.text, after.text).as_json())
    assert len(stored) < 1000
    assert Patch.from_json(json.loads(stored)).revert(after.text) == before.text


def test_any_two_texts_round_trip():
    rng = Random(2)
    pieces = ["a\n", "b\n", "a\r\n", "\n", "c", "\r", "\ufeff", *(f"{n}\n" for n in range(30))]
    for _ in range(500):
        before, after = ("".join(rng.choices(pieces, k=rng.choice([0, 3, 90]))) for _ in "ab")
        patch = Patch.between(before, after)
        assert (patch.revert(after), patch.apply(before)) == (before, after)


def change(document, verb, name):
    index = next(i for i, item in enumerate(document.data) if item["id"] == f"id_{name}")
    if verb == "delete":
        return document.delete((index,))
    if verb == "insert":
        return document.insert((index + 1,), automation(f"after_{name}"))
    paths = {"mode": ("mode",), "add": ("max",), "deep": ("actions", 0, "data", "brightness")}
    return document.set((index, *paths[verb]), 9)


VERBS = ["delete", "insert", "mode", "add", "deep"]


@pytest.mark.parametrize("ours", VERBS)
@pytest.mark.parametrize("theirs", VERBS)
def test_later_edits_to_other_objects_are_kept(ours, theirs):
    before = home(7)
    after = change(before, ours, 3)
    patch = Patch.between(before.text, after.text)
    for other in (0, 1, 2, 4, 5, 6):
        current, expected = change(after, theirs, other).text, change(before, theirs, other).text
        # Next door, the order of two insertions or the context itself may be in doubt.
        doubt = [None] if other in (2, 4) else []
        assert patch.revert(current) in [expected, *doubt]
        assert patch.apply(expected) in [current, *doubt]


def test_the_first_of_two_appended_items_can_be_taken_out():
    before = home(2)
    after = before.insert((2,), automation("a"))
    current = after.insert((3,), automation("b"))
    reverted = Patch.between(before.text, after.text).revert(current.text)
    assert reverted == before.insert((2,), automation("b")).text


def test_a_twin_is_not_mistaken_for_a_deleted_object():
    before = home(3).set((0, "mode"), "queued")
    after = before.set((1, "mode"), "queued")
    assert Patch.between(before.text, after.text).revert(after.delete((1,)).text) is None


@pytest.mark.parametrize("path", [(2, "mode"), (2, "max")])
def test_an_object_that_was_edited_since_is_left(path):
    before = home(2)
    after = before.insert((2,), automation("a"))
    assert Patch.between(before.text, after.text).revert(after.set(path, 9).text) is None


@pytest.mark.parametrize("placeholder", ["[]", "[]\n"])
def test_a_placeholder_is_not_put_back_above_later_items(placeholder):
    after = Document.parse(placeholder).insert((0,), automation("a"))
    current = after.insert((1,), automation("b"))
    assert Patch.between(placeholder, after.text).revert(current.text) is None


def test_a_deleted_item_is_not_put_back_twice():
    before = home(5)
    patch = Patch.between(before.text, before.delete((2,)).text)
    assert patch.revert(before.text) == before.text
    assert patch.revert(before.set((0, "mode"), "queued").text) is None
