"""A change, and the form in which the journal stores it.

The keys in the tables below are what is on people's disks, and never change. A field that is renamed
in the code changes only the right side. One that is added needs a default, for the rows that lack it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
import secrets
import time
from typing import Any

import orjson

from ..model.caller import Caller, Profile
from ..model.plan import Status
from ..model.values import encode

VERSION = 1
"""A row without a version is of version 1."""

type Form = Mapping[str, tuple[str, Any]]
"""By stored key: the name of the field, and the type of the stored value."""

CALLER_FORM: Form = {
    "id": ("id", str),
    "name": ("name", str),
    "profile": ("profile", str),
    "user_id": ("user_id", str | None),
    "device_id": ("device_id", str | None),
    "parent_context_id": ("parent_context_id", str | None),
    "guest": ("guest", bool),
    "cameras": ("cameras", bool),
    "code": ("code", bool),
    "compact": ("compact", bool),
    "timers": ("timers", bool),
    "announces": ("announces", bool),
}
CHANGE_FORM: Form = {
    "id": ("id", str),
    "at": ("at", int | float),
    "status": ("status", str),
    "caller": ("caller", dict),
    "tool": ("tool", str),
    "summary": ("summary", str),
    "reason": ("reason", str),
    "diff": ("diff", str),
    "asks": ("asks", list),
    "story": ("story", dict),
    "result": ("result", dict),
    "fingerprint": ("fingerprint", str),
    "arguments": ("arguments", dict | None),
    "entities": ("entities", dict),
    "expires": ("expires", int | float | None),
    "due": ("due", int | float | None),
    "decided_by": ("decided_by", str | None),
    "is_edit": ("is_edit", bool),
    "is_final": ("is_final", bool),
    "awaits": ("awaits", dict | None),
    "undoes": ("undoes", str | None),
    "also_undoes": ("also_undoes", list),
    "commanded": ("commanded", dict),
    "undone_by": ("undone_by", str | None),
}


@dataclass(kw_only=True, slots=True)
class Change:
    """One entry of the journal. All but `arguments` is redacted before it is kept."""

    id: str = field(default_factory=lambda: f"ch_{secrets.token_hex(6)}")
    at: float = field(default_factory=time.time)
    status: Status
    caller: Caller
    tool: str
    summary: str
    reason: str = ""
    diff: str = ""
    asks: list[str] = field(default_factory=list)
    story: dict[str, Any] = field(default_factory=dict)
    """What the owner is told, as `wording.stored` keeps it. The rest is what a model reads."""
    result: dict[str, Any] = field(default_factory=dict)
    fingerprint: str = ""
    arguments: dict[str, Any] | None = None
    """Kept only while the change waits, since they may hold a code."""
    entities: dict[str, str] = field(default_factory=dict)
    """While the change waits, the registry ids of what it names or reaches, by entity id."""
    expires: float | None = None
    due: float | None = None
    """The time that a scheduled call is for."""
    decided_by: str | None = None
    is_edit: bool = False
    """Whether it changes configuration, and so has a record to be undone from."""
    is_final: bool = False
    """Whether it cannot be undone, even if it is an edit."""
    awaits: Mapping[str, Any] | None = None
    """See `Plan.awaits`."""
    undoes: str | None = None
    also_undoes: list[str] = field(default_factory=list)
    undone_by: str | None = None
    commanded: dict[str, list[str]] = field(default_factory=dict)
    """How the entities that it commanded stood before, as `calls.commanded` notes it."""


def as_row(change: Change) -> bytes:
    """Return the stored form."""
    caller = _stored(change.caller, CALLER_FORM)
    return encode({"version": VERSION} | _stored(change, CHANGE_FORM) | {"caller": caller})


def from_row(body: bytes) -> Change | None:
    """Read the stored form. None if the row is damaged, or of a newer release."""
    try:
        data = orjson.loads(body)
        if data.get("version", 1) > VERSION:
            return None
        fields = _fields(data, CHANGE_FORM)
        caller = _fields(fields["caller"], CALLER_FORM)
        caller["profile"] = Profile(caller["profile"])
        fields["caller"] = Caller(**caller)
        # These two have defaults only for the sake of new changes.
        fields |= {"id": data["id"], "at": data["at"], "status": Status(fields["status"])}
        return Change(**fields)
    except AttributeError, KeyError, TypeError, ValueError:
        return None


def is_searchable(body: bytes) -> bool:
    """Tell whether a row has the text that the timeline's queries read."""
    try:
        return isinstance(orjson.loads(body)["summary"], str)
    except KeyError, TypeError, ValueError:
        return False


def _stored(value: object, form: Form) -> dict[str, Any]:
    return {key: getattr(value, name) for key, (name, _) in form.items()}


def _fields(data: Mapping[str, Any], form: Form) -> dict[str, Any]:
    if not all(isinstance(data[key], kind) for key, (_, kind) in form.items() if key in data):
        raise TypeError
    return {name: data[key] for key, (name, _) in form.items() if key in data}
