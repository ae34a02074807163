"""ha_get_logs: logs, newest first, with repeats folded. Filters see only what the caller may."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from datetime import datetime
import re
from typing import Any

from homeassistant.util import dt as dt_util

from ...automation.targets import script_entity
from ...compat import logs
from ...compat.supervisor import has_supervisor
from ...const import HIDDEN, MASK
from ...helpers.thread_bridge import yield_periodically
from ...model.arguments import Arg, limit
from ...model.errors import StewardError
from ...model.replies import Page
from ...model.times import moment, parse_bounds, parse_time
from ...model.values import drop_empty
from ..base import Call, Tool
from .arguments import END, start
from .redactor import HistoryRedactor

LEVELS = ("debug", "info", "warning", "error", "critical")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_HEADER = re.compile(
    r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d[\d.,]*(?: ?[+-]\d\d:?\d\d|Z)?) "
    r"(DEBUG|INFO|WARNING|ERROR|CRITICAL) \(.*?\) \[([^\]]*)\] ?(.*)"
)
_LEVEL = re.compile(r"\b(debug|info|warn|error|critical|fatal)(?:ing)?\b", re.IGNORECASE)
_SHARED_LOGGERS = ("homeassistant.helpers.script", "homeassistant.components.template.coordinator")
_AUTHOR = re.compile(r"\.((?:automation|script)\.\w+)$")
_SYNONYMS = {"warn": "warning", "fatal": "critical"}
_NUMBER = re.compile(r"(?<![\w.])(?:0x[0-9a-f]+|\d+(?:\.\d+)?)")
_MEMORY = (
    "It holds the latest 50 distinct warnings and errors; "
    "differing messages from one line of code share their times."
)
_SHORT, _LONG, _LONGEST_READ = 400, 8000, 50_000


@dataclass(kw_only=True, slots=True)
class Entry:
    """A message with its traceback. Lines of an app's log may have neither time nor level."""

    text: str
    level: str | None
    logger: str = ""
    last: datetime | None = None
    first: datetime | None = None
    count: int = 1

    def absorb(self, older: Entry) -> None:
        """Count an earlier repeat."""
        self.count += older.count
        self.first = older.first


@dataclass(frozen=True, kw_only=True, slots=True)
class Filter:
    """Selects log entries.

    Without a level, warnings and worse pass, and all of an app's or the host's log.
    """

    level: str | None
    integration: str
    query: str
    start: datetime | None
    end: datetime | None = None

    def admits(self, entry: Entry) -> bool:
        """Judge by level and time, which are never secret."""
        least = self.level or ("warning" if entry.logger else "debug")
        too_old = self.start and entry.last and entry.last < self.start
        too_new = self.end and (first := entry.first or entry.last) and first >= self.end
        is_severe = LEVELS.index(entry.level or "info") >= LEVELS.index(least)
        return is_severe and not too_old and not too_new

    def matches(self, entry: Entry) -> bool:
        """Judge an entry that is already masked by its words."""
        text = f"{entry.logger} {entry.text}".casefold()
        return f".{self.integration.lower()}" in f".{entry.logger.lower()}" and all(
            word in text for word in self.query.casefold().split()
        )


async def read_log(
    redactor: HistoryRedactor, source: str | None, wanted: Filter
) -> tuple[list[Entry], dict[str, Any]]:
    """Return the matching entries, and where they are from."""
    entries, facts = await _entries(redactor, source, wanted)
    distinct: dict[tuple[Any, ...], Entry] = {}
    async for entry in yield_periodically(entries):
        if wanted.admits(entry):
            _fold(distinct, entry, entry.text)
    folded: dict[tuple[Any, ...], Entry] = {}
    async for entry in yield_periodically(distinct.values()):
        text = entry.text[:_LONGEST_READ]
        taint = await redactor.past_taint(_authors(redactor, entry.logger, text))
        text = MASK if taint else text
        if taint != HIDDEN and not redactor.tells_hidden(
            [entry.logger, entry.text[:_LONGEST_READ]]
        ):
            shown = replace(
                entry, text=redactor.text(text), logger=redactor.scope.scrub(entry.logger)
            )
            if wanted.matches(shown):
                _fold(folded, shown, _NUMBER.sub("", shown.text))
    if (wanted.start or wanted.end) and any(it.last is None for it in folded.values()):
        facts["undated"] = "Lines without a known time are included whatever the start and the end."
    return list(folded.values()), facts


def _authors(redactor: HistoryRedactor, logger: str, text: str) -> list[str]:
    """Return the automations, scripts and entities whose values a log line may quote, going by its logger."""
    if logger.startswith(_SHARED_LOGGERS) or "Trigger Update Coordinator" in text:
        return redactor.sources.entities_with_actions
    own = [script_entity(redactor.hass, it) or it for it in _AUTHOR.findall(logger)]
    return own + redactor.sources.log_writers(logger, text)


