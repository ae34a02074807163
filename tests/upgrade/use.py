"""Use a home as an owner and an assistant would, and write down what a later release must honour.

`record.py` runs this file among the code of a release's commit, so it follows the newest release.
What it notes goes into `notes.json` in the configuration folder.
"""

import asyncio
import base64
from hashlib import sha256
import inspect
import json
from pathlib import Path
import sys
import time

from yarl import URL

import homeassistant  # noqa: F401
from tests.editing import approve, automation, replace, script
from tests.harness import boot
from tests.kinds.specimens import all_specimens
from tests.kinds.test_flows import FILES as GADGET

NOTES = "notes.json"
OAUTH = "/api/mcp_steward"
CALLBACK = "http://127.0.0.1:7777/callback"
SPECIMENS = {f"{it.kind} {it.label}".strip(): it for it in all_specimens() if it.update}
LAMP, DOOR = "light.bedroom_bedside_lamp", "lock.front_door"
UNLOCK = {"service": "lock.unlock", "entity": DOOR}
BY_HAND = """\
# Mine
automation:
  - id: shed
    alias: Shed  # by the door
    triggers: [{trigger: event, event_type: dusk}]
    variables: {levels: {1: 10}, word: !secret wifi_password}
    actions: [{action: light.turn_on, entity_id: light.bedroom_bedside_lamp}]
  - alias: No id
    triggers: []
    actions: []
script:
  unused:  # since May
    sequence: [{delay: 1}]
  let_in:
    sequence: [{action: lock.unlock, target: {entity_id: lock.front_door}}]
  greet:
    sequence: [{delay: 1}]
group:
  sheds: [light.bedroom_bedside_lamp]
template:
  - sensor:
      - name: Shed mood
        state: "{{ states('light.bedroom_bedside_lamp') }}"
light:
  - {platform: group, name: Cosy, entities: [light.bedroom_bedside_lamp]}
homeassistant:
  customize:
    light.bedroom_bedside_lamp: {icon: "mdi:lamp"}
"""
MACRO = "{% macro lit() %}{{ is_state('light.bedroom_bedside_lamp', 'on') }}{% endmacro %}"
SETTINGS = {
    "instructions": "Be brief.",
    "retention_days": 120,
    "disabled_tools": ["ha_get_logs"],
    "pinned_tools": ["ha_get_history"],
    "voiceless_tools": ["ha_search"],
    "file_roots": ["esphome"],
    "protected": {"entities": ["light.office_*"]},
    "rules": [
        {"decision": "deny", "name": "No fans", "services": ["fan.*"]},
        {
            "decision": "ask",
            "services": ["light.turn_on"],
            "argument": {"path": "data.brightness", "above": 200},
        },
    ],
}


def boot_options():
    """Return what one home needs to hold a specimen of every kind."""
    files = {"packages/by_hand.yaml": BY_HAND, "custom_templates/shed.jinja": MACRO, **GADGET}
    files["esphome/shed.txt"] = "Not flashed yet."
    components = set()
    for number, specimen in enumerate(SPECIMENS.values()):
        components.update(specimen.boot.get("components", ()))
        for name, text in specimen.boot.get("files", {}).items():
            files[name.replace("packages/", f"packages/n{number}_")] = text
    return {"files": files, "components": sorted(components), "recorder": True}


async def look(house, step):
    """Return what a step concerns, read without the tools, and a digest of each file."""
    await house.hass.async_block_till_done()
    if specimen := SPECIMENS.get(step["name"]):
        seen = step["id"] and await _outside(house, specimen, step["id"])
    else:
        states = map(house.hass.states.get, step["entities"])
        seen = [it and (it.state, it.name, it.attributes.get("mode")) for it in states]
        seen += [dict(it.options) for it in house.hass.config_entries.async_entries("gadget")]
    plain = json.dumps(seen, default=lambda it: sorted(it) if isinstance(it, set) else str(it))
    files = {
        str(it.relative_to(house.config_dir)): sha256(it.read_bytes()).hexdigest()[:8]
        for it in house.config_dir.rglob("*")
        if it.suffix in (".yaml", ".txt", ".jinja") and it.parent.name != "homeassistant"
    }
    return {"seen": json.loads(plain), "files": files}


async def _outside(house, specimen, key):
    seen = specimen.outside(house, key)
    seen = await seen if inspect.isawaitable(seen) else seen
    if specimen.kind == "app":
        # The rest is the stand-in's, which differs from commit to commit.
        return {name: seen[name] for name in specimen.update}
    if seen and not specimen.same_id:
        # Such an object comes back from a delete with a new id.
        items = [seen] if isinstance(seen, dict) else seen
        return [{name: it[name] for name in it if name not in ("id", "uid")} for it in items]
    return seen


async def write(house, client, tool, **arguments):
    """Make a change, with the owner's approval if it takes that."""
    reply = await client.call(tool, **arguments)
    if reply["status"] == "pending_approval":
        reply = await approve(house, reply)
    assert reply["status"] == "applied", reply
    await house.hass.async_block_till_done()
    return reply


