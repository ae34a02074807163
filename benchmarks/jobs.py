"""The jobs that have a target, and how each answer is checked. A new job is one more row."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from scripts.house.history import PEAK_VALUE
from scripts.house.process import HouseProcess

from .cases import Case, Cases
from .routes import Route

MAX_STALL_MS = 50
MAX_ADDED_MB = 60
MAX_CATALOG_BYTES = 24_000
MAX_COMPACT_CATALOG_BYTES = 5_000
MIN_THROUGHPUT_RATIO = 2
CLIENTS = 16

# Times from other runs are scaled to this machine by core's search, which took this long beside them.
_CORE_SEARCH_MS = 30
_A_FEW_MS = 5
_FASTEST_PEER_SEARCH_MS = 26
_HA_MCP_OVERVIEW_MS = 220
_HA_MCP_EDIT_MS = 140
_HA_MCP_REFERENCES_MS = 56
_HA_MCP_HISTORY_MS = 60

type Occasion = Callable[[HouseProcess, Route, Case], AbstractAsyncContextManager[Case]]


@dataclass(frozen=True)
class Ask:
    """One server's way of doing a job."""

    tool: str
    arguments: Callable[[Case], dict[str, Any]]
    is_right: Callable[[Case, Any], bool]


@dataclass(frozen=True, kw_only=True)
class Job:
    """A job. `target` gives its limit in ms from core's medians, by job name."""

    name: str
    cases: Callable[[Cases], Iterator[Case]] = Cases.nothing
    ours: Ask
    core: Ask | None = None
    target: Callable[[Mapping[str, float]], float] | None = None
    commands: Callable[[Case], list[list[str]]] = lambda _: []
    """What the devices must receive."""
    stir: bool = False
    """Change a state before each call, for a job whose arguments cannot vary."""
    occasion: Occasion = lambda _house, _route, case: nullcontext(case)
    """Off the clock: sets the scene for a call, then checks its outcome and tidies up."""
    compact: bool = False
    """Ask as a client in compact mode."""
    in_panel: bool = False
    """Its tool is one of the panel's commands."""
    not_for_agents: str = ""
    """Why the LLM API does not offer this."""

    @property
    def is_ordinary(self) -> bool:
        """Whether any client with the build profile can do it."""
        return not (self.compact or self.in_panel or self.not_for_agents)


def always(**arguments: Any) -> Callable[[Case], dict[str, Any]]:
    """Give the same arguments for every case."""
    return lambda _: arguments


def applied(_: Case, data: Any) -> bool:
    """Tell whether a change was made and read back."""
    return data["status"] == "applied"


def _shows_state(case: Case, data: Any) -> bool:
    return [(it["entity_id"], it["state"]) for it in data["states"]] == [
        (case.entity_id, case.state)
    ]


def _reads_back(case: Case, data: Any) -> bool:
    return data["status"] == "applied" and data["entities"] == {case.state: [case.entity_id]}


def _ranks_first(case: Case, data: Any) -> bool:
    return data["results"][0]["entity_id"] == case.entity_id


def _counts_lights(case: Case, data: Any) -> bool:
    lit = data["now"].get("lights_on", [])
    return (len(lit) if isinstance(lit, list) else lit["count"]) == case.count


def _names_user(case: Case, data: Any) -> bool:
    return any(it["id"] == case.key and it["line"] and "via" not in it for it in data["used_by"])


def _finds_peak(case: Case, data: Any) -> bool:
    return data["entities"][0]["max"] == {"value": PEAK_VALUE, "at": case.key}


def _light_call(key: str) -> Callable[[Case], dict[str, Any]]:
    return lambda case: {key: f"light.turn_{case.state}", "target": {"entity_id": case.entity_id}}


def _has_alias(case: Case, data: Any) -> bool:
    return data["config"]["alias"] == case.query


def _longer_wait(case: Case) -> dict[str, Any]:
    step = {"op": "add", "path": "/actions/-", "value": {"delay": {"milliseconds": case.count}}}
    return {"kind": "automation", "id": case.key, "patch": [step]}


