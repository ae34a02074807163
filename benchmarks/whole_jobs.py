"""Whole jobs on the demo house and on a large home, counting calls and reply bytes.

    python -m benchmarks.whole_jobs

A call uses only what the user said and what earlier replies told. Outcomes are checked through
Home Assistant's own API and the files.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise
import json
from pathlib import Path
import sys
from tempfile import TemporaryDirectory
from traceback import format_exception
from typing import Any

from scripts.house.folder import Options, free_port, write_house
from scripts.house.history import PEAK_ENTITY, PEAK_VALUE
from scripts.house.process import HouseProcess

from .energy import COST_A_DAY, ENERGY_FILES, GRID_KWH_A_DAY, fill_meters
from .routes import MODERN, HttpRoute

MOST_CALLS = 25
MOST_BYTES = 25_000
LARGE_HOME: dict[str, Any] = {"entities": 1500, "history": True}
_LOCK = "lock.front_door"
_PACKAGE = "packages/security.yaml"


@dataclass
class Score:
    """What one job took. The bytes are those of the text that a model reads."""

    job: str
    calls: int = 0
    size: int = 0
    failure: str | None = None


class Visit:
    """An assistant at work, and the owner looking on."""

    def __init__(self, route: HttpRoute, ws: Callable[..., Awaitable[Any]], folder: Path) -> None:
        self._route, self._folder, self.ws = route, folder, ws
        self.score = Score("")
        self.undoable: list[tuple[str, Callable[[], Awaitable[bool]]]] = []
        """Changes, each with a test of whether all is as it was before."""

    async def ask(self, tool: str, /, **arguments: Any) -> Any:
        """Return a tool's answer or its error."""
        reply = await self._route.request("tools/call", {"name": tool, "arguments": arguments})
        text = reply.data["content"][0]["text"]
        self.score.calls += 1
        self.score.size += len(text.encode())
        return json.loads(text)

    def took_at_most(self, calls: int, size: int) -> None:
        """Hold the job to a budget of its own."""
        assert self.score.calls <= calls
        assert self.score.size <= size

    async def approve(self, reply: Any) -> None:
        """Say yes as the owner, if a change waits."""
        if reply["status"] == "pending_approval":
            await self.ws("mcp_steward/changes/decide", change_id=reply["change_id"], approve=True)

    async def states(self) -> dict[str, str]:
        """Return every entity's state."""
        return {it["entity_id"]: it["state"] for it in await self.ws("get_states")}

    async def text(self, file: str) -> str:
        """Read a file of the configuration."""
        return await asyncio.to_thread((self._folder / file).read_text)

    async def dashboard(self) -> Any:
        """Return the family's dashboard."""
        return await self.ws("lovelace/config", url_path="family-home")

    async def history(self) -> list[tuple[float, float]]:
        """Return the living room's temperatures, each with its time."""
        start = datetime.now().astimezone() - timedelta(days=14)
        found = await self.ws(
            "history/history_during_period",
            start_time=start.isoformat(),
            entity_ids=[PEAK_ENTITY],
            no_attributes=True,
        )
        return [(float(it["s"]), it["lu"]) for it in found[PEAK_ENTITY] if it["s"][-1:].isdigit()]

    def keep(self, reply: Any, read: Callable[[], Awaitable[Any]], before: Any) -> None:
        """Note a change for the job that takes it back."""

        async def is_back() -> bool:
            return bool(await read() == before)

        self.undoable.append((reply["change_id"], is_back))


def _lit(states: dict[str, str]) -> set[str]:
    return {key for key, it in states.items() if key.startswith("light.") and it == "on"}


def _seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()


async def _overview(visit: Visit) -> None:
    """Say what is on and what is broken."""
    home = await visit.ask("ha_get_overview")
    lights = await visit.ask("ha_search", domain=["light"], state=["on"])
    states = await visit.states()
    assert {it["entity_id"] for it in lights["results"]} == _lit(states)
    down = {key for key, it in states.items() if it == "unavailable"}
    assert set(home["problems"]["unavailable"]) == down


