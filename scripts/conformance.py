"""Hold the webhook to the official conformance suite and the Inspector. Run `scripts/conformance`.

The suite's other scenarios want its own test tools, prompts and resources, or what a stateless
server does not offer: sessions, subscriptions, log levels, elicitation, sampling and tasks.
"""

import asyncio
from collections import Counter
import json
import os
from pathlib import Path
import sys
from tempfile import TemporaryDirectory

from scripts.house.folder import Options, free_port, write_house
from scripts.house.process import HouseProcess

_BOTH = ("tools-list", "resources-list", "prompts-list", "dns-rebinding-protection")
_SCENARIOS = {
    "2025-11-25": (*_BOTH, "server-initialize", "ping"),
    "2026-07-28": (
        *_BOTH,
        "server-stateless",
        "server-sse-multiple-streams",
        "caching",
        "http-header-validation",
        "sep-2164-resource-not-found",
        "input-required-result-unsupported-methods",
    ),
}
# These two checks of server-stateless call the suite's tool test_missing_capability.
_NEED_FIXTURES = (
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
)
_SECONDS = 60

type Outcome = tuple[str, list[str]]


async def _run(home: Path, *command: str) -> tuple[int, str, str]:
    pipe = asyncio.subprocess.PIPE
    # The Inspector keeps files in the home folder.
    process = await asyncio.create_subprocess_exec(
        *command, stdout=pipe, stderr=pipe, env=os.environ | {"HOME": str(home)}
    )
    try:
        out, errors = await asyncio.wait_for(process.communicate(), _SECONDS)
    finally:
        if process.returncode is None:
            process.kill()
    return await process.wait(), out.decode(), errors.decode()


def _judge(folder: Path, version: str, scenario: str) -> Outcome:
    checks = [
        check
        for file in (folder / version).glob(f"server-{scenario}-20*/checks.json")
        for check in json.loads(file.read_text())
        if check["id"] not in _NEED_FIXTURES
    ]
    counts = Counter(it["status"].lower() for it in checks)
    faults = [
        f"{it['id']}: {it.get('errorMessage') or it.get('details')}"
        for it in checks
        if it["status"] in ("FAILURE", "WARNING")
    ]
    summary = ", ".join(f"{count} {status}" for status, count in counts.items())
    return f"{version} {scenario}: {summary}", faults or ([] if counts["success"] else ["not run"])


async def _suite(folder: Path, url: str, version: str) -> list[Outcome]:
    # One run of everything is quicker than starting Node for each scenario that counts.
    _, _, errors = await _run(
        folder,
        *("conformance", "server", "--url", url, "--requirements", version),
        *("--output-dir", str(folder / version)),
    )
    if not (folder / version).exists():
        return [(version, [errors])]
    return [_judge(folder, version, it) for it in _SCENARIOS[version]]


async def _inspect(folder: Path, url: str, era: str, label: str) -> list[Outcome]:
    code, out, errors = await _run(
        folder,
        *("mcp-inspector", "--cli", url, "--transport", "http", "--protocol-era", era),
        *("--method", "tools/list", "--strict"),
    )
    # Warnings leave the exit code at 0.
    if code or "warning" in errors.lower():
        return [(f"inspector {era} {label}", [errors or out])]
    return [(f"inspector {era} {label}: {len(json.loads(out)['tools'])} tools", [])]


async def _check(folder: Path) -> list[Outcome]:
    write_house(folder / "config", Options(), port=free_port())
    async with HouseProcess(folder / "config") as house:
        await house.add_integration("mcp_steward")
        full = await house.create_client("Full", "build", cameras=True)
        compact = await house.create_client("Compact", "build", compact=True)
        runs = await asyncio.gather(
            *(_suite(folder, full, version) for version in _SCENARIOS),
            _inspect(folder, full, "modern", "full"),
            _inspect(folder, full, "legacy", "full"),
            _inspect(folder, compact, "modern", "compact"),
        )
    return [outcome for run in runs for outcome in run]


def main() -> int:
    """Print a line for each scenario, and fail if a check did."""
    with TemporaryDirectory(prefix="conformance-") as folder:
        outcomes = asyncio.run(_check(Path(folder)))
    for title, faults in outcomes:
        print("FAIL" if faults else "ok  ", title, *(f"\n       {it}" for it in faults))
    return int(any(faults for _, faults in outcomes))


if __name__ == "__main__":
    sys.exit(main())
