"""The tools, one a file, in the order in which clients list them."""

from . import (
    call_service,
    compact,
    describe,
    eval_template,
    get_changes,
    get_overview,
    get_state,
    search,
)

TOOLS = tuple(
    module.TOOL
    for module in (
        get_overview,
        search,
        get_state,
        describe,
        eval_template,
        get_changes,
        call_service,
    )
)
COMPACT_TOOLS = compact.TOOLS
ALWAYS_PINNED = ("ha_search", "ha_get_state", "ha_call_service")
