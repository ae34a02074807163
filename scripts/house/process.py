"""Run Home Assistant on a house's folder as a process of its own.

write_house(folder, Options(), port=free_port())
async with HouseProcess(folder, lean=True) as house:
    await house.add_integration("mcp_steward")
    url = await house.create_client("Test", "build")
    await house.kill()
    await house.start()
"""

import asyncio
from contextlib import suppress
import os
from pathlib import Path
import socket
import sys
from typing import Any, Self

from aiohttp import ClientError, ClientSession

from homeassistant.const import RESTART_EXIT_CODE

from . import storage
from .folder import HERE, SIMULATION, STEWARD
from .websocket import Websocket

_BOOT_SECONDS = 900
_STOP_SECONDS = 120


class BootError(Exception):
    """Home Assistant did not come up."""


class HouseProcess:
    """A Home Assistant process, and the owner's connection to it."""

    def __init__(self, folder: Path, *, lean: bool = False) -> None:
        self.folder = folder.resolve()
        self.log = self.folder / "process.log"
        self.port = storage.read(folder, "http")["stable"]["server_port"]
        self.url = f"http://{storage.HOST}:{self.port}"
        self.password = storage.read(folder, "house_sim.login")["password"]
        self.token = ""
        self.entities = 0
        self._program = [str(HERE / "lean.py")] if lean else ["-m", "homeassistant"]
        self._process: asyncio.subprocess.Process | None = None
        self._http: ClientSession | None = None
        self._websocket: Websocket | None = None

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    @property
    def pid(self) -> int:
        """The id of the latest process."""
        return self._process.pid

    async def start(self) -> None:
        """Start Home Assistant, and return once it runs and the house is saved to disk."""
        # Having restored a backup, it exits before it runs, and asks to be started once more.
        while not await self._launch():
            await self.kill()

    async def _launch(self) -> bool:
        self._prepare()
        # With the repository on its path, Python would overlook the folder's custom_components.
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        with self.log.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", *self._program),
                *("--config", str(self.folder), "--skip-pip", "--log-no-color"),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=env,
                # Ctrl-C reaches only the parent, which then stops this once.
                start_new_session=True,
            )
        self._http = ClientSession(raise_for_status=True)
        try:
            async with asyncio.timeout(_BOOT_SECONDS):
                return await self._wait_until_running()
        except BaseException:
            await self.kill()
            raise

    async def stop(self) -> None:
        """Shut down cleanly."""
        with suppress(ProcessLookupError):
            self._process.terminate()
        try:
            await asyncio.wait_for(self.wait(), _STOP_SECONDS)
        finally:
            await self.kill()

    async def kill(self) -> None:
        """End the process with SIGKILL, as a power cut would."""
        with suppress(ProcessLookupError):
            self._process.kill()
        await self.wait()
        if self._websocket:
            await self._websocket.close()
            self._websocket = None
        await self._http.close()

    async def wait(self) -> int:
        """Wait for the process to end, and return its exit code."""
        return await self._process.wait()

    async def ws(self, command: str, /, **fields: Any) -> Any:
        """Send a websocket command as the owner."""
        return await self._websocket.command(command, **fields)

    async def add_integration(self, domain: str) -> None:
        """Complete an integration's config flow with its defaults, unless it has an entry."""
        if await self.ws("config_entries/get", domain=domain):
            return
        flows = "/api/config/config_entries/flow"
        step = await self._post(flows, json={"handler": domain})
        if step["type"] == "form":
            step = await self._post(f"{flows}/{step['flow_id']}", json={})
        if step["type"] != "create_entry" or step["result"]["state"] != "loaded":
            raise BootError(f"{domain} was not set up: {step}\n{self._log_tail()}")
        await self.ws("house_sim/settle")

    async def create_client(self, name: str, profile: str, **fields: Any) -> str:
        """Create an MCP client and return its URL."""
        client = await self.ws("mcp_steward/clients/create", name=name, profile=profile, **fields)
        return self.url + client["path"]

    def _prepare(self) -> None:
        # On a taken port, Home Assistant would recover by listening on every interface.
        try:
            socket.create_server((storage.HOST, self.port)).close()
        except OSError as err:
            raise BootError(f"port {self.port} is not free") from err
        (self.folder / "custom_components").mkdir(exist_ok=True)
        for source in (SIMULATION, STEWARD):
            link = self.folder / "custom_components" / source.name
            if not link.exists():
                link.unlink(missing_ok=True)
                link.symlink_to(source)

    async def _wait_until_running(self) -> bool:
        while True:
            if self._process.returncode == RESTART_EXIT_CODE:
                return False
            if self._process.returncode is not None:
                raise BootError(f"Home Assistant exited:\n{self._log_tail()}")
            with suppress(ClientError, ConnectionError):
                if not self._websocket:
                    await self._sign_in()
                    self._websocket = await Websocket.connect(self._http, self.url, self.token)
                if (await self.ws("get_config"))["state"] == "RUNNING":
                    break
            await asyncio.sleep(0.1)
        hubs = await self.ws("config_entries/get", domain="house_sim")
        if {hub["state"] for hub in hubs} != {"loaded"}:
            raise BootError(f"the house did not load:\n{self._log_tail()}")
        self.entities = (await self.ws("house_sim/settle"))["entities"]
        return True

    async def _sign_in(self) -> None:
        client = {"client_id": f"{self.url}/"}
        flow = await self._post(
            "/auth/login_flow",
            json={**client, "handler": ["homeassistant", None], "redirect_uri": f"{self.url}/"},
        )
        login = await self._post(
            f"/auth/login_flow/{flow['flow_id']}",
            json={**client, "username": storage.ADMIN, "password": self.password},
        )
        if "result" not in login:
            raise BootError(f"{storage.ADMIN} could not sign in: {login.get('errors')}")
        grant = {**client, "grant_type": "authorization_code", "code": login["result"]}
        self.token = (await self._post("/auth/token", data=grant))["access_token"]

    async def _post(self, path: str, **body: Any) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"} if path.startswith("/api") else {}
        async with self._http.post(self.url + path, headers=headers, **body) as response:
            return await response.json()

    def _log_tail(self) -> str:
        return "\n".join(self.log.read_text(errors="replace").splitlines()[-30:])
