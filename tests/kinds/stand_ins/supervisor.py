"""A Supervisor on loopback. The real client talks to it, and its models shape the answers."""

from dataclasses import fields
from enum import Enum
from types import UnionType
from typing import get_origin, get_type_hints

from aiohasupervisor import SupervisorClient, models
from aiohttp import web

from homeassistant.components.hassio import handler

from . import serve

NETWORK_KEY = "0123456789ABCDEF0123456789ABCDEE"


def blank(model):
    """Return the JSON of a model with every field empty."""
    hints, data = get_type_hints(model), {}
    for field in fields(model):
        kind = hints[field.name]
        if isinstance(kind, UnionType):
            kind = type(None) if type(None) in kind.__args__ else kind.__args__[0]
        kind = get_origin(kind) or kind
        empty = next(iter(kind)) if issubclass(kind, Enum) else None
        if kind in (bool, int, float, str, list, dict):
            empty = kind()
        data[field.metadata.get("alias") or field.name] = empty
    return data


def app(slug, name, **more):
    known = blank(models.InstalledAddonComplete) | blank(models.StoreAddonComplete)
    assert more.keys() <= known.keys()
    own = {"version_latest": "1.0", "repository": "core", "ip_address": "127.0.0.1"}
    return known | own | {"slug": slug, "name": name, "state": "stopped"} | more


def running(slug, name, **more):
    return app(slug, name, installed=True, version="1.0", state="started", **more)


def refuse(message):
    return web.json_response({"result": "error", "message": message}, status=400)


class Supervisor:
    def __init__(self):
        self.posts, self.requests, self.crashes = [], [], False
        self.sources = {"core": "core"}
        apps = [
            running(
                "core_zwave",
                "Z-Wave",
                options={
                    "log_level": "info",
                    "s2_access_control_key": NETWORK_KEY,
                    "phrase": "heron at dusk",
                    "password": "otter-plum-7",
                },
                schema=[{"name": "phrase", "type": "string", "format": "password"}],
                network={"3000/tcp": None},
                ingress_entry="/api/hassio_ingress/ticket",
            ),
            running("core_old", "Old", version_latest="2.0", update_available=True),
            app("core_broker", "Broker", description="An MQTT broker"),
        ]
        self.apps = {it["slug"]: it for it in apps}

    async def handle(self, request):
        steps = request.path.strip("/").split("/")
        if steps[:2] == ["ingress", "ticket"]:
            if request.cookies.get("ingress_session") != "biscuit":
                return web.Response(status=401)
            return await self.own_api(request)
        body = await request.json() if await request.read() else None
        if request.method != "GET" and steps[-1] != "validate":
            self.posts.append(request.path)
        data = self.read(steps) if request.method == "GET" else self.write(steps, body)
        if isinstance(data, web.Response):
            return data
        return web.json_response({"result": "ok", "data": data or {}})

    async def own_api(self, request):
        self.requests.append((request.method, request.raw_path, await request.text()))
        if request.path.endswith("/moved"):
            return web.Response(status=302, headers={"Location": "/ingress/ticket/elsewhere"})
        settings = {"securityKeys": {"S0": "short"}, "log": f"using {NETWORK_KEY}", "nodes": 3}
        return web.json_response(settings)

    def repository(self, slug):
        return blank(models.Repository) | {"slug": slug, "source": self.sources[slug]}

    def read(self, steps):  # noqa: PLR0911
        match steps:
            case ["addons"]:
                return {"addons": [it for it in self.apps.values() if it["installed"]]}
            case ["store", "addons"]:
                return {"addons": list(self.apps.values())}
            case ["addons", slug, "info"] | ["store", "addons", slug]:
                return self.apps[slug]
            case ["addons", _, "stats"]:
                return blank(models.AddonsStats) | {"cpu_percent": 1.5}
            case ["store", "addons", _, "availability"]:
                return None
            case ["store", "addons", slug, "documentation" | "changelog" as text]:
                return web.Response(text=f"The {text} of {slug}")
            case ["store", "repositories"]:
                return web.json_response(
                    {"result": "ok", "data": list(map(self.repository, self.sources))}
                )
            case ["store", "repositories", slug]:
                return self.repository(slug)
        raise AssertionError(steps)

    def write(self, steps, body):  # noqa: C901
        match steps:
            case ["ingress", "session"]:
                return {"session": "biscuit"}
            case ["addons", _, "options", "validate"]:
                valid = body["log_level"] in ("info", "debug")
                return {"valid": valid, "message": f"Not a log level. Got {body}", "pwned": False}
            case ["addons", slug, "options"]:
                self.apps[slug] |= body
            case ["addons", slug, "start" | "restart"]:
                self.apps[slug]["state"] = "error" if self.crashes else "started"
            case ["addons", slug, "stop"]:
                self.apps[slug]["state"] = "stopped"
            case ["addons", slug, "uninstall"]:
                self.apps[slug] |= {"installed": False, "version": None}
            case ["store", "addons", slug, "install" | "update"]:
                latest = self.apps[slug]["version_latest"]
                self.apps[slug] |= {"installed": True, "version": latest, "update_available": False}
            case ["store", "repositories"]:
                if "broken" in body["repository"]:
                    return refuse("Not a valid app repository")
                self.sources["a1b2c3d4"] = body["repository"]
            case ["store", "repositories", slug]:
                del self.sources[slug]
            case _:
                assert steps == ["store", "reload"]
        return None


async def add_supervisor(house):
    house.supervisor = supervisor = Supervisor()
    url, data = await serve(house, supervisor.handle), house.hass.data
    data[handler.KEY_SUPERVISOR_CONNECTION] = handler.SupervisorConnection(house.http, url)
    data[handler.KEY_SUPERVISOR_CLIENT] = SupervisorClient(str(url), "token", session=house.http)
    house.hass.config.components.add("hassio")
    return supervisor
