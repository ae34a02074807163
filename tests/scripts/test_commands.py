"""The demo and the benchmark, run as processes. Nothing here depends on how long they take."""

import asyncio
from contextlib import asynccontextmanager, suppress
import json
from pathlib import Path
import re
import sys

import pytest

from benchmarks.tool_jobs import ALL_JOBS, NOT_TIMED
from custom_components.mcp_steward.features.catalog import TOOLS
from custom_components.mcp_steward.features.compact import COMPACT_TOOLS
from scripts.house.folder import free_port
from tests.harness import McpClient


@asynccontextmanager
async def running(module, *arguments):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", module, *map(str, arguments)),
        cwd=Path(__file__).parents[2],
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


async def test_the_demo_prints_a_working_url_and_stops_cleanly(tmp_path):
    async with running("scripts.house", "--dir", tmp_path, "--port", free_port()) as demo:
        banner = (await demo.stdout.readuntil(b"Ctrl-C")).decode()
        client = McpClient(None, re.search(r"MCP URL +(\S+)", banner)[1])
        await client.connect("modern")
        found = await client.call("ha_search", query="kichen lamp")
        await client.close()

    assert found["results"][0]["entity_id"] == "light.kitchen_lamp"
    assert demo.returncode == 0


def test_every_tool_is_timed_or_excused():
    covered = {job.ours.tool for job in ALL_JOBS} | NOT_TIMED.keys()
    assert {tool.name for tool in (*TOOLS, *COMPACT_TOOLS)} - covered == set()


@pytest.mark.timeout(400)
async def test_the_benchmark_gets_right_answers_for_every_job(tmp_path):
    samples = tmp_path / "samples.json"
    arguments = ("--entities", 200, "--rounds", 2, "--seconds", 0.1, "--hurry", "--json", samples)
    async with running("benchmarks", *arguments) as benchmark:
        await benchmark.communicate()

    assert benchmark.returncode == 0
    assert list(json.loads(samples.read_text())["jobs"]) == [job.name for job in ALL_JOBS]


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        (("growth", "full audit", "--entities", 150, "--rounds", 1), r"\| full audit \| \d"),
        (("series", "full audit", "--entities", 150, "--runs", 2), r"full audit: 2 runs"),
    ],
)
async def test_the_other_measurements_report(command, wanted):
    async with running(f"benchmarks.{command[0]}", *command[1:], "--settle", 0) as process:
        printed, _ = await process.communicate()

    assert process.returncode == 0
    assert re.search(wanted, printed.decode())
