"""Reading the settings file. Only `probatio.Invalid` means that the file is at fault."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import probatio

from .bindings import Binding
from .credentials import Credential, Grant
from .settings import SETTINGS_FIELDS, STORED_CLIENT, Client, Settings


def _having(*keys: str) -> Any:
    return probatio.Schema(dict.fromkeys(keys, object), required=True, extra=probatio.ALLOW_EXTRA)


_FILE = probatio.Schema(
    {
        # Their defaults allow the most, so a file that lacks one is damaged.
        "settings": _having("read_only", "ask_always", "rules", "visibility", "protected"),
        "clients": list,
        "retired": [str],
        "credentials": dict,
        "grants": list,
        probatio.Optional("bindings"): dict,
    },
    required=True,
    extra=probatio.ALLOW_EXTRA,
)
_CLIENT = _having("id", "name", "profile", "webhook_id", "user_id", "created", "visibility")
_CREDENTIAL = probatio.Schema({"secret_hash": str, "redirect_uris": [str]}, required=True)
_BINDING = probatio.Schema({"name": str, "former": [str], "added_to": [str]}, required=True)
_GRANT = probatio.Schema(
    {
        **dict.fromkeys(map(probatio.Required, ("id", "client_id", "app_id", "approver_id")), str),
        **dict.fromkeys(("access_hash", "refresh_hash", "spent_hash"), str),
        "issued": probatio.Any(int, float),
    }
)


@dataclass(frozen=True, kw_only=True, slots=True)
class Stored:
    """What the file holds."""

    settings: Settings
    clients: Mapping[str, Client]
    retired: tuple[str, ...]
    credentials: Mapping[str, Credential]
    grants: Mapping[str, Grant]
    bindings: Mapping[str, Binding]
    damaged: str
    """Which entries could not be read, if any."""


def read_stored(data: Any) -> Stored:
    """Read the file's data. A damaged client, key or sign-in is left out, and the rest is kept."""
    data = _FILE(data)
    damaged: list[str] = []

    def each[T](
        what: str, entries: Iterable[tuple[Any, Any]], read: Callable[[Any], T]
    ) -> dict[Any, T]:
        found = {}
        for key, entry in entries:
            try:
                found[key] = read(entry)
            except probatio.Invalid:
                damaged.append(f"the damaged {what} {key}")
        return found

    clients = each("client", enumerate(data["clients"], 1), lambda it: STORED_CLIENT(_CLIENT(it)))
    grants = each("sign-in", enumerate(data["grants"], 1), lambda it: Grant(**_GRANT(it)))
    return Stored(
        settings=Settings(**SETTINGS_FIELDS(data["settings"])),
        clients={it.id: _with_app(it, grants.values()) for it in clients.values()},
        retired=tuple(data["retired"]),
        credentials=each("key", data["credentials"].items(), _credential),
        grants={it.id: it for it in grants.values()},
        bindings=each("binding", data.get("bindings", {}).items(), _binding),
        damaged=", ".join(damaged),
    )


def _with_app(client: Client, grants: Iterable[Grant]) -> Client:
    """Fill in a client's OAuth app from its sign-ins, the only place where release 1.0.0 noted it."""
    apps = [it.app_id for it in grants if it.client_id == client.id]
    return replace(client, oauth_app=apps[-1]) if apps and not client.oauth_app else client


def _binding(entry: Any) -> Binding:
    valid = _BINDING(entry)
    return Binding(
        name=valid["name"], former=tuple(valid["former"]), added_to=tuple(valid["added_to"])
    )


def _credential(entry: Any) -> Credential:
    valid = _CREDENTIAL(entry)
    return Credential(secret_hash=valid["secret_hash"], redirect_uris=tuple(valid["redirect_uris"]))
