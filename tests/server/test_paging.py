"""A reply that has no further pages is cut to the cap."""

import json

import pytest

from custom_components.mcp_steward.model.limits import REPLY_BYTES
from custom_components.mcp_steward.server.paging import whole_reply


@pytest.mark.parametrize(
    "parts",
    [
        {"result": "灯" * 30_000},
        # JSON writes each of these as six bytes.
        {"result": "\x1b" * 10_000, "printed": "\x1b" * 10_000},
        {f"part_{it}": "x" * 10_000 for it in range(20)},
    ],
    ids=["three bytes each", "control characters", "many parts"],
)
def test_each_part_keeps_its_beginning(parts):
    text = whole_reply({"status": "applied", **parts})
    assert len(text.encode()) <= REPLY_BYTES
    reply = json.loads(text)
    assert reply.pop("status") == "applied"
    for key, shown in reply.items():
        start = shown.removesuffix("... [cut: too long]")
        assert 100 < len(start) < len(parts[key])
        assert parts[key].startswith(start)
