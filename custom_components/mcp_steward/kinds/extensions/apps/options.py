"""An app's settings as a config, with the secrets that redaction would miss sealed."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import probatio

from ....model.faults import Fault
from ....model.secret_names import is_secret_name, names_a_key
from ....model.trees import leaves
from ....policy.redaction.data import mask_options, restored_options
from ....yamledit import Tagged

if TYPE_CHECKING:
    from aiohasupervisor.models import InstalledAddonComplete

SWITCHES = ("auto_update", "watchdog", "ingress_panel")


def _passwords(field: Mapping[str, Any]) -> Iterator[str]:
    if field.get("format") == "password":
        yield field["name"]
    for inner in field.get("schema") or ():
        yield from _passwords(inner)


def sealed(app: InstalledAddonComplete) -> set[str]:
    """Name the options that hold a key or a password under a name that does not tell."""
    by_schema = {
        it["name"]
        for it in app.schema or ()
        if any(not is_secret_name(name) for name in _passwords(it))
    }
    return by_schema | {
        str(path[0])
        for path, _ in leaves(app.options)
        for name in map(str, path)
        if names_a_key(name) and not is_secret_name(name)
    }


def config_of(app: InstalledAddonComplete) -> dict[str, Any]:
    """Return all that can be set."""
    return {
        "options": mask_options(app.options, sealed(app)),
        "boot": str(app.boot),
        **{name: bool(getattr(app, name)) for name in SWITCHES},
        **({"network": app.network} if app.network else {}),
    }


def unsealed(app: InstalledAddonComplete, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return options as the Supervisor must get them."""
    return restored_options(app.options, options)


def faults_in(app: InstalledAddonComplete, config: Mapping[str, Any]) -> list[Fault]:
    """Find what is wrong before the Supervisor is asked."""
    now = config_of(app)
    shape = {
        "options": dict,
        "boot": probatio.In(("auto", "manual")),
        **dict.fromkeys(SWITCHES, bool),
        "network": {
            probatio.Required(it): probatio.Maybe(probatio.All(int, probatio.Range(1, 65535)))
            for it in app.network or ()
        },
    }
    try:
        probatio.Schema({probatio.Required(key): shape[key] for key in now})(config)
    except probatio.MultipleInvalid as err:
        return [Fault(f"{it.msg}.", tuple(map(str, it.path))) for it in err.errors]
    options = config["options"]
    return [
        Fault("A key or password that must stay as it is; the app's page sets it.", ("options", it))
        for it in sorted(
            sealed(app) | {*filter(names_a_key, options)} - {*filter(is_secret_name, options)}
        )
        if options.get(it) != now["options"].get(it)
    ] + [
        Fault("Only the app's page can hand it a secret.", ("options", *path))
        for path, leaf in leaves(options)
        if isinstance(leaf, Tagged)
    ]
