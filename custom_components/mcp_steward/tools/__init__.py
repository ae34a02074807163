"""The tools, one a file, in the order in which clients list them."""

from . import (
    apply,
    call_service,
    checkup,
    compact,
    delete,
    describe,
    eval_template,
    extend,
    flows,
    get,
    get_changes,
    get_overview,
    get_state,
    list_objects,
    operate,
    past,
    pictures,
    relations,
    replay,
    search,
    set_object,
    undo,
)

_READING = (
    get_overview,
    search,
    get_state,
    list_objects,
    get,
    describe,
    eval_template,
    get_changes,
)
_WRITING = (call_service, set_object, delete, apply, undo, operate)
TOOLS = (
    *(it.TOOL for it in _READING),
    *past.TOOLS,
    *replay.TOOLS,
    *checkup.TOOLS,
    *relations.TOOLS,
    *pictures.TOOLS,
    *(it.TOOL for it in _WRITING),
    *flows.TOOLS,
    *extend.TOOLS,
)
COMPACT_TOOLS = compact.TOOLS
ALWAYS_PINNED = ("ha_search", "ha_get_state", "ha_call_service")
