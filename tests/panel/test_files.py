"""The strings and the bundle."""

import json
from pathlib import Path
import re

import pytest

from homeassistant.helpers.translation import recursive_flatten

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "custom_components/mcp_steward"


def strings(folder, language):
    return recursive_flatten("", json.loads((folder / f"translations/{language}.json").read_text()))


def placeholders(texts):
    return {key: set(re.findall(r"\{(\w+)\}", text)) for key, text in texts.items()}


@pytest.mark.parametrize("language", ["de", "es", "fr", "nl"])
@pytest.mark.parametrize("folder", [ROOT, PACKAGE], ids=["panel", "flows"])
def test_a_language_has_every_key_and_says_who_translated_it(folder, language):
    english, other = strings(folder, "en"), strings(folder, language)
    assert placeholders(other) == placeholders(english)
    assert all(other.values())
    (notice,) = (key for key in other if key.endswith("translation_notice"))
    assert other[notice] != english[notice]


@pytest.mark.parametrize("language", ["de", "es", "fr", "nl"])
def test_a_language_has_every_label_of_the_chats_view(language):
    english, other = strings(ROOT / "view", "en"), strings(ROOT / "view", language)
    assert placeholders(other) == placeholders(english)


def test_the_bundle_is_small():
    assert 0 < (PACKAGE / "www/panel.js").stat().st_size < 250_000


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (ROOT / "frontend/package-lock.json").read_text()
