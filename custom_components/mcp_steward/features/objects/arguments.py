"""Arguments that the tools for objects share."""

from collections.abc import Mapping
from typing import Any

from ...kinds import LISTED, kind_named
from ...kinds.base import EditRequest
from ...model import limits
from ...model.arguments import Arg, texts

KIND = Arg("string", required=True, example="automation", aliases=("type",))
KINDS_IN_WORDS = ", ".join(LISTED)
ID = Arg("string", "An id, entity id or exact name", aliases=("entity_id", "name"))
IF_HASH = Arg("string", "From ha_get; fails if it changed since", aliases=("hash",))
SET_ARGUMENTS = {
    "kind": KIND,
    "id": Arg("string", "Omit to create", aliases=("entity_id",)),
    "config": Arg(
        "object",
        "Merged by top-level key",
        example={"alias": "Porch light"},
        aliases=("data", "yaml"),
        max_size=limits.CONFIG_BYTES,
    ),
    "patch": Arg(
        "array",
        "JSON Patch: {op, path, value}. A step may select: /views/[path=office]/cards/-, or * for all",
        items=Arg("object", max_size=limits.CONFIG_BYTES),
        max_size=limits.STEPS_PER_CHANGE,
    ),
    "replace": Arg("boolean", "config is the whole object"),
    "create": Arg("boolean", "Create with this id"),
    "if_hash": IF_HASH,
    "allow_missing": Arg("boolean", "Accept names that do not exist yet"),
    "file": Arg("string", "YAML file to create it in, or move it to"),
    "add_labels": texts(),
    "remove_labels": texts(),
    "where": Arg(
        "object",
        "Instead of id: ha_search's filters. A new name may hold {area} {device} {name} {n}",
        aliases=("filter",),
    ),
    "names": Arg("object", "Instead of id: {id: new name}"),
}
FORCE = Arg("boolean", "Even if still in use")
_OF_A_REQUEST = {*SET_ARGUMENTS, "force"} - {"where", "names"}


def request(arguments: Mapping[str, Any], op: str) -> EditRequest:
    """Read one step of a change."""
    fields = {key: it for key, it in arguments.items() if key in _OF_A_REQUEST}
    fields.update(kind=kind_named(arguments["kind"]).name, op=op)
    return EditRequest(**fields)