async def oauth(house, path, **body):
    async with house.http.post(f"{house.url}{OAUTH}/{path}", **body) as response:
        assert response.ok, await response.text()
        return await response.json()


async def sign_in(house, app):
    """Go through an app's sign-in, and return its tokens. `app` has its id, and any secret."""
    verifier = "v" * 50
    challenge = base64.urlsafe_b64encode(sha256(verifier.encode()).digest())
    query = {
        "client_id": app["client_id"],
        "response_type": "code",
        "redirect_uri": CALLBACK,
        "code_challenge": challenge.decode().rstrip("="),
        "code_challenge_method": "S256",
    }
    url = f"{house.url}{OAUTH}/authorize"
    async with house.http.get(url, params=query, allow_redirects=False) as response:
        request_id = URL(response.headers["Location"]).name
    answer = await house.ws(
        "mcp_steward/oauth/decide", request_id=request_id, approve=True, profile="control"
    )
    form = {"code": URL(answer["redirect"]).query["code"], "code_verifier": verifier}
    return await oauth(house, "token", data=app | form | {"grant_type": "authorization_code"})


class Use:
    def __init__(self, house, client):
        self.house, self.client = house, client
        self.steps = []
        """Each change that must still be undone, with what was there before it."""

    async def change(self, step, tool, /, **arguments):
        before = await look(self.house, step)
        reply = await write(self.house, self.client, tool, **arguments)
        step = step | {"id": reply.get("id", step.get("id"))}
        assert await look(self.house, step) != before, step
        self.steps.append(step | {"change_id": reply["change_id"], "before": before})
        return self.steps[-1]

    async def change_each_kind(self):
        for name, specimen in SPECIMENS.items():
            if specimen.prepare:
                await specimen.prepare(self.house)
            key = specimen.id(self.house) if callable(specimen.id) else specimen.id
            step, kind = {"name": name, "id": key}, specimen.kind
            if specimen.create:
                create = {"kind": kind, "id": key, "config": specimen.create, "create": True}
                made = await self.change(step, "ha_set", **create)
                if not specimen.same_id:
                    # Undoing the delete gives another id, which this change does not know.
                    self.steps.pop()
                await self.change(step | {"id": made["id"]}, "ha_delete", kind=kind, id=made["id"])
                step["id"] = (await self.change(step, "ha_set", **create))["id"]
            await self.change(step, "ha_set", kind=kind, id=step["id"], config=specimen.update)
            if specimen.deletes and not specimen.create:
                await self.change(step, "ha_delete", kind=kind, id=step["id"])

    async def change_in_other_ways(self):
        async def change(name, entities, tool, /, **arguments):
            return await self.change({"name": name, "entities": entities}, tool, **arguments)

        shed = {"kind": "automation", "id": "shed"}
        await change("patch", ["automation.shed"], "ha_set", **shed, patch=replace("/alias", "Hut"))
        await change("switch", ["automation.shed"], "ha_operate", **shed, operation="disable")
        changes = [
            {"op": "delete", "kind": "script", "id": "unused"},
            {"kind": "automation", "id": "automation.no_id", "config": {"mode": "queued"}},
            {"kind": "script", "config": script("Fresh"), "file": "packages/fresh.yaml"},
        ]
        concerned = ["script.unused", "automation.no_id", "script.fresh"]
        await change("set of edits", concerned, "ha_apply", changes=changes)
        office = {"kind": "automation", "id": "office_motion_light"}
        await change("take control", [], "ha_operate", **office, operation="take_control")
        scene = {"kind": "scene", "id": "cooking", "config": {"name": "Baking"}}
        made = await change("undone", ["scene.cooking"], "ha_set", **scene)
        await change("undo", ["scene.cooking"], "ha_undo", change_id=made["change_id"])
        rename = {"old": LAMP, "new": "light.hut_lamp"}
        await change("rename", [*rename.values()], "ha_refactor", **rename)
        swap = {"old": "light.hallway_ceiling", "new": "light.kitchen_ceiling", "mode": "replace"}
        await change("replace", [], "ha_refactor", **swap)
        (gadget,) = self.house.hass.config_entries.async_entries("gadget")
        options = {"integration": gadget.entry_id, "flow": "options", "data": {"interval": 9}}
        await change("options", [], "ha_run_flow", **options)

    async def edit_by_hand(self):
        """Edit a file, and wait for the timeline, which looks every half minute."""
        step, path = {"name": "by hand", "entities": []}, self.house.config_dir / "scripts.yaml"
        # It misses what precedes its first reading.
        await asyncio.sleep(5)
        before = await look(self.house, step)
        path.write_text(path.read_text().replace("alias: Movie time", "alias: Movie time!"))
        async with asyncio.timeout(90):
            while not (changes := (await self.client.call("ha_get_changes"))["changes"]):  # noqa: ASYNC110
                await asyncio.sleep(1)
        self.steps.append(step | {"change_id": changes[0]["change_id"], "before": before})

    async def keep_things(self):
        await self.client.call(
            "ha_call_service",
            service="light.turn_on",
            target="light.kitchen_lamp",
            data={"brightness": 77},
        )
        for kind, config in {
            "note": {"text": "The shed is called the hut."},
            "snapshot": {"name": "Supper", "capture": {"entity_id": "light.kitchen_lamp"}},
            "snippet": {"name": "Double", "source": "inputs['n'] * 2"},
        }.items():
            await write(self.house, self.client, "ha_set", kind=kind, config=config)

    async def make_plans(self):
        """Schedule a call, and lock a scenario that does not depend on what the steps change."""
        later = {"service": "light.turn_off", "target": "light.porch_light", "at": "in 2h"}
        scheduled = await self.client.call("ha_call_service", **later)
        config = {
            "name": "Quiet",
            "start": "tomorrow 03:00",
            "end": "tomorrow 03:10",
            "expect": [{"entity_id": "light.bathroom_mirror", "state": "off"}],
        }
        scenario = await write(self.house, self.client, "ha_set", kind="scenario", config=config)
        await self.house.ws("mcp_steward/scenarios/lock", scenario_id=scenario["id"], locked=True)
        return {"scheduled": scheduled["change_id"], "scenario": scenario["id"]}

    async def always_allow(self):
        calls = [
            {"service": "lock.unlock", "target": DOOR},
            {"service": "script.let_in"},
            {"service": "light.turn_off", "target": "light.office_desk_lamp"},
        ]
        for call in calls:
            waiting = (await self.client.call("ha_call_service", **call))["change_id"]
            await self.house.ws(
                "mcp_steward/changes/decide", change_id=waiting, approve=True, always=True
            )
        return calls

    async def leave_waiting(self):
        opening = script(**UNLOCK)["sequence"]
        text = json.dumps({"script": {"side_door": {"sequence": opening}}})
        requests = {
            "automation": (
                "ha_set",
                {"kind": "automation", "config": automation("Open", **UNLOCK)},
            ),
            "script": (
                "ha_set",
                {"kind": "script", "id": "greet", "config": {"sequence": opening}},
            ),
            "file": (
                "ha_set",
                {
                    "kind": "file",
                    "id": "packages/side.yaml",
                    "create": True,
                    "config": {"text": text},
                },
            ),
            "resource": (
                "ha_set",
                {"kind": "dashboard_resource", "config": {"type": "module", "url": "/local/a.js"}},
            ),
            "call": (
                "ha_call_service",
                {"service": "cover.open_cover", "target": "cover.garage_door"},
            ),
        }
        waiting = {}
        for name, (tool, arguments) in requests.items():
            reply = await self.client.call(tool, **arguments)
            assert reply["status"] == "pending_approval", reply
            waiting[name] = reply["change_id"]
        return waiting


