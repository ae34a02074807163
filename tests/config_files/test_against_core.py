"""We find, and write, exactly what Home Assistant's own loading sees."""

import json
import logging
from random import Random

import pytest

from custom_components.mcp_steward.model.errors import StewardError
from homeassistant import loader
from homeassistant.config import async_hass_config_yaml, config_per_platform
from homeassistant.core import HomeAssistant

from .layouts import Splitter

DOMAINS = ("automation", "scene", "script", "input_boolean")


@pytest.fixture
async def core(tmp_path, monkeypatch):
    """Return a function that gives each domain's objects as Home Assistant loads them."""
    # Some layouts hold a package that it rejects, with an error in the log.
    monkeypatch.setattr(logging.getLogger("homeassistant.config"), "disabled", True)
    hass = HomeAssistant(str(tmp_path))
    hass.config.skip_pip = True
    loader.async_setup(hass)

    async def load(folder):
        hass.config.config_dir = str(folder.root)
        config = await async_hass_config_yaml(hass)
        items = {name: [item for _, item in config_per_platform(config, name)] for name in DOMAINS}
        scenes = []
        for item in items["scene"]:
            if item.get("platform", "homeassistant") == "homeassistant":
                states = item.get("states", item) or []
                scenes += states if isinstance(states, list) else [states]
        return ordered(
            {
                "automation": [(item.get("id"), item) for item in items["automation"]],
                "scene": [(item.get("id"), item) for item in scenes],
                "script": [pair for item in items["script"] for pair in item.items()],
                "input_boolean": list(config.get("input_boolean", {}).items()),
            }
        )

    yield load
    await hass.async_stop(force=True)


def ordered(domains):
    return {
        domain: sorted(json.dumps(pair, sort_keys=True) for pair in pairs)
        for domain, pairs in domains.items()
    }


def pairs(draft):
    return {
        name: [(it.key, draft.resolve(it.file, it.data)) for it in draft.objects(name)]
        for name in DOMAINS
    }


async def check_layout(seed, folder, core):
    rng = Random(seed)
    draft = folder.fill(Splitter(rng).build())
    expected = pairs(draft)
    assert ordered(expected) == await core(folder), f"seed {seed}"
    for domain in DOMAINS:
        # All are located first, so that later edits start from places that have moved.
        objects = draft.objects(domain)
        for found in rng.sample(objects, min(3, len(objects))):
            assert found.key is None or draft.find(domain, found.key)[0].data == found.data
            old = (found.key, draft.resolve(found.file, found.data))
            expected[domain].remove(old)
            if rng.random() < 0.5:
                draft.remove(found)
            else:
                draft.update(found, found.data | {"icon": "mdi:new"})
                expected[domain].append((found.key, old[1] | {"icon": "mdi:new"}))
        for key in ("first", "second"):
            added = add_somewhere(draft, domain, key, rng.choice([None, *sorted(folder.texts())]))
            assert added.data["name"] == key
            expected[domain].append((key, added.data))
    assert ordered(pairs(draft)) == ordered(expected), f"seed {seed}"
    folder.commit(draft)
    assert await core(folder) == ordered(expected), f"seed {seed}"


def add_somewhere(draft, domain, key, file):
    for place in (file, None):
        before = draft.changes()
        try:
            return draft.add(domain, key, {"name": key}, place)
        except StewardError:
            assert draft.changes() == before
    return draft.add(domain, key, {"name": key}, "configuration.yaml")


async def test_generated_layouts(make_folder, core):
    for seed in range(50):
        await check_layout(seed, make_folder(str(seed)), core)


PACKAGES = "homeassistant:\n  packages: !include_dir_named packages\n"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"configuration.yaml": PACKAGES, "packages/My-Room.yaml": "script: {a: {x: 1}}"}, "slug"),
        (
            {
                "configuration.yaml": PACKAGES,
                "packages/a.yaml": "script: {a: {x: 1}}",
                "packages/sub/a.yaml": "script: {b: {x: 1}}",
            },
            "named a too",
        ),
        (
            {"configuration.yaml": "homeassistant: {packages: {a: {script: {a: {x: 1}}}, b: }}"},
            "no package is loaded",
        ),
        (
            {"configuration.yaml": "automation: !include_dir_merge_list a", "a/b.yaml": "id: b"},
            "takes only lists",
        ),
        ({"configuration.yaml": "input_boolean more: {a: }"}, "does not read the key"),
    ],
)
async def test_what_core_skips_is_reported(folder, core, files, reason):
    draft = folder.fill(files)
    assert ordered(pairs(draft)) == await core(folder)
    [problem] = draft.problems
    assert reason in problem.message
    assert not problem.fatal
