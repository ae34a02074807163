from . import Specimen

THEMES = {
    "packages/looks.yaml": "frontend:\n  themes: !include_dir_merge_named ../themes\n",
    "themes/sea.yaml": "# Calm\nSea:\n  primary-color: teal  # like the door\n",
}
YAML_DASHBOARD = """\
lovelace:
  dashboards:
    wall-panel: {mode: yaml, title: Wall, filename: dashboards/wall.yaml}
"""
TILE = {"type": "tile", "entity": "light.porch_light"}


async def _dashboard(house, path):
    for entry in await house.ws("lovelace/dashboards/list"):
        if entry["url_path"] == path:
            return entry, await house.ws("lovelace/config", url_path=path, force=False)
    return None


async def _resource(house, key):
    return next((it for it in await house.ws("lovelace/resources/list") if it["id"] == key), None)


async def _theme(house, name):
    return (await house.ws("frontend/get_themes"))["themes"].get(name)


SPECIMENS = [
    Specimen(
        kind="dashboard",
        label="storage",
        create={"title": "Upstairs", "icon": "mdi:bed", "views": [{"path": "a", "cards": [TILE]}]},
        update={"require_admin": True, "views": [{"path": "a", "cards": [TILE, TILE]}]},
        bad={"icon": "bed"},
        cause="/icon",
        outside=_dashboard,
    ),
    Specimen(
        kind="dashboard",
        label="yaml",
        id="wall-panel",
        update={"views": [{"cards": [TILE]}]},
        bad={"views": [{"cards": [{"type": "tiel"}]}]},
        cause="tile",
        outside=_dashboard,
        deletes=False,
        boot={
            "files": {
                "packages/looks.yaml": YAML_DASHBOARD,
                "dashboards/wall.yaml": "title: Wall\nviews:\n  - !include hall.yaml\n",
                "dashboards/hall.yaml": "cards: []\n",
            }
        },
    ),
    Specimen(
        kind="dashboard_resource",
        create={"type": "module", "content": "console.log('é')"},
        update={"content": "console.log(2)"},
        bad={"type": "python"},
        cause="/type",
        outside=_resource,
        same_id=False,
    ),
    Specimen(
        kind="theme",
        id="Night Sky",
        create={"primary-color": "#001133", "modes": {"dark": {"accent-color": "gold"}}},
        update={"primary-color": "navy"},
        bad={"modes": {"dusk": {}}},
        cause="dusk",
        outside=_theme,
        boot={"files": THEMES, "components": ["frontend"]},
    ),
]
