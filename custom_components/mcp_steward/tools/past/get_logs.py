"""ha_get_logs."""

from homeassistant.util import dt as dt_util

from ...insight.past.logs import LEVELS, Filter, entry_line, read_log
from ...model.arguments import Arg, limit
from ...model.replies import Page
from ...model.times import parse_bounds
from ..base import Call, Tool
from .common import start


async def _run(call: Call) -> Page:
    arguments, sight = call.arguments, call.sight()
    source, integration = arguments.get("source", "").lower(), arguments.get("integration", "")
    if source in sight.hass.config.components and source != "file":
        source, integration = "", source
    since, until = parse_bounds(arguments.get("start"), None, dt_util.utcnow())
    wanted = Filter(
        level=arguments.get("level"),
        integration=integration,
        query=arguments.get("query", ""),
        start=since,
        end=until,
    )
    entries, facts = await read_log(sight, source or None, wanted)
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
        "full": Arg("boolean", "Whole tracebacks"),
        "limit": limit(20),
    },
    run=_run,
    for_guests=False,
)
