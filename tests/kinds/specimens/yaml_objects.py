from homeassistant.util.yaml import load_yaml
from tests.editing import automation, running, script

from . import Specimen


def _loaded(kind):
    return lambda house, key: running(house).get(f"{kind}.{key}")


def _blueprint(house, key):
    path = house.config_dir / "blueprints" / key
    return load_yaml(path) if path.exists() else None


SPECIMENS = [
    Specimen(
        kind="automation",
        create=automation(),
        update={"mode": "queued"},
        bad={"mode": "sometimes"},
        cause="/mode",
        outside=_loaded("automation"),
    ),
    Specimen(
        kind="script",
        create=script(),
        update={"icon": "mdi:star"},
        bad={"sequense": []},
        cause="sequense",
        outside=_loaded("script"),
    ),
    Specimen(
        kind="scene",
        create={"name": "Dim", "entities": {"light.porch_light": "on"}},
        update={"entities": {"light.porch_light": "off"}},
        bad={"icon": "star"},
        cause="/icon",
        outside=_loaded("scene"),
    ),
    Specimen(
        kind="blueprint",
        create={"blueprint": {"name": "Wait", "domain": "script"}, "sequence": [{"delay": 1}]},
        update={"mode": "queued"},
        bad={"sequence": [{"delay": "!input how_long"}]},
        cause="how_long",
        outside=_blueprint,
    ),
]
