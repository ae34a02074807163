"""The automation under test, with its blueprint filled in and without secrets."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, cast

from ...changes.edits.checks import as_error, check, vet_templates
from ...changes.edits.missing import Existence
from ...changes.edits.requests import find
from ...config_files.overlay import CONFIGURATION
from ...config_files.secret_tags import is_secret_tag
from ...const import MASK
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...kinds.common.yaml_object import YamlObject
from ...model.errors import Code, StewardError, raise_all
from ...model.trees import Path, at, leaves, rebuilt
from ...model.validation import pointer
from ...policy.scope import CallerScope
from ...policy.shown import as_text
from ...sandbox import Sandbox

_KIND = cast("YamlObject", KINDS["automation"])
_ACTIONS = ("actions", "action")
_NOT_RUNNING = {"off": "turned off", "unavailable": "unavailable", "not loaded": "not loaded"}


@dataclass(frozen=True, kw_only=True, slots=True)
class Subject:
    """What is replayed."""

    config: dict[str, Any]
    entity_id: str | None = None
    notes: Collection[str] = ()


async def saved(workspace: Workspace, scope: CallerScope, name: str) -> Subject:
    """Find an automation of the home."""
    item = await find(_KIND, workspace, scope, name)
    if not isinstance(item.config, dict):
        raise StewardError(Code.INVALID, f"The automation at {item.id} is not a mapping.")
    idle = _NOT_RUNNING.get(item.facts.get("state", ""))
    file = item.file or CONFIGURATION
    config = _without_secrets(workspace, scope, file, workspace.files.expanded(file, item.config))
    return Subject(
        config=_shown(scope, await _KIND.plain(workspace, file, config)),
        entity_id=item.entity_id,
        notes=[f"It is {idle} now, and was replayed as if on."] if idle else [],
    )


async def draft(
    workspace: Workspace,
    scope: CallerScope,
    sandbox: Sandbox,
    config: Any,
    invented: Collection[str],
) -> Subject:
    """Validate a draft. It needs no actions, and may name entities whose states are invented."""
    if not config.keys() & {*_ACTIONS, "use_blueprint"}:
        config = config | {"actions": []}
    edit = Edit(kind=_KIND.name, id="draft", before=None, after=config)
    await vet_templates(sandbox, scope, edit)
    issues, missing = await check(workspace, Existence(workspace, scope), edit, allow_missing=True)
    missing = [it for it in missing if not any(f"'{name}'" in it.message for name in invented)]
    issues += [it for it in missing if it.path[0] not in _ACTIONS]
    raise_all([as_error(edit, it, several=False) for it in issues])
    if "use_blueprint" in config:
        config = _masked(scope, await _KIND.filled_in(workspace, config), config)
    notes = [f"{pointer(it.path)}: {it.message}" for it in missing[:5]]
    return Subject(config=config, notes=notes)


def _without_secrets(workspace: Workspace, scope: CallerScope, file: str, config: Any) -> Any:
    """Put a mask in the place of each secret, unless that is an entity id or a service name."""

    def masked(_: Path, value: Any) -> Any:
        return value if scope.redactor.values.is_id(str(value)) else MASK

    def resolved(_: Path, leaf: Any) -> Any:
        return rebuilt(workspace.files.resolve(file, leaf), masked) if is_secret_tag(leaf) else leaf

    return rebuilt(config, resolved)


def _shown(scope: CallerScope, config: Any) -> Any:
    """Mark hidden entities. Dropping one from a list would change the outcome without a word."""
    marked = rebuilt(config, lambda _, leaf: scope.conceal(leaf) if isinstance(leaf, str) else leaf)
    return scope.scrub(as_text(marked))


def _masked(scope: CallerScope, filled: Any, sent: Any) -> Any:
    """Mask the blueprint's secrets. Masking the caller's own values would confirm a guess."""
    own, shown = {repr(leaf) for _, leaf in leaves(sent)}, _shown(scope, filled)
    return rebuilt(filled, lambda path, leaf: leaf if repr(leaf) in own else at(shown, path))
