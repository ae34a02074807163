"""Each private can go missing: a Repair names its feature, the rest works, and the lock stays shut."""

from contextlib import ExitStack, asynccontextmanager
from functools import partial
from importlib.util import find_spec
import inspect
import json
from unittest.mock import patch

import pytest

from custom_components.mcp_steward.compat.probes import (
    Feature,
    Private,
    PrivateBehavior,
    PrivateData,
)
from custom_components.mcp_steward.compat.repairs import all_probes
from custom_components.mcp_steward.kinds import LISTED
from homeassistant.components.config.view import BaseEditConfigView
from homeassistant.components.websocket_api import connection
from homeassistant.const import EVENT_COMPONENT_LOADED
from homeassistant.helpers import issue_registry as ir
from scripts.house.folder import STEWARD
from tests.breaking import LIGHT, RENAME, ask_to_unlock, decide, repair, toggle
from tests.harness import boot, until

from .hiding import hidden_attribute, hidden_data, hidden_name

PROBES = all_probes()
TEXTS = json.loads((STEWARD / "translations/en.json").read_text())["issues"]
SWITCHED_OFF = "Switched off, since it does not work with this version of Home Assistant"


def without_keywords(hass):
    job = hass.services.async_services_for_domain("switch")["turn_on"].job
    return patch.object(job, "target", partial(job.target.func, *job.target.args))


def unbound_command(hass):
    handler, schema = (handlers := hass.data["websocket_api"])["zone/list"]
    return patch.dict(handlers, {"zone/list": (partial(inspect.unwrap(handler)), schema)})


CHANGED_BEHAVIORS = {
    "the arguments of an entity service": without_keywords,
    "the collection behind a command": unbound_command,
    "the mutation_lock of each editor": lambda _: hidden_attribute(
        BaseEditConfigView, "mutation_lock"
    ),
    "a connection without a socket": lambda _: patch.object(connection, "ActiveConnection", object),
}
REFUSED = {
    Feature.SAVING: ("ha_set", {"kind": "area", "id": "kitchen", "config": {"name": "Galley"}}),
    Feature.AUTOMATIONS: ("ha_set", RENAME),
    Feature.BLUEPRINTS: ("ha_delete", {"kind": "blueprint", "id": "automation/any.yaml"}),
    Feature.HELPERS: ("ha_delete", {"kind": "helper", "id": "input_boolean.guest_mode"}),
    Feature.REGISTRIES: ("ha_set", {"kind": "label", "config": {"name": "New"}}),
    Feature.EXPOSURE: ("ha_set", {"kind": "entity", "id": LIGHT, "config": {"name": "New"}}),
    Feature.INTEGRATIONS: ("ha_delete", {"kind": "integration", "id": "any"}),
    Feature.DASHBOARDS: ("ha_set", {"kind": "dashboard", "config": {"title": "New"}}),
    Feature.FILES: ("ha_delete", {"kind": "file", "id": "scenes.yaml"}),
    Feature.SETTINGS: ("ha_set", {"kind": "core_config", "id": "home", "config": {"elevation": 1}}),
    Feature.HISTORY: ("ha_get_history", {"entity_ids": LIGHT}),
    Feature.TEMPLATES: ("ha_eval_template", {"template": "{{ 1 }}"}),
}
READS = (
    ("ha_get_logs", {}),
    ("ha_get_logbook", {}),
    ("ha_get_traces", {"id": "automation.hallway_light_off"}),
    ("ha_get", {"kind": "entity", "id": LIGHT}),
    *(("ha_list", {"kind": it}) for it in LISTED),
)


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    components = ("lovelace", "energy", "logbook", "system_log", "backup", "labs")
    async with boot(tmp_path_factory.mktemp("house"), components=components, frontend=True) as it:
        it.assistant = await it.client()
        yield it


def ways_to_remove(hass, probe):
    """Return one way for each thing that a probe looks for."""
    if isinstance(probe, PrivateBehavior):
        return [partial(CHANGED_BEHAVIORS[probe.name], hass)]
    if isinstance(probe, PrivateData):
        names = probe.names if probe.key in hass.data else ()
        return [partial(hidden_data, hass, probe.key, it) for it in (*names, None)]
    if not can_import(probe):
        return [ExitStack]
    # A class is hidden last, since its attributes are found through it.
    names = sorted(probe.names, key=lambda it: "." not in it)
    return [partial(hidden_name, probe.name, it) for it in names]


def can_import(probe):
    return probe.integration != "mqtt" or find_spec("paho")


