"""Notice when the integration does on another thread what belongs on Home Assistant's loop.

That is: calling a function that is named `async_*` or marked `@callback`, running a schema that is not
ours, or iterating one of Home Assistant's indexes. `compat/lookups.py` is the exception.

`sys.monitoring` reports each function once, and after that only those that can break the rule, so
the rest of the code runs at full speed.
"""

import atexit
from collections import UserDict
from collections.abc import ItemsView, KeysView, ValuesView
import sys
from threading import get_ident
import traceback

import probatio

from homeassistant.core import is_callback
from homeassistant.helpers import config_validation as cv

_TOOL = 4
_OURS = "custom_components.mcp_steward."
_READER = f"{_OURS}compat.lookups"
_HOME_ASSISTANT = ("homeassistant.", "custom_components.")
_ITERATING = {it.__iter__.__code__ for it in (UserDict, ItemsView, KeysView, ValuesView)}
_SCHEMA = probatio.Schema.__call__.__code__
_NEW_SCHEMA = probatio.Schema.__init__.__code__
# Both by id, since hashing a code object on every call is slow, and a schema has no hash.
_watched = {}
_safe_schemas = {id(it): it for it in cv.time_period_dict.validators}
"""Those that the integration builds, and the one that reads a duration."""


def _module(frame):
    return frame.f_globals.get("__name__") or ""


def _function(frame):
    """Find the function that a frame runs, unless it is defined inside another."""
    found = frame.f_globals
    *owners, name = frame.f_code.co_qualname.split(".")
    for owner in owners:
        found = getattr(found.get(owner), "__dict__", {})
    return found.get(name)


def _is_loop_only(frame):
    code = frame.f_code
    if code is _SCHEMA or code is _NEW_SCHEMA or code in _ITERATING:
        return True
    if not _module(frame).startswith(_HOME_ASSISTANT):
        return False
    if code.co_name == "async_response":  # A decorator, which runs wherever a module is imported.
        return False
    if code.co_name in ("values", "items", "keys", "__iter__"):
        return not _module(frame).startswith(_OURS)
    return code.co_name.lstrip("_").startswith("async_") or is_callback(_function(frame))


def _our_caller(frame):
    """Return the integration's frame that made a call, or None if the call is not its doing."""
    while frame := frame.f_back:
        if (module := _module(frame)).startswith(_OURS):
            return frame
        # What a thread-safe function of Home Assistant's does inside is its own affair.
        if module.startswith((*_HOME_ASSISTANT, "importlib", "tests.")):
            return None
    return None


def _is_breach(frame, caller):
    if _module(caller) == _READER:
        return False
    if frame.f_code is _SCHEMA:
        return id(frame.f_locals["self"]) not in _safe_schemas
    if frame.f_code in _ITERATING:
        iterated = frame.f_locals["self"]
        return type(getattr(iterated, "_mapping", iterated)).__module__.startswith("homeassistant.")
    return True


def enforce(report):
    """From now on, call `report` with each breach. Call this on the thread of the tests' loop."""
    loop_thread = get_ident()

    def started(code, _offset):
        if id(code) not in _watched:
            if not _is_loop_only(sys._getframe(1)):
                return sys.monitoring.DISABLE
            _watched[id(code)] = code
        if code is _NEW_SCHEMA:
            if _our_caller(frame := sys._getframe(1)):
                _safe_schemas[id(frame.f_locals["self"])] = frame.f_locals["self"]
        elif get_ident() != loop_thread:
            caller = _our_caller(frame := sys._getframe(1))
            if caller and _is_breach(frame, caller):
                report(
                    f"{code.co_qualname} was called off Home Assistant's loop. Use run_on or "
                    "call_on, or compat/lookups.py to look up a key.\n"
                    + "".join(traceback.format_stack(caller, limit=4))
                )
        return None

    sys.monitoring.use_tool_id(_TOOL, __name__)
    sys.monitoring.register_callback(_TOOL, sys.monitoring.events.PY_START, started)
    sys.monitoring.set_events(_TOOL, sys.monitoring.events.PY_START)
    atexit.register(sys.monitoring.set_events, _TOOL, 0)
