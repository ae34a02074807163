"""Put the integration into a running house, and open the routes to it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.house.folder import Options, free_port, write_house
from scripts.house.process import HouseProcess
from scripts.house.storage import HOST

from .cases import Cases
from .energy import ENERGY_FILES
from .measure import Bench
from .routes import HANDSHAKE, MODERN, HttpRoute, LlmRoute, Route

DOMAIN = "mcp_steward"


async def install(house: HouseProcess) -> int:
    """Add the integration, and return its LAN port."""
    await house.add_integration(DOMAIN)
    settings = {"lan_enabled": True, "lan_port": free_port(), "lan_host": HOST}
    await house.ws("mcp_steward/settings/update", settings=settings)
    return settings["lan_port"]


async def our_routes(house: HouseProcess, port: int, name: str, **options: bool) -> list[Route]:
    """Create a client, and return every way in which it can call."""
    url = await house.create_client(name, "build", **options)
    lan_url = f"http://{HOST}:{port}{url.removeprefix(house.url)}"
    return [
        await HttpRoute(f"webhook {MODERN}", url, MODERN).open(),
        await HttpRoute(f"webhook {HANDSHAKE}", url, HANDSHAKE).open(),
        await HttpRoute("LAN port", lan_url, MODERN).open(),
        LlmRoute("LLM API", house, DOMAIN if options.get("compact") else f"{DOMAIN}_full"),
    ]


@asynccontextmanager
async def serving(entities: int, seed: int) -> AsyncIterator[tuple[HouseProcess, Bench, Route]]:
    """Run a house with a past, and yield it with its bench and a webhook."""
    with TemporaryDirectory(prefix="benchmark-house-") as name:
        options = Options(entities=entities, history=True, seed=seed)
        plan = write_house(folder := Path(name), options, port=free_port(), files=ENERGY_FILES)
        async with HouseProcess(folder) as house:
            bench = Bench(house, Cases(plan, seed, folder))
            await house.add_integration(DOMAIN)
            route = await HttpRoute(
                "webhook", await house.create_client("Bench", "build"), MODERN
            ).open()
            try:
                yield house, bench, route
            finally:
                route.close()
