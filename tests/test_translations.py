"""The texts that the server words for the owner."""

import ast
import copy
from pathlib import Path
import re

import pytest

from custom_components.mcp_steward.features.audit.checks import CHECKS
from custom_components.mcp_steward.features.catalog import TOOLS
from custom_components.mcp_steward.kinds import KINDS
from custom_components.mcp_steward.model.effects import Hazard
from custom_components.mcp_steward.model.errors import Code
from custom_components.mcp_steward.model.text import ENGLISH, PREFIX, Text
from homeassistant.helpers.entity_registry import RegistryEntryDisabler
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
        is_list = key.startswith("list.") and "items" in given
        assert is_list or None in given or given - {"count"} == wanted - {"count"}, (place, key)


def keys_in_the_code():
    """Return the strings that look like keys, in the files that use texts."""
    groups = "|".join({it.removeprefix(PREFIX).partition(".")[0] for it in ENGLISH.strings})
    sources = (it.read_text() for it in PACKAGE.rglob("*.py"))
    key = re.compile(rf'(?<!f)"((?:{groups})\.[a-z_.]+)"')
    return {it for source in sources if "Text(" in source for it in key.findall(source)}


def test_a_key_that_is_chosen_at_run_time_exists():
    named = {
        "cause.code": Code,
        "hazard": [it.name.lower() for it in Hazard],
        "kind": KINDS,
        "check": CHECKS,
        "tool": [it.name for it in TOOLS],
        "disabler": RegistryEntryDisabler,
    }
    keys = keys_in_the_code() | {f"{group}.{it}" for group, names in named.items() for it in names}
    assert [it for it in sorted(keys) if not ENGLISH.knows(it)] == []
    assert [it.title for it in TOOLS] == [Text(f"tool.{it.name}") for it in TOOLS]


def test_the_texts_have_the_form_that_hassfest_asks_for():
    for key, text in ENGLISH.strings.items():
        assert re.fullmatch(r"[a-z0-9]+([._][a-z0-9]+)*", key)
        assert text == text.strip()
        assert not re.search(r"'\{\w+\}'|<[a-z/].*>|https?://", text), key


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


def test_a_sign_stands_between_all_items_and_a_word_before_the_last():
    joined = [Text(f"list.{it}", items=["a", "b", "c"]) for it in ("path", "semicolon", "or")]
    assert joined == ["a › b › c", "a; b; c", "a, b or c"]  # noqa: RUF001
