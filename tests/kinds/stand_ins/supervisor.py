"""A Supervisor on loopback. The real client talks to it, and its models shape the answers.

Its rules are those of the Supervisor's source of August 2026: what it does to options, what it
refuses, how long it may take, and what ingress hands to an app.
"""

from dataclasses import fields
from enum import Enum
from types import UnionType
from typing import get_origin, get_type_hints
from uuid import uuid4

from aiohasupervisor import SupervisorClient, models
from aiohttp import web
from multidict import CIMultiDict
import probatio

from homeassistant.components.hassio import handler

from . import serve
from .app_options import merged, ui_schema, validated

NETWORK_KEY = "0123456789ABCDEF0123456789ABCDEE"
NOW = "2026-12-20T03:00:00+00:00"
# How long the real one may take to answer, by the last step of a request's path.
SECONDS = {"start": 125, "restart": 425, "stop": 300, "uninstall": 300, "install": 900}
SECONDS |= {"update": 900, "repositories": 180, "a1b2c3d4": 30, "reload": 400}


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


def app(slug, name, *, declares=None, defaults=None, **more):
    """`declares` and `defaults` are the `schema` and the `options` of the app's config.yaml."""
    known = blank(models.InstalledAddonComplete) | blank(models.StoreAddonComplete)
    assert more.keys() <= known.keys()
    own = {"version_latest": "1.0", "repository": "core", "ip_address": "127.0.0.1"}
    own |= {"startup": "application", "boot_config": "auto", "ingress": "ingress_entry" in more}
    own |= {"schema": declares and ui_schema(declares), "declares": declares, "defaults": defaults}
    return known | own | {"slug": slug, "name": name, "state": "stopped"} | more


def running(slug, name, **more):
    return app(slug, name, installed=True, version="1.0", state="started", **more)


def refuse(message):
    return web.json_response({"result": "error", "message": message}, status=400)