@asynccontextmanager
async def started_without(home, probes):
    """The probe of an integration that cannot run here is due once that counts as loaded."""
    hass = home.hass
    await hass.config_entries.async_unload(home.entry.entry_id)
    with ExitStack() as stack:
        loaded = {*hass.config.components, *(it.integration for it in probes)} - {None}
        stack.enter_context(patch.object(hass.config, "components", loaded))
        for probe in probes:
            for remove in ways_to_remove(hass, probe):
                stack.enter_context(remove())
        await reload(home)
        yield


def concerns_policy(probe):
    """Another feature may use a private of the policy's too."""
    own = {*getattr(probe, "names", ())}
    return any(
        it is probe or (it.name == probe.name and own.intersection(it.names))
        for it in PROBES
        if it.feature is Feature.POLICY
    )


async def reload(home):
    await home.hass.config_entries.async_reload(home.entry.entry_id)
    assert (await home.assistant.call("ha_get_state", entity_ids=LIGHT))["states"]


def switched_off(home):
    issues = ir.async_get(home.hass).issues
    return {key for domain, key in issues if domain == "mcp_steward" and key.endswith("_off")}


async def test_nothing_is_missing_in_this_home_assistant(home):
    await reload(home)
    assert not switched_off(home)
    for probe in PROBES:
        if isinstance(probe, Private) and can_import(probe):
            await home.hass.async_add_executor_job(probe.run)
            assert not probe.missing


async def test_a_probe_notices_each_of_its_names(home):
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    for probe in filter(can_import, PROBES):
        for remove in ways_to_remove(home.hass, probe):
            with remove():
                probe.run(home.hass)
            assert len(probe.missing) == 1, (probe.name, remove.args)
            probe.forget()


@pytest.mark.parametrize("probe", PROBES, ids=lambda it: f"{it.feature.name}-{it.name}")
async def test_without_a_private(home, probe):
    client, key = home.assistant, f"{probe.feature.name.lower()}_off"
    home.calls.clear()
    async with started_without(home, [probe]):
        assert probe.name in repair(home, key).translation_placeholders["cause"]
        assert "{cause}" in TEXTS[key]["description"]

        assert LIGHT in str(await client.call("ha_search", query="porch light"))
        if concerns_policy(probe):
            reply = await client.call("ha_call_service", service="light.toggle", target=LIGHT)
            assert "every change waits" in str(reply["needs_approval"])
            await decide(home, reply, approve=False)
        else:
            await toggle(home, client)
        if refused := REFUSED.get(probe.feature):
            assert SWITCHED_OFF in (await client.fail(refused[0], **refused[1]))["error"]
        await decide(home, await ask_to_unlock(client), approve=False)
    assert not [it for it in home.calls if it[0] == "lock"]


@pytest.mark.parametrize("feature", Feature, ids=lambda it: it.name)
async def test_without_a_whole_feature_each_read_answers_or_says_why_not(home, feature):
    probes = [it for it in PROBES if it.feature is feature]
    assert probes
    async with started_without(home, probes):
        await home.assistant.call("ha_get_overview")
        await home.assistant.call("ha_audit")
        references = await home.assistant.call("ha_find_references", id=LIGHT)
        if feature in (Feature.DASHBOARDS, Feature.HELPERS):
            assert SWITCHED_OFF in references["skipped"][0]
        for tool, arguments in READS:
            reply = await home.assistant.raw(tool, **arguments)
            if reply.is_error:
                assert json.loads(reply.content[0].text)["code"] == "unavailable", (tool, arguments)


async def test_the_owner_can_approve_a_change_that_cannot_be_traced(home):
    async with started_without(home, [it for it in PROBES if it.name == "helpers.entity_platform"]):
        before = home.hass.states.get(LIGHT).state
        reply = await home.assistant.call("ha_call_service", service="light.toggle", target=LIGHT)
        assert home.hass.states.get(LIGHT).state == before
        assert (await decide(home, reply))["status"] == "applied"
        assert home.hass.states.get(LIGHT).state != before


async def test_an_integration_is_probed_when_it_loads_and_a_repair_clears(home):
    with hidden_name("components.alert.entity", "AlertEntity._watched_entity_id"):
        await reload(home)
        assert not switched_off(home)
        home.hass.config.components.add("alert")
        home.hass.bus.async_fire(EVENT_COMPONENT_LOADED, {"component": "alert"})
        await until(lambda: repair(home, "policy_off"))
    await reload(home)
    assert not switched_off(home)
    await toggle(home, home.assistant)
