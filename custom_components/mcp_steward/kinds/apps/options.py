"""An app's settings as a config, and what the Supervisor will make of those that it is sent.

It stores an app's options as its schema gives them back: without the keys that the schema lacks,
in the schema's types, and with each `!secret` replaced by its value. It ignores some switches.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import probatio

from ...const import MASK
from ...model.errors import Code, StewardError
from ...model.near import nearest
from ...model.secret_names import is_secret_name, names_a_key
from ...model.trees import Path, at, leaves
from ...model.validation import ValidationIssue, pointer
from ...policy.redaction.data import mask_options, restored_options
from ...yamledit import Tagged

if TYPE_CHECKING:
    from aiohasupervisor.models import InstalledAddonComplete

type _Schema = Sequence[Mapping[str, Any]]


def require_writable(app: InstalledAddonComplete, options: Any) -> None:
    """Refuse to write options if that, or putting the old ones back, would do harm."""
    if not app.schema:
        raise StewardError(
            Code.INVALID, f"{app.name} declares no options, so the Supervisor would store none."
        )
    secrets = {
        pointer(("options", *path))
        for side in (app.options, options)
        for path, leaf in leaves(side)
        if isinstance(leaf, str) and leaf.startswith("!secret ")
    }
    if secrets:
        raise StewardError(
            Code.INVALID,
            "Options are saved all at once, and the Supervisor would store the value of a !secret "
            f"in plain text. A person must edit those of {app.name} on its page.",
            paths=sorted(secrets),
        )


def as_stored(schema: _Schema, options: Any, before: Any) -> Any:
    """Return options in their declared types, without leftovers of the app's earlier versions.

    An unknown key that is new or changed stays, for `unknown_options` to report.
    """
    if not isinstance(options, dict):
        return options
    fields = {it["name"]: it for it in schema}
    return {
        key: _typed(fields[key], it, at(before, (key,))) if key in fields else it
        for key, it in options.items()
        if key in fields or not (isinstance(before, dict) and (key, it) in before.items())
    }


def _typed(field: Mapping[str, Any], value: Any, before: Any) -> Any:
    if field.get("multiple") and isinstance(value, list):
        one = {**field, "multiple": False}
        old = before if isinstance(before, list) else []
        # An item that has only moved keeps its own leftovers.
        return [_typed(one, it, it if it in old else at(old, (n,))) for n, it in enumerate(value)]
    if field.get("type") == "schema":
        return as_stored(field["schema"], value, before)
    if value == MASK or not isinstance(value, (str, int, float)):
        return value
    convert = _CONVERTERS.get(field.get("type", ""))
    try:
        return convert(value) if convert else value
    except ValueError, OverflowError, probatio.Invalid:
        # The Supervisor's own check words the fault.
        return value


def _text(value: Any) -> Any:
    return value if isinstance(value, bool) else str(value)


def _whole(value: Any) -> int:
    if isinstance(value, float) and not value.is_integer():
        raise StewardError(Code.INVALID, f"The option takes a whole number, and would cut {value}.")
    return int(value)


_CONVERTERS: Mapping[str, Any] = {
    "integer": _whole,
    "float": float,
    "boolean": probatio.Boolean(),
    "string": _text,
    "select": _text,
}


def unknown_options(
    schema: _Schema, options: Any, path: Path = ("options",)
) -> Iterator[ValidationIssue]:
    """Yield the keys that the Supervisor would drop without a word."""
    fields = {it["name"]: it for it in schema}
    if isinstance(options, list):
        for index, item in enumerate(options):
            yield from unknown_options(schema, item, (*path, index))
    elif isinstance(options, dict):
        for key, value in options.items():
            if key not in fields:
                yield ValidationIssue(
                    "The app has no such option.", (*path, key), nearest(str(key), fields)
                )
            elif "schema" in fields[key]:
                yield from unknown_options(fields[key]["schema"], value, (*path, key))


def fixed_settings(app: InstalledAddonComplete, changed: Sequence[str]) -> list[ValidationIssue]:
    """Return those of the changed settings that the Supervisor refuses or ignores for this app."""
    causes = {
        "boot": app.boot_config == "manual_only" and "This app can only be started by hand.",
        "watchdog": app.startup == "once"
        and not app.watchdog
        and "This app runs once and ends, so it has no watchdog.",
        "ingress_panel": not app.ingress and "This app has no page for the sidebar.",
    }
    return [ValidationIssue(cause, (key,)) for key in changed if (cause := causes.get(key))]


def require_stored(app: InstalledAddonComplete, wanted: Any, now: Any) -> None:
    """Raise unless the options that were read back are the wanted ones. `app` is from before."""
    if wrong := [path for path, leaf in leaves(wanted) if at(now, path) != leaf]:
        raise StewardError(Code.FAILED, f"The Supervisor did not store {pointer(wrong[0])}.")
    for path, leaf in leaves(as_stored(app.schema or (), app.options, app.options)):
        if at(wanted, path) is None and leaf is not None and at(now, path) == leaf:
            raise StewardError(
                Code.FAILED, f"{pointer(path)} is the app's default, which cannot be removed."
            )


if TYPE_CHECKING:
    from aiohasupervisor.models import InstalledAddonComplete

SWITCHES = ("auto_update", "watchdog", "ingress_panel")


def _passwords(field: Mapping[str, Any]) -> Iterator[str]:
    if field.get("format") == "password":
        yield field["name"]
    for inner in field.get("schema") or ():
        yield from _passwords(inner)


def sealed(app: InstalledAddonComplete) -> set[str]:
    """Name the options that hold a key or a password, although their names do not show it."""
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
    """Return options with the real values in place of their masks, as the Supervisor must get them."""
    return restored_options(app.options, options)


def issues_in(app: InstalledAddonComplete, config: Mapping[str, Any]) -> list[ValidationIssue]:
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
        return [ValidationIssue(f"{it.msg}.", tuple(map(str, it.path))) for it in err.errors]
    options = config["options"]
    return [
        ValidationIssue(
            "A key or password that must stay as it is; the app's page sets it.", ("options", it)
        )
        for it in sorted(
            sealed(app) | {*filter(names_a_key, options)} - {*filter(is_secret_name, options)}
        )
        if options.get(it) != now["options"].get(it)
    ] + [
        ValidationIssue("Only the app's page can hand it a secret.", ("options", *path))
        for path, leaf in leaves(options)
        if isinstance(leaf, Tagged)
    ]