def _fold(into: dict[tuple[Any, ...], Entry], entry: Entry, text: str) -> None:
    if (newer := into.setdefault((entry.level, entry.logger, text), entry)) is not entry:
        newer.absorb(entry)


def entry_line(entry: Entry, *, full: bool) -> dict[str, Any]:
    """Write an entry. Unless `full`, only the end of a traceback is shown."""
    message, marker, traceback = entry.text.partition("\nTraceback (most recent call last):\n")
    most = _LONG if full else _SHORT
    lines = [it.strip() for it in traceback.splitlines() if it.strip(" ^~")]
    return drop_empty(
        at=entry.last,
        level=entry.level,
        logger=entry.logger,
        message=message if len(message) <= most else f"{message[:most]}…",
        traceback=marker and "\n".join(lines if full else lines[-3:])[-most:],
        count=entry.count if entry.count > 1 else None,
        first=entry.first if entry.count > 1 else None,
    )


async def _entries(
    redactor: HistoryRedactor, source: str | None, wanted: Filter
) -> tuple[list[Entry], dict[str, Any]]:
    hass, note = redactor.hass, _MEMORY
    found = None
    if source in (None, "file"):
        if found := await logs.file_log(hass):
            source = "file"
        elif has_supervisor(hass) and wanted.level in LEVELS[:2]:
            source = "core"
        else:
            source, note = "memory", f"There is no log file, so this is the in-memory log. {note}"
    if source == "memory":
        entries = [it for record in await logs.memory_log(hass) for it in _remembered(record)]
        return entries, {"source": source, "note": note}
    text, cut = found or await logs.journal(hass, str(source))
    lines = _COLOUR.sub("", text).splitlines()[cut:]
    entries = [it async for it in _parsed(lines, own=source in ("file", "core", "supervisor"))]
    oldest = next((it.first for it in entries if it.first), None)
    unread = (oldest or "the last lines") if cut else None
    return entries[::-1], drop_empty(source=source, not_read_before=unread)


def _remembered(record: dict[str, Any]) -> list[Entry]:
    """Turn a record of the system log into entries.

    One record counts all that one line of code said, and keeps up to five of its messages.
    """
    messages = record["message"]
    ending = f"\n{record['exception']}" if record["exception"] else ""
    return [
        Entry(
            text=message + (ending if message is messages[0] else ""),
            level=record["level"].lower() if record["level"].lower() in LEVELS else "warning",
            logger=record["name"],
            last=moment(record["timestamp"]),
            first=moment(record["first_occurred"]),
            count=record["count"] if len(messages) == 1 else 1,
        )
        for message in reversed(messages)
    ]


async def _parsed(lines: list[str], *, own: bool) -> AsyncIterator[Entry]:
    """Parse log lines into entries.

    In Home Assistant's own format, a line without a header belongs to the one before.
    """
    entry: Entry | None = None
    async for line in yield_periodically(lines):
        if header := _HEADER.match(line):
            at = _time(header[1])
            entry = Entry(
                text=header[4], level=header[2].lower(), logger=header[3], last=at, first=at
            )
            yield entry
        elif entry and len(entry.text) < _LONGEST_READ:
            entry.text += f"\n{line}"
        elif not own and line.strip():
            word = found[1].lower() if (found := _LEVEL.search(line[:120])) else None
            yield Entry(text=line, level=word and _SYNONYMS.get(word, word))


def _time(text: str) -> datetime | None:
    try:
        return parse_time(re.sub(r" (?=[+-])", "", text))
    except StewardError:
        return None


async def _run(call: Call) -> Page:
    arguments, redactor = call.arguments, call.redactor()
    source, integration = arguments.get("source", "").lower(), arguments.get("integration", "")
    if source in redactor.hass.config.components and source != "file":
        source, integration = "", source
    since, until = parse_bounds(arguments.get("start"), arguments.get("end"), dt_util.utcnow())
    wanted = Filter(
        level=arguments.get("level"),
        integration=integration,
        query=arguments.get("query", ""),
        start=since,
        end=until,
    )
    entries, facts = await read_log(redactor, source or None, wanted)
    lines = [entry_line(it, full=arguments.get("full", False)) for it in entries[call.window]]
    return Page("entries", lines, len(entries), facts)


TOOL = Tool(
    name="ha_get_logs",
    title="Read logs",
    description="Log entries, newest first, repeats folded. By default warnings and errors.",
    arguments={
        "level": Arg("string", choices=LEVELS),
        "source": Arg("string", "memory, file, core, supervisor, host or an app's slug"),
        "integration": Arg("string", aliases=("logger", "domain")),
        "query": Arg("string", aliases=("search", "filter")),
        "start": start(),
        "end": END,
        "full": Arg("boolean", "Whole tracebacks"),
        "limit": limit(20),
    },
    run=_run,
    for_guests=False,
)
