"""Install HEAD in each way that it ships, each in a fresh Home Assistant, and use it.

Each way gets a new virtual environment that holds only Home Assistant, which then installs the
manifest's requirements itself. That needs a package index.
"""

import argparse
import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
import json
import os
from pathlib import Path
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from typing import Any
from zipfile import ZipFile

from aiohttp import ClientError, ClientSession
from mcp import Client

from homeassistant.const import __version__ as ha_version

from .house import storage
from .house.folder import free_port
from .house.websocket import Websocket

_ROOT = Path(__file__).parents[1]
_DOMAIN = "mcp_steward"
_PACKAGE = Path("custom_components", _DOMAIN)
_BOOT_SECONDS = 900
_STOCK = ("-m", "homeassistant")
# Sets up no frontend, dashboards, recorder, backups or automations.
_BARE = (
    "-c",
    (
        "from homeassistant import __main__, bootstrap\n"
        "bootstrap.DEFAULT_INTEGRATIONS = {'auth', 'config', 'onboarding', 'websocket_api'}\n"
        "bootstrap.CRITICAL_INTEGRATIONS = set()\n"
        "raise SystemExit(__main__.main())"
    ),
)
# "Detected" begins Home Assistant's reports of a blocking call or an import on its loop.
_TROUBLE = re.compile(rf"(?:ERROR|CRITICAL|Detected) .*{_DOMAIN}.*")


def _run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def _uv(*arguments: str | Path) -> str:
    return _run(sys.executable, "-m", "uv", *arguments)


def _from_zip(clone: Path, config: Path, _python: Path) -> Path:
    archive = config.parent / "release.zip"
    _run(clone / "scripts/release-zip", archive)
    with ZipFile(archive) as release:
        release.extractall(config / _PACKAGE)
    return config / _PACKAGE


def _from_clone(clone: Path, config: Path, _python: Path) -> Path:
    return shutil.copytree(clone / _PACKAGE, config / _PACKAGE)


def _from_wheel(clone: Path, config: Path, python: Path) -> Path:
    _uv("build", "--quiet", "--python", python, "--out-dir", config.parent, clone)
    (wheel,) = config.parent.glob("*.whl")
    _uv("pip", "install", "--quiet", "--python", python, "--no-deps", wheel)
    (installed,) = python.parents[1].glob(f"lib/*/site-packages/{_PACKAGE}")
    return installed


_WAYS: dict[str, tuple[Callable[[Path, Path, Path], Path], tuple[str, ...]]] = {
    "zip": (_from_zip, _STOCK),
    "clone": (_from_clone, _STOCK),
    "wheel": (_from_wheel, _STOCK),
    "bare": (_from_zip, _BARE),
}


def _files(folder: Path) -> dict[Path, bytes]:
    return {it.relative_to(folder): it.read_bytes() for it in folder.rglob("*") if it.is_file()}


@asynccontextmanager
async def _booted(python: Path, program: tuple[str, ...], config: Path) -> AsyncIterator[str]:
    """Run Home Assistant on loopback, and yield its address."""
    port = free_port()
    storage.write_address(config, port)
    storage.write_entries(config, devices=0)
    # Given no file, Home Assistant would write one with default_config, which scans the network.
    (config / "configuration.yaml").write_text("")
    with (config.parent / "process.log").open("wb") as log:
        process = await asyncio.create_subprocess_exec(
            *(python, "-P", *program, "--config", config, "--log-no-color"),
            stdout=log,
            stderr=log,
            cwd=config,
            env={name: it for name, it in os.environ.items() if not name.startswith("PYTHON")},
        )
    try:
        async with ClientSession(raise_for_status=True) as http, asyncio.timeout(_BOOT_SECONDS):
            while True:
                assert process.returncode is None, "Home Assistant exited"
                with suppress(ClientError):
                    await http.get(f"http://{storage.HOST}:{port}/api/onboarding")
                    break
                await asyncio.sleep(0.5)
            yield f"http://{storage.HOST}:{port}"
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


