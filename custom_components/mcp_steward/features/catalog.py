"""The tools, in the order in which clients list them. One that cannot be imported is left out."""

from ..compat.parts import load_part
from .base import Tool

MODULES = {
    "ha_get_overview": "overview",
    "ha_search": "search.tool",
    "ha_get_state": "states",
    "ha_list": "objects.list_objects",
    "ha_get": "objects.get",
    "ha_describe": "describe.tool",
    "ha_eval_template": "templates",
    "ha_get_changes": "objects.get_changes",
    "ha_get_history": "history.get_history",
    "ha_get_logbook": "history.logbook",
    "ha_get_logs": "history.logs",
    "ha_get_traces": "history.traces",
    "ha_explain": "explain.tool",
    "ha_analyze": "analyze.tool",
    "ha_watch": "history.watch",
    "ha_backtest": "simulation.backtest",
    "ha_audit": "audit.tool",
    "ha_find_references": "references.tool",
    "ha_refactor": "refactor.tool",
    "ha_get_image": "images.tool",
    "ha_call_service": "control",
    "ha_set": "objects.set_object",
    "ha_delete": "objects.delete",
    "ha_apply": "objects.apply",
    "ha_undo": "objects.undo",
    "ha_operate": "objects.operate",
    "ha_run_flow": "objects.run_flow",
    "ha_run_code": "run_code",
}
TOOLS: tuple[Tool, ...] = tuple(
    filter(None, (load_part(name, __package__, f"{it}.TOOL") for name, it in MODULES.items()))
)
ALWAYS_PINNED = ("ha_search", "ha_get_state", "ha_call_service")