def _query(case: Case) -> dict[str, Any]:
    return {"query": case.query}


def _scaled(ms: float) -> Callable[[Mapping[str, float]], float]:
    return lambda core: ms * core[SEARCH.name] / _CORE_SEARCH_MS


def _real_work(*, peer_ms: float, release_ms: float) -> Callable[[Mapping[str, float]], float]:
    """Twice as fast as the best peer, and within 1.5 times release 1.0.0's time or 10 ms."""
    return _scaled(min(peer_ms / 2, max(1.5 * release_ms, 10)))


STATE = Job(
    name="read a state",
    cases=Cases.states,
    ours=Ask("ha_get_state", lambda case: {"entity_ids": [case.entity_id]}, _shows_state),
    # Core's admin API has no tool for states; it reads one through a template.
    core=Ask(
        "homeassistant__render_template",
        lambda case: {"template": f"{{{{ states('{case.entity_id}') }}}}"},
        lambda case, data: data["result"] == case.state,
    ),
    target=_scaled(_A_FEW_MS),
)
SWITCH = Job(
    name="switch a light",
    cases=Cases.switches,
    ours=Ask("ha_call_service", _light_call("service"), _reads_back),
    core=Ask("homeassistant__call_action", _light_call("action"), lambda _, data: data["success"]),
    target=_scaled(_A_FEW_MS),
    commands=lambda case: [[case.entity_id, f"turn_{case.state}"]],
)
SEARCH = Job(
    name="search by name",
    cases=Cases.names,
    ours=Ask("ha_search", _query, _ranks_first),
    core=Ask(
        "search__search", _query, lambda case, data: case.entity_id in data["entity"]["results"]
    ),
    target=_real_work(peer_ms=_FASTEST_PEER_SEARCH_MS, release_ms=1.8),
)

JOBS = (
    STATE,
    SWITCH,
    SEARCH,
    # Core matches substrings, so it has no answer to time.
    Job(
        name="search with a typo",
        cases=Cases.typos,
        ours=Ask("ha_search", _query, _ranks_first),
        target=_real_work(peer_ms=_FASTEST_PEER_SEARCH_MS, release_ms=1.5),
    ),
    Job(
        name="where is it used",
        cases=Cases.used_lights,
        ours=Ask("ha_find_references", lambda case: {"id": case.entity_id}, _names_user),
        target=_real_work(peer_ms=_HA_MCP_REFERENCES_MS, release_ms=2.3),
    ),
    Job(
        name="overview",
        cases=Cases.lights_on,
        ours=Ask("ha_get_overview", lambda _: {}, _counts_lights),
        target=_real_work(peer_ms=_HA_MCP_OVERVIEW_MS, release_ms=3.4),
        stir=True,
    ),
    Job(
        name="14-day peak",
        cases=Cases.peaks,
        ours=Ask(
            "ha_get_history",
            lambda case: {"entity_ids": [case.entity_id], "start": "14d"},
            _finds_peak,
        ),
        target=_real_work(peer_ms=_HA_MCP_HISTORY_MS, release_ms=25),
    ),
    Job(
        name="read an automation",
        cases=Cases.automations,
        ours=Ask("ha_get", lambda case: {"kind": "automation", "id": case.entity_id}, _has_alias),
        core=Ask("automation__get_config", lambda case: {"entity_id": case.entity_id}, _has_alias),
        target=_scaled(_A_FEW_MS),
    ),
    Job(
        name="edit an automation",
        cases=Cases.automations,
        ours=Ask(
            "ha_set",
            _longer_wait,
            lambda case, data: (data["status"], data["entity_id"]) == ("applied", case.entity_id),
        ),
        target=_real_work(peer_ms=_HA_MCP_EDIT_MS, release_ms=25),
    ),
)

# What each of the concurrent clients does in turn.
READING_MIX = (STATE, SEARCH)