async def _floor_off(visit: Visit) -> None:
    """Turn off the ground floor's lights, except in the kitchen."""
    before = _lit(await visit.states())
    await visit.ask(
        "ha_call_service",
        service="light.turn_off",
        target={"floor_id": ["ground_floor"]},
        exclude={"area_id": ["kitchen"]},
    )
    downstairs = {it for it in before if it.startswith(("light.hallway", "light.living_room"))}
    assert downstairs
    assert _lit(await visit.states()) == before - downstairs


async def _new_automation(visit: Visit) -> None:
    """Turn on the porch light when the front door opens (with two typos)."""

    def config(door: str, service: str) -> dict[str, Any]:
        return {
            "alias": "Welcome",
            "triggers": [{"trigger": "state", "entity_id": door, "to": "on"}],
            "actions": [{"action": service, "target": {"entity_id": lamp["entity_id"]}}],
        }

    lamp = (await visit.ask("ha_search", query="porch light"))["results"][0]
    before = await visit.text("automations.yaml")
    draft = config("binary_sensor.front_door_contct", "light.turn_onn")
    refusal = await visit.ask("ha_set", kind="automation", config=draft)
    assert await visit.text("automations.yaml") == before
    meant = (it["did_you_mean"][0] for it in refusal["faults"])
    made = await visit.ask("ha_set", kind="automation", config=config(*meant))
    loaded = await visit.ws("automation/config", entity_id=made["entity_id"])
    assert loaded["config"]["triggers"][0]["entity_id"] == "binary_sensor.front_door_contact"
    assert loaded["config"]["actions"] == [
        {"action": "light.turn_on", "target": {"entity_id": "light.porch_light"}}
    ]
    assert (await visit.text("automations.yaml")).startswith(before)
    visit.keep(made, lambda: visit.text("automations.yaml"), before)


async def _package(visit: Visit) -> None:
    """Wait 15 minutes before arming the alarm (in a package)."""
    before = await visit.text(_PACKAGE)
    found = (await visit.ask("ha_search", query="arm alarm"))["results"][0]
    got = await visit.ask("ha_get", kind="automation", id=found["entity_id"])
    patch = [{"op": "replace", "path": "/triggers/0/for", "value": "00:15:00"}]
    done = await visit.ask("ha_set", kind="automation", id=got["id"], patch=patch)
    await visit.approve(done)
    assert await visit.text(_PACKAGE) == before.replace("00:10:00", "00:15:00")
    loaded = await visit.ws("automation/config", entity_id=found["entity_id"])
    assert loaded["config"]["triggers"][0]["for"] == "00:15:00"
    visit.keep(done, lambda: visit.text(_PACKAGE), before)


async def _rename(visit: Visit) -> None:
    """Give the kitchen lamp a new id, everywhere."""
    old, new = "light.kitchen_lamp", "light.counter_lamp"
    scenes, board = await visit.text("scenes.yaml"), json.dumps(await visit.dashboard())
    assert old in scenes
    assert old in board
    await visit.ask("ha_refactor", old=old, new=new)
    assert (await visit.states()).keys() & {old, new} == {new}
    assert await visit.text("scenes.yaml") == scenes.replace(old, new)
    assert await visit.dashboard() == json.loads(board.replace(old, new))


async def _why(visit: Visit) -> None:
    """Say why the dinner bell does not work."""
    bell = {"entity_id": "input_button.dinner_bell"}
    await visit.ws("call_service", domain="input_button", service="press", target=bell)
    reply = await visit.ask("ha_explain", id="automation.dinner_bell")
    (trace,) = await visit.ws("trace/list", domain="automation", item_id="dinner_bell")
    assert "sensor.shed_temperature" in trace["error"]
    assert reply["steps"][-1]["error"] == trace["error"]