async def _set_up(http: ClientSession, url: str) -> str:
    """Become the owner, add the integration, and return its first client's URL."""

    async def post(path: str, **request: Any) -> Any:
        return await (await http.post(url + path, **request)).json()

    app = {"client_id": f"{url}/"}
    owner = {"name": "Owner", "username": "owner", "password": secrets.token_hex()}
    code = (await post("/api/onboarding/users", json=app | owner | {"language": "en"}))["auth_code"]
    grant = app | {"grant_type": "authorization_code", "code": code}
    token = (await post("/auth/token", data=grant))["access_token"]
    http.headers["Authorization"] = f"Bearer {token}"
    socket = await Websocket.connect(http, url, token)
    while (await socket.command("get_config"))["state"] != "RUNNING":  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    flows = "/api/config/config_entries/flow"
    form = await post(flows, json={"handler": _DOMAIN})
    entry = await post(f"{flows}/{form['flow_id']}", json={})
    assert entry["result"]["state"] == "loaded", entry
    (client,) = await socket.command(f"{_DOMAIN}/clients/list")
    await socket.close()
    return url + client["path"]


async def _use(url: str, bundle: bytes) -> None:
    async with ClientSession(raise_for_status=True) as http:
        address = await _set_up(http, url)
        assert await (await http.get(f"{url}/{_DOMAIN}/panel.js")).read() == bundle
    async with Client(address) as client:

        async def call(tool: str, **arguments: Any) -> Any:
            return json.loads((await client.call_tool(tool, arguments)).content[0].text)

        switch = f"switch.{_DOMAIN}_read_only"
        found = await call("ha_search", query="read-only")
        assert switch in str(found), found
        rendered = await call("ha_eval_template", template="{{ states('%s') ~ 6 * 7 }}" % switch)  # noqa: UP031
        assert rendered.get("result") == "off42", rendered
        # Whatever integration a kind or a tool lacks, it must say so and not crash.
        kinds = (await call("ha_list", kind="?"))["kinds"]
        replies = {kind: await call("ha_list", kind=kind) for kind in kinds}
        for tool in ("ha_get_overview", "ha_get_logbook", "ha_get_logs", "ha_audit"):
            replies[tool] = await call(tool)
        crashed = [name for name, reply in replies.items() if reply.get("code") == "internal"]
        assert not crashed, f"These crashed: {crashed}"


async def _check(way: str, clone: Path, folder: Path) -> None:
    install, program = _WAYS[way]
    config, python = folder / "config", folder / "venv/bin/python"
    config.mkdir(parents=True)
    _uv("venv", "--quiet", "--no-project", "--python", sys.executable, folder / "venv")
    _uv("pip", "install", "--quiet", "--python", python, f"homeassistant=={ha_version}")
    source, installed = _files(clone / _PACKAGE), _files(install(clone, config, python))
    differing = {str(path) for path, _ in source.items() ^ installed.items()}
    assert not differing, f"These differ from the source: {differing}"
    async with _booted(python, program, config) as url:
        await _use(url, source[Path("www/panel.js")])
    trouble = _TROUBLE.findall((folder / "process.log").read_text())
    assert not trouble, "\n".join(trouble)
    packages = json.loads(_uv("pip", "list", "--quiet", "--format", "json", "--python", python))
    sdk = next(it["version"] for it in packages if it["name"] == "mcp")
    print(f"{way}: works, with {len(source)} files, {len(packages)} packages and mcp {sdk}")


def main() -> None:
    """Check each way. After a failure, the folder stays for its logs."""
    parser = argparse.ArgumentParser(prog="scripts/check-release", description=__doc__)
    parser.add_argument("ways", nargs="*", choices=_WAYS, help="by default, all")
    ways = parser.parse_args().ways or _WAYS
    folder = Path(tempfile.mkdtemp(prefix="check-release-"))
    print(f"Working in {folder}")
    start = time.monotonic()
    _run("git", "clone", "--quiet", _ROOT, folder / "source")
    for way in ways:
        asyncio.run(_check(way, folder / "source", folder / way))
    shutil.rmtree(folder)
    print(f"Done in {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
