"""The real Marketplace, with its catalog and GitHub answered on loopback."""

import asyncio
from base64 import b64encode
from io import BytesIO
import json
from unittest.mock import patch
from zipfile import ZipFile

from aiohttp import web
from yarl import URL

from homeassistant.setup import async_setup_component

from . import serve

MANIFEST = json.dumps({"name": "Moon Phases", "filename": "moon.jinja"})
FILES = {"hacs.json": MANIFEST, "moon.jinja": "{% macro moon() %}full{% endmacro %}"}
README = "Tells the phase."


def entry(full_name, description, stars, **more):
    return {
        "full_name": full_name,
        "description": description,
        "stargazers_count": stars,
        "etag_repository": "e",
        "last_fetched": 1,
        "last_updated": "2026-01-01T00:00:00Z",
        "last_version": "1.0.0",
        "manifest": {},
        **more,
    }


CATALOG = {
    "template": {"11": entry("ada/moon", "Lunar macros", 5)},
    "integration": {
        "12": entry("bob/kettle", "Boils water", 90, domain="kettle", manifest_name="Kettle"),
        "13": entry("eve/twin", "A look-alike", 1, domain="mcp_steward", manifest_name="Twin"),
    },
    "removed": [],
    "critical": [],
}


def github(name, rest):
    match rest:
        case []:
            number = {"ada/moon": 11}.get(name, 99)
            return {
                "id": number,
                "full_name": name,
                "default_branch": "main",
                "description": "Moon",
            }
        case ["releases"]:
            release = {"name": "First", "tag_name": "1.0.0", "published_at": "2026-01-01T00:00:00Z"}
            return [release | {"prerelease": False, "draft": False, "assets": []}]
        case ["git", "trees", _]:
            paths = (*FILES, "README.md")
            return {"tree": [{"path": it, "type": "blob", "size": 9} for it in paths]}
        case ["contents", file]:
            return {"content": b64encode(FILES[file].encode()).decode(), "encoding": "base64"}
        case ["branches", _]:
            return {"commit": {"sha": "a" * 40}}
    raise web.HTTPNotFound


async def handle(request):
    match request.path.strip("/").split("/"):
        case [section, "data.json"]:
            return web.json_response(CATALOG.get(section, {}))
        case ["repos", owner, name, *rest]:
            return web.json_response(github(f"{owner}/{name}", rest))
        case [*_, file] if file.endswith(".zip"):
            with ZipFile(archive := BytesIO(), "w") as files:
                for path, text in FILES.items():
                    files.writestr(f"moon-1.0.0/{path}", text)
            return web.Response(body=archive.getvalue())
        case [*_, file]:
            return web.Response(text=FILES.get(file, README))


class Detour:
    """A session that sends every request to one address."""

    def __init__(self, session, base):
        self.session, self.base = session, base

    def request(self, method, url, **options):
        return self.session.request(method, self.base.join(URL(url).relative()), **options)

    def get(self, url, **options):
        return self.request("GET", url, **options)


async def add_marketplace(house):
    hass, session = house.hass, Detour(house.http, await serve(house, handle))
    where = "homeassistant.components.marketplace.base.async_get_clientsession"
    with patch(where, lambda _: session):
        assert await async_setup_component(hass, "marketplace", {})
        # The house has it disabled, to keep it from the internet. This session stays on loopback.
        await hass.config_entries.async_set_disabled_by("marketplace", None)
    house.marketplace = hass.config_entries.async_get_entry("marketplace").runtime_data
    while house.marketplace.stage != "running":  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    return house.marketplace
