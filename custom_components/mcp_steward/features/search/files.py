"""Searching the lines of files, as the caller is shown them."""

import asyncio
from typing import Any

from ...config_files.access import SOURCE_ROOT, is_under
from ...config_files.paths import SECRETS
from ...helpers.thread_bridge import compute
from ...kinds import KINDS
from ...kinds.base import Workspace
from ...kinds.files.file import File
from ...kinds.files.texts import TEXT, Configuration, config_of, read
from ...model.errors import StewardError
from ...model.request import Request
from ...policy.shown import redacted
from ..base import Call

FILE = File.name
_MOST_LINES = 500
_SHOWN_CHARACTERS = 160


def may_read_files(call: Call) -> bool:
    """Tell whether the caller could get the same lines from `ha_get`."""
    try:
        call.context.policy.check_read(Request(call.caller, "ha_get", {"kind": FILE}))
    except StewardError:
        return False
    return FILE in KINDS and any(it.name == "ha_get" for it in call.context.usable(call.caller))


async def find_lines(call: Call, query: str, *, everywhere: bool) -> list[dict[str, Any]]:
    """Return the lines that hold every word. Only `everywhere` goes beyond the configuration."""
    workspace, wanted = call.workspace(), query.casefold().split()
    holding = await asyncio.to_thread(_holding, workspace, wanted, everywhere=everywhere)
    found: list[dict[str, Any]] = []
    for file, text in holding.items():
        # Only what is shown may match, or a secret or a hidden id could be guessed letter by letter.
        config = await compute(config_of, workspace, file, text)
        masked = (await compute(redacted, call.scope, config))[TEXT]
        shown = await compute(call.scope.conceal, masked)
        found += [
            {"kind": FILE, "id": file, "line": number, "text": _around(line.strip(), wanted[0])}
            for number, line in enumerate(shown.split("\n"), 1)
            if _holds(line, wanted)
        ]
        if len(found) >= _MOST_LINES:
            break
    return found[:_MOST_LINES]


def _holding(workspace: Workspace, wanted: list[str], *, everywhere: bool) -> dict[str, str]:
    configuration, texts = Configuration(workspace), {}
    for file in configuration.listed() if everywhere else sorted(configuration.files):
        if file == SECRETS or is_under(file, SOURCE_ROOT):
            continue
        try:
            text = read(workspace, file) or ""
        except StewardError:
            continue
        if _holds(text, wanted) and configuration.is_open(file):
            texts[file] = text
    return texts


def _holds(text: str, wanted: list[str]) -> bool:
    folded = text.casefold()
    return all(it in folded for it in wanted)


def _around(line: str, word: str) -> str:
    is_long = len(line) > _SHOWN_CHARACTERS
    start = max(0, line.casefold().find(word) - _SHOWN_CHARACTERS // 3) if is_long else 0
    return line[start : start + _SHOWN_CHARACTERS]
