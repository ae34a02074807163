"""On a Home Assistant that is too old, the integration says so."""

import ast
import json
from pathlib import Path
import subprocess
import sys

from packaging.requirements import Requirement

from scripts.house.folder import STEWARD

OLD_PYTHON = (3, 12)
ADD_AND_LOAD = """
import asyncio, json, sys
from homeassistant import bootstrap, config_entries, const, core, loader

async def main():
    hass = core.HomeAssistant(sys.argv[1])
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.config.components.update({"http", "webhook", "websocket_api"})
    const.MINOR_VERSION, const.__version__ = 11, "2026.11.3"
    flow = await hass.config_entries.flow.async_init("mcp_steward", context={"source": "user"})
    entry = config_entries.ConfigEntry(
        domain="mcp_steward", title="", data={}, options={}, source="user", version=1,
        minor_version=1, unique_id=None, discovery_keys={}, subentries_data=None,
    )
    await hass.config_entries.async_add(entry)
    reason = entry.reason
    await hass.config_entries.async_remove(entry.entry_id)
    ours = [it.__file__ for name, it in sys.modules.items() if ".mcp_steward" in name]
    print(json.dumps([flow["reason"], flow["description_placeholders"], reason, ours]))
    await hass.async_stop(force=True)

asyncio.run(main())
"""


def test_adding_and_loading_name_the_version_and_import_only_old_syntax(tmp_path):
    (tmp_path / "custom_components").symlink_to(STEWARD.parent)
    done = subprocess.run(
        [sys.executable, "-c", ADD_AND_LOAD, tmp_path], capture_output=True, check=True, text=True
    )
    abort, placeholders, reason, imported = json.loads(done.stdout)

    texts = json.loads((STEWARD / "translations/en.json").read_text())
    for message in (texts["config"]["abort"][abort].format(**placeholders), reason):
        assert "needs Home Assistant 2026.12 or newer, and this is 2026.11.3" in message
    assert len(imported) < 12
    for file in imported:
        tree = ast.parse(Path(file).read_text(), feature_version=OLD_PYTHON)
        # Before Python 3.14 an annotation is evaluated, and may name what was not imported.
        is_annotated = any(getattr(it, "returns", None) for it in ast.walk(tree))
        assert not is_annotated or "from __future__ import annotations" in ast.unparse(tree)


def test_an_older_python_installs_no_requirement():
    """Home Assistant's own pins would refuse them there, before the integration could speak."""
    for text in json.loads((STEWARD / "manifest.json").read_text())["requirements"]:
        marker = Requirement(text).marker
        assert (marker.evaluate(), marker.evaluate({"python_version": "3.13"})) == (True, False)
