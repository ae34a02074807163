"""Write a house's config folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from random import Random
import shutil
import socket
from zoneinfo import ZoneInfo

from . import automations, dashboard, estate, family, history, storage
from .devices import Spec

HERE = Path(__file__).parent
SIMULATION = HERE / "integrations/house_sim"
STEWARD = HERE.parents[1] / "custom_components/mcp_steward"

_AUTOMATIONS_PER_ENTITY = 500 / 5700
_RECORDER = """\
recorder:
  purge_keep_days: 30
history:
logbook:
"""


@dataclass(frozen=True, kw_only=True)
class Options:
    """What goes into a house. Counts below those of the family home give just that home."""

    entities: int = 0
    """Simulated entities; automations, helpers and the like come on top."""
    automations: int | None = None
    """By default, 500 for every 5,700 entities."""
    faults: bool = True
    recorder: bool = False
    history: bool = False
    """Two weeks of past states; implies the recorder."""
    seed: int = 1

    def __post_init__(self) -> None:
        if not 0 <= self.entities <= estate.MAX_ENTITIES:
            raise ValueError(f"a house has at most {estate.MAX_ENTITIES:,} entities")


def free_port() -> int:
    """Return a loopback port that nothing listens on."""
    with socket.create_server((storage.HOST, 0)) as listener:
        return listener.getsockname()[1]


def write_house(
    folder: Path, options: Options, *, port: int, files: Mapping[str, str | bytes] | None = None
) -> Spec:
    """Write a house into an empty folder, with `files` on top. Return the simulation's plan."""
    rng = Random(options.seed)
    home = family.family_devices(faults=options.faults)
    missing = options.entities - sum(len(device["entities"]) for device in home)
    more_areas, more_devices = estate.grow(missing, rng)
    now = datetime.now(ZoneInfo(family.TIME_ZONE))
    plan = {
        "floors": family.FLOORS,
        "labels": family.LABELS,
        "areas": family.AREAS + more_areas,
        "devices": home + more_devices,
        "history": history.generate(home, now, options.seed) if options.history else [],
        "peak_time": history.peak_time(now).isoformat(),
    }

    shutil.copytree(HERE / "config", folder, dirs_exist_ok=True)
    # The family's own lights stay out of the generated automations wherever there are others.
    has_lights = any(device["entities"][0]["domain"] == "light" for device in more_devices)
    _add_automations(folder, options, more_devices if has_lights else home, rng)
    if options.recorder or options.history:
        (folder / "packages/recording.yaml").write_text(_RECORDER)

    storage.write(folder, "house_sim", plan)
    storage.write_address(folder, port)
    storage.write_people(folder)
    storage.write_entries(folder, len(plan["devices"]))
    storage.write_dashboard(folder, dashboard.generate(family.AREAS, home, faults=options.faults))

    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return plan


def _add_automations(folder: Path, options: Options, devices: list[Spec], rng: Random) -> None:
    path = folder / "automations.yaml"
    text = path.read_text("utf-8")
    if options.faults:
        text += (HERE / "faulty_automations.yaml").read_text("utf-8")
    wanted = options.automations
    if wanted is None:
        wanted = round(options.entities * _AUTOMATIONS_PER_ENTITY)
    in_packages = (folder / "packages/security.yaml").read_text("utf-8").count("\n  - id:")
    if (missing := wanted - text.count("\n- id:") - in_packages) > 0:
        text += "\n# Made in the editor\n\n" + automations.generate(missing, devices, rng)
    path.write_text(text, "utf-8")