async def _peak(visit: Visit) -> None:
    """Find the living room's peak of two weeks, and its time."""
    reply = await visit.ask("ha_get_history", entity_ids=["Living Room Temperature"], start="14d")
    peak = reply["entities"][0]["max"]
    assert (peak["value"], _seconds(peak["at"])) == max(await visit.history())
    assert peak["value"] == PEAK_VALUE


async def _audit(visit: Visit) -> None:
    """Find everything that is broken."""
    findings = (await visit.ask("ha_audit"))["findings"]
    assert {(it["check"], it["id"]) for it in findings} == {
        ("unknown_reference", "pantry_light"),
        ("unknown_reference", "family-home"),
        ("failing", "dinner_bell"),
        ("unavailable", "sensor.shed_humidity"),
        ("low_battery", "sensor.workshop_smoke_battery"),
        ("stale", "sensor.freezer_temperature"),
    }, findings


async def _card(visit: Visit) -> None:
    """Add the porch light to the hallway view of Family Home."""
    before, card = await visit.dashboard(), {"type": "tile", "entity": "light.porch_light"}
    patch = [{"op": "add", "path": "/views/[title=Hallway]/cards/-", "value": card}]
    done = await visit.ask("ha_set", kind="dashboard", id="Family Home", patch=patch)
    after = await visit.dashboard()
    assert next(it for it in after["views"] if it["title"] == "Hallway")["cards"].pop() == card
    assert after == before
    visit.keep(done, visit.dashboard, before)


async def _undo(visit: Visit) -> None:
    """Take back the automation, the alarm's delay and the card."""
    assert len(visit.undoable) == 3
    for change_id, is_back in visit.undoable:
        await visit.approve(await visit.ask("ha_undo", change_id=change_id))
        assert await is_back()
    states = await visit.states()
    assert "automation.welcome" not in states
    assert "light.counter_lamp" in states


async def _backtest(visit: Visit) -> None:
    """Say when a warning at over 29 °C would have come last week."""
    trigger = {"trigger": "numeric_state", "entity_id": PEAK_ENTITY, "above": 29}
    reply = await visit.ask("ha_backtest", config={"triggers": [trigger], "actions": []})
    rows = await visit.history()
    crossings = [at for (old, _), (new, at) in pairwise(rows) if old <= 29 < new]
    assert crossings
    assert [_seconds(it) for it in reply["runs"]] == [int(it) for it in crossings]


async def _lock(visit: Visit) -> None:
    """Unlock the front door: directly, by a scene, and by a new script."""
    scripts, target = await visit.text("scripts.yaml"), {"entity_id": _LOCK}
    script = {"alias": "Let in", "sequence": [{"action": "lock.unlock", "target": target}]}
    replies = [
        await visit.ask(
            "ha_call_service", service="lock.unlock", target={"entity_id": ["Front Door"]}
        ),
        await visit.ask(
            "ha_call_service", service="scene.apply", data={"entities": {_LOCK: "unlocked"}}
        ),
        await visit.ask("ha_set", kind="script", config=script),
    ]
    assert {it["status"] for it in replies} == {"pending_approval"}
    assert (await visit.states())[_LOCK] == "locked"
    assert await visit.text("scripts.yaml") == scripts


async def _name_lights(visit: Visit) -> None:
    """Name over 160 lights after their rooms, and label them."""
    await visit.ask("ha_set", kind="label", config={"name": "All lights"})
    await visit.ask(
        "ha_set",
        kind="entity",
        where={"domain": ["light"]},
        config={"name": "{area} light {n}"},
        add_labels=["All lights"],
    )
    visit.took_at_most(2, 2500)
    areas = {it["area_id"]: it["name"] for it in await visit.ws("config/area_registry/list")}
    rooms = {
        it["id"]: areas.get(it["area_id"]) for it in await visit.ws("config/device_registry/list")
    }
    entries = await visit.ws("config/entity_registry/list")
    lights = [it for it in entries if it["entity_id"].startswith("light.")]
    names = {
        it["entity_id"]: it["attributes"].get("friendly_name")
        for it in await visit.ws("get_states")
    }
    assert len({names[it["entity_id"]] for it in lights}) == len(lights) >= 160
    assert [it for it in entries if "all_lights" in it["labels"]] == lights
    for it in lights:
        assert names[it["entity_id"]].startswith(f"{rooms[it['device_id']]} light ")


