"""Whatever the style and the edit, Home Assistant reads exactly what was meant."""

from io import StringIO
from random import Random
import re

import pytest

from custom_components.mcp_steward.yamledit import Document, Patch, Tagged, dump, outline
from homeassistant.util.yaml import Input, parse_yaml

from . import generate

COMMENT = re.compile(r"# c\d+;")


def strict(data):
    """Return a form that compares types as well as values, without using the code under test."""
    if isinstance(data, dict):
        return {strict(key): strict(item) for key, item in data.items()}
    if isinstance(data, list):
        return [strict(item) for item in data]
    if isinstance(data, Input):
        return Tagged("!input", data.name)
    return data if isinstance(data, str | Tagged) else (type(data), data)


def loaded(text):
    return strict(parse_yaml(StringIO(text, newline=None)))


def check_edits(seed):
    rng = Random(seed)
    shares = seed % 3 == 0
    document = Document.parse(generate.Author(rng, anchors=shares).file())
    assert strict(document.data) == loaded(document.text)
    for _ in range(5):
        verb, arguments, intended = generate.edit(rng, document.data)
        before = document.text
        context = f"seed {seed}: {verb}{arguments} on\n{before}"
        result = getattr(document, verb)(*arguments)
        after = result.text

        assert loaded(after) == strict(result.data) == strict(intended), context
        assert after.startswith("\ufeff") == before.startswith("\ufeff"), context
        if "\r\n" in before:
            assert "\n" not in after.replace("\r\n", ""), context
        if verb in ("insert", "rename") and not shares:
            assert COMMENT.findall(after) == COMMENT.findall(before), context
        if not shares:
            check_lines_outside(document, arguments[0], after, context)

        patch = Patch.between(before, after)
        assert patch.revert(after) == before, context
        assert patch.apply(before) == after, context

        fresh = Document.parse(after)
        assert repr(fresh.data) == repr(result.data), context
        for path, _ in rng.choices(list(generate.paths(fresh.data)), k=2):
            assert result.line(path) == fresh.line(path), context
        document = result


def check_lines_outside(document, path, after, context):
    """Check that all lines beyond the edited entry's direct neighbours are as they were."""
    lines = document.text.splitlines(keepends=True)
    places = [(other, document.line(other)) for other, _ in generate.paths(document.data) if other]
    own = [row for other, row in places if other[: len(path)] == path]
    if not own or not path:
        return
    above = max((row for _, row in places if row < min(own)), default=1)
    below = min((row for _, row in places if row > max(own)), default=None)
    if "\u2028" not in document.text:
        assert after.startswith("".join(lines[: above - 1])) or only_child(document, path), context
        if below:
            assert after.endswith("".join(lines[below:])), context


def only_child(document, path):
    return len(document.get(path[:-1])) == 1


@pytest.mark.parametrize("batch", range(6))
def test_edits(batch, monkeypatch):
    if batch % 2:
        # Outline every nested collection, as happens in big files.
        monkeypatch.setattr(outline, "WORTHWHILE", 0)
    for seed in range(batch * 100, batch * 100 + 100):
        check_edits(seed)


def test_dump_reads_back():
    rng = Random(1)
    for _ in range(500):
        data = generate.value(rng, 4)
        assert loaded(dump(data)) == strict(data)