async def add_gadget(house):
    entries = house.hass.config_entries
    form = await entries.flow.async_init("gadget", context={"source": "local"})
    answers = {"host": "box", "phrase": "open sesame"}
    entry = (await entries.flow.async_configure(form["flow_id"], answers))["result"]
    entries.async_update_entry(entry, options={"interval": 5})


async def add_clients(house):
    async def create(name, **fields):
        return await house.ws("mcp_steward/clients/create", name=name, **fields)

    limits = {"visibility": {"hide": {"areas": ["bathroom"]}}, "expires": "2999-01-01T00:00"}
    paths = {
        "limited": (await create("Limited", profile="read", cameras=True, **limits))["path"],
        "compact": (await create("Compact", compact=True))["path"],
    }
    gone = await create("Revoked")
    await house.ws("mcp_steward/clients/revoke", client_id=gone["client_id"])
    preset = await create("Preset", auth="oauth", redirect_uris=[CALLBACK])
    app = await oauth(house, "register", json={"client_name": "App", "redirect_uris": [CALLBACK]})
    apps = [
        {"client_id": app["client_id"]},
        {"client_id": preset["oauth_client_id"], "client_secret": preset["oauth_client_secret"]},
    ]
    return {
        "paths": paths | {"revoked": gone["path"]},
        "key": (await create("Keyed", profile="read", auth="key"))["key"],
        "sign_ins": [{"app": it, "tokens": await sign_in(house, it)} for it in apps],
    }


async def main(folder):
    options = boot_options()
    async with boot(folder, **options) as house:
        # The address holds this run's port.
        await house.hass.config.async_update(internal_url=None)
        await add_gadget(house)
        use = Use(house, await house.client(name="Laptop", code=True))
        await use.edit_by_hand()
        await use.keep_things()
        await use.change_in_other_ways()
        await use.change_each_kind()
        notes = await add_clients(house)
        speakers = {"llm_profiles": {house.user.id: "build"}}
        await house.ws("mcp_steward/settings/update", settings=SETTINGS | speakers)
        notes["paths"]["laptop"] = URL(use.client.url).path
        notes |= {
            "components": options["components"],
            "steps": use.steps,
            "plans": await use.make_plans(),
            "always_allowed": await use.always_allow(),
            "waiting": await use.leave_waiting(),
            "settings": await house.ws("mcp_steward/settings/get"),
            "clients": await house.ws("mcp_steward/clients/list"),
            "changes": (await use.client.call("ha_get_changes", limit=200))["changes"],
            "time": time.time(),
        }
    (house.config_dir / NOTES).write_text(json.dumps(notes, indent=1))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