class Supervisor:
    def __init__(self):
        self.posts, self.requests, self.starts_as = [], [], "started"
        self.stops_as = "stopped"
        self.secrets, self.sessions, self.app_saw = {}, {}, {}
        self.backups, self.restores = {}, []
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
                declares={
                    "phrase": "password",
                    "log_level": "list(info|debug)",
                    "s2_access_control_key": "str",
                    "password": "password",
                },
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
            return await self.ingress(request)
        body = await request.json() if await request.read() else None
        if request.method != "GET" and steps[-1] != "validate":
            self.posts.append(request.path)
        data = self.read(steps) if request.method == "GET" else self.write(steps, body)
        if isinstance(data, web.Response):
            return data
        return web.json_response({"result": "ok", "data": data or {}})

    async def ingress(self, request):
        if (session := request.cookies.get("ingress_session")) not in self.sessions:
            return web.Response(status=401)
        if request.path.endswith("/hang_up"):
            return web.Response(status=502)
        self.app_saw = headers = CIMultiDict(request.headers)
        headers["X-Forwarded-For"] = f"{headers.get('X-Forwarded-For')}, {request.remote}"
        if user_id := self.sessions[session]:
            headers["X-Remote-User-Id"] = user_id
        return await self.own_api(request)

    async def own_api(self, request):
        self.requests.append((request.method, request.raw_path, await request.text()))
        if request.path.endswith("/moved"):
            return web.Response(status=302, headers={"Location": "/ingress/ticket/elsewhere"})
        settings = {"securityKeys": {"S0": "short"}, "log": f"using {NETWORK_KEY}", "nodes": 3}
        return web.json_response(settings)

    def repository(self, slug):
        return blank(models.Repository) | {"slug": slug, "source": self.sources[slug]}

    def read(self, steps):  # noqa: C901, PLR0911
        match steps:
            case ["addons"]:
                return {"addons": [it for it in self.apps.values() if it["installed"]]}
            case ["store", "addons"]:
                return {"addons": list(self.apps.values())}
            case ["addons", slug, "info"]:
                it = self.apps[slug]
                panel = bool(it["ingress_panel"]) if it["ingress"] else None
                return it | {
                    "options": merged(it["defaults"], it["options"]),
                    "ingress_panel": panel,
                }
            case ["store", "addons", slug]:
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
            case ["backups"]:
                return {"backups": list(self.backups.values())}
            case ["backups", slug, "info"]:
                return self.backups[slug]
            case ["jobs", job_id]:
                done = {"uuid": job_id, "done": True, "reference": [*self.backups][-1]}
                return blank(models.Job) | done | {"created": NOW}
        raise AssertionError(steps)

    def check_options(self, it, options):
        try:
            validated(
                it["declares"], options or merged(it["defaults"], it["options"]), self.secrets
            )
        except probatio.Invalid as err:
            return {"valid": False, "message": f"{err.msg}. Got {options}", "pwned": False}
        return {"valid": True, "message": "", "pwned": False}

    def set_options(self, it, body):
        if "options" in body:
            try:
                body["options"] = validated(it["declares"], body["options"], self.secrets)
            except probatio.Invalid as err:
                return refuse(f"Invalid options: {err.msg}. Got {body['options']}")
        if "boot" in body and it["boot_config"] == "manual_only":
            return refuse("Its boot cannot be changed")
        if body.get("watchdog") and it["startup"] == "once":
            del body["watchdog"]
        if "network" in body:
            body["network"] = {key: body["network"].get(key) for key in it["network"]}
        it |= body
        return None

    def make_backup(self, body):
        slug = uuid4().hex[:8]
        wanted = self.apps if body.get("addons") == "ALL" else body.get("addons", ())
        apps = [self.apps[it] for it in wanted if self.apps[it]["installed"]]
        copy = {"protected": "password" in body, "size_bytes": 10**6}
        self.backups[slug] = blank(models.BackupComplete) | {
            **{key: body[key] for key in ("name", "extra", "homeassistant_exclude_database")},
            "folders": body.get("folders", []),
            "slug": slug,
            "date": NOW,
            "homeassistant": "2026.12.2" if body["homeassistant"] else None,
            "location_attributes": {".local": copy},
            "addons": [it | {"size": 1} for it in apps],
            "content": {"homeassistant": body["homeassistant"], "addons": [], "folders": []},
        }
        return {"job_id": uuid4().hex}

    def write(self, steps, body):  # noqa: C901, PLR0911, PLR0912
        match steps:
            case ["ingress", "session"]:
                self.sessions[session := uuid4().hex] = (body or {}).get("user_id")
                return {"session": session}
            case ["addons", slug, "options", "validate"]:
                return self.check_options(self.apps[slug], body)
            case ["addons", slug, "options"]:
                return self.set_options(self.apps[slug], body)
            case ["backups", "new", "partial"]:
                return self.make_backup(body)
            case ["backups", slug, "restore", "partial"]:
                self.restores.append((slug, body))
                return {"job_id": uuid4().hex}
            case ["addons", slug, "start" | "restart"]:
                self.apps[slug]["state"] = self.starts_as
            case ["addons", slug, "stop"]:
                self.apps[slug]["state"] = self.stops_as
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
                if any(it["installed"] and it["repository"] == slug for it in self.apps.values()):
                    return refuse("Installed apps use it")
                del self.sources[slug]
            case _:
                assert steps == ["store", "reload"]
        return None


class Slow:
    """A session on which a request times out if it would on the slowest real Supervisor."""

    def __init__(self, session):
        self._session = session

    def request(self, method, url, *, timeout, **options):
        sent = self._session.request(method, url, **options)
        takes = 0 if method.upper() == "GET" else SECONDS.get(url.name, 0)
        if timeout is None or (timeout.total or takes) >= takes:
            return sent

        async def give_up():
            (await sent).release()
            raise TimeoutError

        return give_up()


async def add_supervisor(house):
    house.supervisor = supervisor = Supervisor()
    url, data = await serve(house, supervisor.handle), house.hass.data
    session = Slow(house.http)
    data[handler.KEY_SUPERVISOR_CONNECTION] = handler.SupervisorConnection(session, url)
    data[handler.KEY_SUPERVISOR_CLIENT] = SupervisorClient(str(url), "token", session=session)
    data.pop(handler.KEY_SUPERVISOR_PASSTHROUGH_CLIENT, None)
    house.hass.config.components.add("hassio")
    return supervisor
