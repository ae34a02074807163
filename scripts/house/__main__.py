"""Boot a real Home Assistant on loopback, with a simulated house and MCP Steward."""

import argparse
import asyncio
from contextlib import ExitStack, suppress
from pathlib import Path
import signal
import sys
from tempfile import TemporaryDirectory

from homeassistant.const import RESTART_EXIT_CODE

from . import storage
from .folder import Options, write_house
from .process import BootError, HouseProcess

_CLIENT = "house_sim.client"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    add = parser.add_argument
    add("--entities", type=int, default=0, metavar="N", help="grow the house, up to 57000")
    add("--automations", type=int, metavar="N", help="default: 500 for every 5700 entities")
    add("--port", type=int, default=8123, help="default: %(default)s")
    add("--dir", type=Path, help="keep the house in this folder, or resume the one that is there")
    add("--profile", choices=("read", "control", "build"), default="build", help="of the client")
    add("--clean", action="store_true", help="plant no faults")
    add("--no-history", action="store_true", help="start with an empty recorder")
    add("--seed", type=int, default=1, help="another seed grows another house")
    return parser


def _furnish(folder: Path, args: argparse.Namespace) -> None:
    if (folder / ".storage/house_sim").exists():
        print(f"Resuming the house in {folder} as it is.")
        storage.write_address(folder, args.port)
        return
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} is neither empty nor a demo house")
    options = Options(
        entities=args.entities,
        automations=args.automations,
        faults=not args.clean,
        recorder=True,
        history=not args.no_history,
        seed=args.seed,
    )
    write_house(folder, options, port=args.port)


async def _client_url(house: HouseProcess, profile: str) -> str:
    """Return the URL of the demo's client, which a resumed house keeps."""
    key = f"{_CLIENT}.{profile}"
    with suppress(FileNotFoundError):
        return house.url + storage.read(house.folder, key)
    url = await house.create_client(f"Demo ({profile})", profile)
    storage.write(house.folder, key, url.removeprefix(house.url))
    return url


async def _serve(folder: Path, profile: str) -> int:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, asyncio.current_task().cancel)
    print("Starting Home Assistant...", flush=True)
    with suppress(asyncio.CancelledError):
        async with HouseProcess(folder) as house:
            await house.add_integration("mcp_steward")
            # Leaves the trace and the log entry of the automation that fails.
            bell = {"entity_id": "input_button.dinner_bell"}
            await house.ws("call_service", domain="input_button", service="press", target=bell)
            print(
                f"\n  Home Assistant  {house.url}  ({house.entities:,} entities)"
                f"\n  Username        {storage.ADMIN}  (or {storage.USER}, who is no admin)"
                f"\n  Password        {house.password}"
                f"\n  MCP URL         {await _client_url(house, profile)}"
                f"\n  Config folder   {house.folder}"
                "\n\nPress Ctrl-C to stop.",
                flush=True,
            )
            while (code := await house.wait()) == RESTART_EXIT_CODE:
                print("Restarting Home Assistant...", flush=True)
                await house.stop()
                await house.start()
            return code
    return 0


def main() -> int | str:
    """Run the demo until it is interrupted."""
    args = _parser().parse_args()
    with ExitStack() as stack:
        folder = args.dir or Path(stack.enter_context(TemporaryDirectory(prefix="demo-house-")))
        try:
            _furnish(folder, args)
            return asyncio.run(_serve(folder, args.profile))
        except (BootError, ValueError) as err:
            return f"demo: {err}"


if __name__ == "__main__":
    sys.exit(main())
