"""The texts that the server words for the owner."""

import ast
import copy
from pathlib import Path
import re

import pytest

from custom_components.mcp_steward.model.text import ENGLISH, PREFIX, Text
from tests.harness import CommandError

PACKAGE = Path(__file__).parents[1] / "custom_components/mcp_steward"


def texts_in_the_code():
    """Yield each call of Text with a literal key, as its place, its key and its placeholders."""
    for path in PACKAGE.rglob("*.py"):
        if "Text(" not in (source := path.read_text()):
            continue
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Call(func=ast.Name("Text"), args=[ast.Constant(key)], keywords=keywords):
                    yield f"{path.name}:{node.lineno}", key, {it.arg for it in keywords}


def test_each_key_in_the_code_exists_and_is_given_its_placeholders():
    found = list(texts_in_the_code())
    assert found
    for place, key, given in found:
        assert ENGLISH.knows(key), (place, key)
        wanted = set(re.findall(r"\{(\w+)\}", ENGLISH.strings[PREFIX + key]))
        is_list = key.startswith("list.") and given == {"items"}
        assert is_list or None in given or given - {"count"} == wanted - {"count"}, (place, key)


def test_a_text_is_an_english_string_that_survives_a_copy():
    text = Text("invalid.too_low", field=["a", "{limit}", Text("field.name")], limit=1.0)
    assert text == "a, {limit} and Name: this must be at least 1."
    assert copy.deepcopy(text).values == text.values


@pytest.mark.parametrize(
    ("language", "message"),
    [
        ("en", "Days to keep the timeline: this can be at most 3650."),
        ("de", "Aufbewahrung der Zeitleiste in Tagen: Der Wert darf höchstens 3650 sein."),
        ("es-419", "Días que se conserva la cronología: puede ser como máximo 3650."),
        ("pl", "Days to keep the timeline: this can be at most 3650."),
    ],
)
async def test_a_bad_field_is_refused_in_the_viewers_language(shared_house, language, message):
    with pytest.raises(CommandError) as refusal:
        await shared_house.ws(
            "mcp_steward/settings/update", settings={"retention_days": 9999}, language=language
        )
    assert message in str(refusal.value)