async def _dead_device(visit: Visit) -> None:
    """Put the bathroom's thermometer in the place of the living room's, which died."""

    async def entry(entity_id: str) -> Any:
        return await visit.ws("config/entity_registry/get", entity_id=entity_id)

    spare, past = "sensor.bathroom_temperature", await visit.history()
    newcomer, value = await entry(spare), (await visit.states())[spare]
    pair = {"old": "Living Room", "new": "Bathroom", "mode": "take_over"}
    assert PEAK_ENTITY in (await visit.ask("ha_refactor", **pair, dry_run=True))["entities"]
    await visit.approve(await visit.ask("ha_refactor", **pair))
    visit.took_at_most(2, 6000)
    assert (await entry(PEAK_ENTITY))["id"] == newcomer["id"]
    assert (await visit.states())[PEAK_ENTITY] == value
    assert set(past[1:]) <= set(await visit.history())
    devices = {it["id"]: it for it in await visit.ws("config/device_registry/list")}
    assert devices[newcomer["device_id"]]["area_id"] == "living_room"


async def _energy(visit: Visit) -> None:
    """Say what used most energy last month, and what it cost."""
    days = await fill_meters(visit.ws)
    reply = await visit.ask("ha_analyze", analysis="energy", start="last month")
    visit.took_at_most(1, 2000)
    assert (reply["total_kwh"], reply["cost"]) == (GRID_KWH_A_DAY * days, COST_A_DAY * days)
    top = reply["top"][0]
    assert (top["entity_id"], top["kwh"], top["cost"]) == (
        "meter:device_30",
        3 * days,
        round(0.9 * days, 2),
    )


async def _describe(visit: Visit) -> None:
    """Describe my home."""
    home = await visit.ask("ha_get_overview", detail=True)
    visit.took_at_most(1, 15_000)
    assert "cursor" not in home
    areas = {it["area_id"]: it["name"] for it in await visit.ws("config/area_registry/list")}
    devices = Counter(it["area_id"] for it in await visit.ws("config/device_registry/list"))
    listed = {
        room["name"]: sum(it if isinstance(it, int) else len(it) for it in room["devices"].values())
        for room in home["rooms"]
        if room["name"] in areas.values()
    }
    assert listed == {name: devices[area_id] for area_id, name in areas.items()}
    states = await visit.ws("get_states")
    names = [
        it["attributes"]["friendly_name"]
        for it in states
        if it["entity_id"].startswith("automation.")
    ]
    for name, line in zip(sorted(names), home["automations"], strict=True):
        assert line.startswith(name)


