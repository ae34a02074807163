"""Install ha-mcp in a throw-away environment, and time the jobs that have a target through it."""

import argparse
import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace
from pathlib import Path
import sys
from tempfile import TemporaryDirectory
from typing import Any

from scripts.house.folder import free_port
from scripts.house.process import BootError, HouseProcess
from scripts.house.storage import HOST

from .cases import Case
from .jobs import JOBS, READING_MIX, Ask
from .measure import Bench
from .report import HA_MCP, Results
from .routes import HANDSHAKE, HttpRoute, Route, WrongAnswerError

PACKAGE = "ha-mcp==8.7.0"
_METHOD = (
    f"{PACKAGE} ran as a process of its own, without its optional component, after our jobs. "
    "Its searches by name were told the domain, which spares it reading every automation. "
    "Its history is the first page of 1,000 readings, without the peak. Its edit was given the "
    "hash beforehand, and its demand to read a guide first was off. The ratio is its median over "
    "that of our webhook."
)
_SETTINGS = {
    "MCP_HOST": HOST,
    "HA_MCP_DISABLE_UPDATE_CHECK": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "HA_MCP_DISABLE_SETTINGS_UI": "1",
    "ENABLE_STRICT_MANDATORY_BPS": "false",
}
_BOOT_SECONDS = 120
_JOB_SECONDS = 300
_FAILURES = (WrongAnswerError, OSError, EOFError, ValueError, LookupError)


def _by_name(case: Case) -> dict[str, Any]:
    return {"query": case.query, "domain_filter": case.entity_id.partition(".")[0]}


def _is_listed(case: Case, data: Any) -> bool:
    return any(it["entity_id"] == case.entity_id for it in data["entities"])


def _longer_wait(case: Case) -> dict[str, Any]:
    return {
        "identifier": case.entity_id,
        "config_hash": case.state,
        "python_transform": f"config['actions'].append({{'delay': {{'seconds': {case.count}}}}})",
        "MandatoryBPS": False,
    }


@asynccontextmanager
async def _with_hash(_house: HouseProcess, route: Route, case: Case) -> AsyncIterator[Case]:
    reply = await route.call("ha_config_get_automation", {"identifier": case.entity_id})
    yield replace(case, state=reply.data["config_hash"])


_ASKS = {
    "read a state": Ask(
        "ha_get_state",
        lambda case: {"entity_id": case.entity_id},
        lambda case, data: data["data"]["state"] == case.state,
    ),
    "switch a light": Ask(
        "ha_call_service",
        lambda case: {
            "domain": "light",
            "service": f"turn_{case.state}",
            "entity_id": case.entity_id,
        },
        lambda _, data: data["success"],
    ),
    "search by name": Ask("ha_search", _by_name, _is_listed),
    "search with a typo": Ask(
        "ha_search", lambda case: _by_name(case) | {"exact_match": False}, _is_listed
    ),
    "where is it used": Ask(
        "ha_search", lambda case: {"query": case.entity_id}, lambda _, data: data["automations"]
    ),
    "overview": Ask("ha_get_overview", lambda _: {}, lambda _, data: data["domain_stats"]["light"]),
    "14-day peak": Ask(
        "ha_get_history",
        lambda case: {"entity_ids": case.entity_id, "start_time": "14d", "limit": 1000},
        lambda _, data: data["data"]["entities"][0]["states"],
    ),
    "read an automation": Ask(
        "ha_config_get_automation",
        lambda case: {"identifier": case.entity_id},
        lambda case, data: data["config"]["alias"] == case.query,
    ),
    "edit an automation": Ask(
        "ha_config_set_automation", _longer_wait, lambda _, data: data["success"]
    ),
}
_JOBS = {job.name: replace(job, ours=_ASKS[job.name]) for job in JOBS}
_JOBS["edit an automation"] = replace(_JOBS["edit an automation"], occasion=_with_hash)


async def _uv(*arguments: str | Path) -> None:
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "uv", "--quiet", *arguments, stderr=asyncio.subprocess.PIPE
    )
    _, complaint = await process.communicate()
    if process.returncode:
        raise BootError(complaint.decode())


@asynccontextmanager
async def _serving(house: HouseProcess, folder: Path) -> AsyncIterator[str]:
    venv, log, port = folder / "venv", folder / "log", free_port()
    await _uv("venv", "--no-project", "--python", sys.executable, venv)
    await _uv("pip", "install", "--python", venv, PACKAGE)
    # Nothing of the caller's environment, which may point it at a real home.
    env = _SETTINGS | {
        "HOME": str(folder),
        "HOMEASSISTANT_URL": house.url,
        "HOMEASSISTANT_TOKEN": house.token,
        "MCP_PORT": str(port),
    }
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            venv / "bin/ha-mcp-web", cwd=folder, env=env, stdout=output, stderr=output
        )
    try:
        url = f"http://{HOST}:{port}/mcp"
        async with asyncio.timeout(_BOOT_SECONDS):
            while not await _answers(url):
                if process.returncode is not None:
                    raise BootError(log.read_text()[-1000:])
                await asyncio.sleep(0.2)
        yield url
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


@asynccontextmanager
async def _client(url: str) -> AsyncIterator[HttpRoute]:
    with closing(HttpRoute(HA_MCP, url, HANDSHAKE)) as route:
        async with asyncio.timeout(_JOB_SECONDS):
            yield await route.open()


async def _answers(url: str) -> bool:
    with suppress(ConnectionError):
        async with _client(url):
            return True
    return False


async def _time_all(url: str, bench: Bench, results: Results, args: argparse.Namespace) -> None:
    for name in filter(results.jobs.__contains__, _JOBS):
        try:
            async with _client(url) as route:
                samples = await bench.time_briefly(_JOBS[name], [route], args.rounds)
            results.ha_mcp[name] = samples[HA_MCP]
        except _FAILURES as err:
            results.ha_mcp[name] = repr(err)
            results.notes.append(f"{HA_MCP} failed at '{name}': {err!r:.400}")
    if not args.only:
        async with _client(url) as route:
            results.catalog_bytes[HA_MCP] = (await route.request("tools/list", {})).size
            mix = [_JOBS[job.name] for job in READING_MIX]
            results.calls_per_second[HA_MCP] = await bench.throughput(route, mix, args.seconds)


async def measure(
    house: HouseProcess, bench: Bench, results: Results, args: argparse.Namespace
) -> None:
    """Add its figures to the results. Its failures are noted there, and do not end the run."""
    with TemporaryDirectory(prefix="benchmark-ha-mcp-") as folder:
        try:
            async with _serving(house, Path(folder)) as url:
                results.notes.append(_METHOD)
                await _time_all(url, bench, results, args)
        except (BootError, *_FAILURES) as err:
            results.notes.append(f"{HA_MCP} was not timed to the end: {err!r:.1200}")
