"""The tools, in the order in which clients list them."""

from . import control, overview, run_code, states, templates
from .analyze import tool as analyze
from .audit import tool as audit
from .describe import tool as describe
from .explain import tool as explain
from .history import get_history, logbook, logs, traces, watch
from .images import tool as images
from .objects import (
    apply,
    delete,
    get,
    get_changes,
    list_objects,
    operate,
    run_flow,
    set_object,
    undo,
)
from .refactor import tool as refactor
from .references import tool as references
from .search import tool as search
from .simulation import backtest

TOOLS = tuple(
    module.TOOL
    for module in (
        overview,
        search,
        states,
        list_objects,
        get,
        describe,
        templates,
        get_changes,
        get_history,
        logbook,
        logs,
        traces,
        explain,
        analyze,
        watch,
        backtest,
        audit,
        references,
        refactor,
        images,
        control,
        set_object,
        delete,
        apply,
        undo,
        operate,
        run_flow,
        run_code,
    )
)
ALWAYS_PINNED = ("ha_search", "ha_get_state", "ha_call_service")
