"""Every websocket command that we name exists in the installed Home Assistant."""

from importlib import import_module
from pathlib import Path

from custom_components import mcp_steward
from custom_components.mcp_steward.compat.websocket_commands import Command
from homeassistant import components
from tests.harness import boot

# Their commands' names are put together at run time.
LOADED = ("assist_pipeline", "energy")
FOLDERS = {"supervisor": "hassio"}


def in_source(name):
    """Look for a command of an integration that needs hardware or a Supervisor to load."""
    prefix = name.partition("/")[0]
    folder = Path(components.__path__[0], FOLDERS.get(prefix, prefix))
    return any(f'"{name}"' in it.read_text() for it in folder.rglob("*.py"))


async def test_no_command_is_missing(tmp_path):
    package = Path(mcp_steward.__file__).parent
    for file in package.rglob("*.py"):
        if "Command(" in file.read_text():
            import_module(
                ".".join((mcp_steward.__name__, *file.relative_to(package).with_suffix("").parts))
            )
    async with boot(tmp_path, steward=False, recorder=True, components=LOADED) as house:
        unregistered = Command.declared - house.hass.data["websocket_api"].keys()
    assert "repairs/list_issues" in Command.declared
    assert not in_source("repairs/list_issue")
    assert [it for it in sorted(unregistered) if not in_source(it)] == []