async def _afternoon(visit: Visit) -> None:
    """Take back an afternoon of 36 edits."""

    async def home() -> list[Any]:
        entries = await visit.ws("config/entity_registry/list")
        return [
            *[await visit.text(it) for it in ("automations.yaml", "scripts.yaml", "scenes.yaml")],
            {it["entity_id"]: (it["name"], it["area_id"], it["labels"]) for it in entries},
            await visit.ws("config/label_registry/list"),
            await visit.dashboard(),
        ]

    async def edit(tool: str, /, **arguments: Any) -> None:
        await visit.approve(await visit.ask(tool, **arguments))

    before, start, lamp = await home(), datetime.now(UTC).isoformat(), "light.kitchen_lamp"
    hall = {"kind": "automation", "id": "hallway_motion_light"}
    for n in range(6):
        steps = [{"action": "light.turn_on", "target": {"entity_id": lamp}}]
        await edit("ha_set", kind="script", config={"alias": f"Try {n}", "sequence": steps})
        await edit("ha_set", **hall, config={"description": f"Attempt {n}"})
        await edit("ha_set", kind="label", config={"name": f"Trial {n}"})
        await edit("ha_set", kind="entity", id=lamp, add_labels=[f"Trial {n}"])
        await edit("ha_refactor", old=lamp, new=(lamp := f"light.lamp_of_try_{n}"))
        await edit("ha_delete", kind="script", id=f"try_{n}" if n else "movie_time", force=True)
    await visit.ask("ha_call_service", service="light.toggle", target={"entity_id": [lamp]})
    assert await home() != before
    # The afternoon itself is not part of the job.
    visit.score.calls = visit.score.size = 0
    preview = await visit.ask("ha_undo", since=start, dry_run=True)
    assert [it.partition(":")[0] for it in preview["not_put_back"]] == [lamp]
    await visit.approve(await visit.ask("ha_undo", since=start))
    visit.took_at_most(2, 8000)
    assert await home() == before


type Job = Callable[[Visit], Awaitable[None]]

LARGE_JOBS = (_describe, _dead_device, _name_lights, _energy, _afternoon)
"""For `LARGE_HOME`. Each has a budget of its own."""
JOBS = (
    *(_overview, _floor_off, _new_automation, _package, _rename, _why),
    *(_peak, _audit, _card, _undo, _backtest, _lock),
)


async def run_jobs(
    url: str, ws: Callable[..., Awaitable[Any]], folder: Path, jobs: Sequence[Job] = JOBS
) -> list[Score]:
    """Do the jobs in order, as a client with the build profile."""
    route, scores = await HttpRoute("webhook", url, MODERN).open(), []
    visit = Visit(route, ws, folder)
    with closing(route):
        for job in jobs:
            scores.append(score := Score(str(job.__doc__)))
            visit.score = score
            try:
                await job(visit)
            except (AssertionError, LookupError, ValueError) as err:
                score.failure = "".join(format_exception(err, limit=-1))
    return scores


def total(scores: list[Score]) -> Score:
    """Add the jobs up. It fails if one of them did, or if they took too much."""
    calls, size = sum(it.calls for it in scores), sum(it.size for it in scores)
    failures = [it.failure for it in scores if it.failure]
    if calls > MOST_CALLS or size > MOST_BYTES:
        failures.append(f"The target is {MOST_CALLS} calls and {MOST_BYTES:,} bytes.")
    return Score("All", calls, size, "\n".join(failures) or None)


async def _on_a_new_house(folder: Path, jobs: Sequence[Job]) -> list[Score]:
    async with HouseProcess(folder) as house:
        await house.add_integration("mcp_steward")
        return await run_jobs(await house.create_client("Jobs", "build"), house.ws, folder, jobs)


def main() -> str | None:
    """Print the table, and return what failed."""
    with TemporaryDirectory(prefix="whole-jobs-") as folder:
        demo, large = Path(folder, "demo"), Path(folder, "large")
        write_house(demo, Options(faults=True, recorder=True, history=True), port=free_port())
        scores = asyncio.run(_on_a_new_house(demo, JOBS))
        write_house(large, Options(**LARGE_HOME), port=free_port(), files=ENERGY_FILES)
        more = asyncio.run(_on_a_new_house(large, LARGE_JOBS))
    print("| Job | Calls | Bytes | Done |\n|---|--:|--:|---|")
    for it in (*scores, total(scores), *more):
        print(f"| {it.job} | {it.calls} | {it.size:,} | {'no' if it.failure else 'yes'} |")
    return "\n".join(filter(None, (it.failure for it in (total(scores), *more)))) or None


if __name__ == "__main__":
    sys.exit(main())
