"""Files, as text."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, override

from homeassistant.core import Context

from ...config_files.access import SOURCE_ROOT, is_under
from ...config_files.paths import SECRETS
from ...helpers.thread_bridge import compute
from ...model.errors import Code, StewardError
from ...model.validation import ValidationIssue
from ...model.values import drop_empty, truncate
from ...policy.redaction.data import mask_file_data
from ..base import Edit, Impact, Item, Kind, Workspace
from .checking import new_errors
from .judging import file_hazards
from .texts import MOST_BYTES, TEXT, Configuration, config_of, data_of, read

_OUTLINE_FROM = 16_000


class File(Kind):
    """The kind `file`. Its config is its text with the named secrets masked, also in an edit."""

    name = "file"
    is_text = True
    description = (
        "Its id is a path in the configuration folder: the YAML configuration and dashboards, with "
        "all that they include, or text in packages, www, themes, custom_templates, dashboards, "
        "blueprints or a folder that the owner added. Anyone can fetch www without a login. "
        "custom_components is read-only, and secrets.yaml gives only names. In YAML, path, patch "
        "and config also take keys (/input_boolean/guest/name), and comments stay. A write is "
        "checked but not loaded: the reply names the reload. Prefer an object's own kind."
    )
    fields = {TEXT: "The whole file. Leave a line with [redacted] as it is to keep its value"}
    example = {TEXT: "input_boolean:\n  party:\n    name: Party\n"}

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        files = await asyncio.to_thread(Configuration(workspace).listed, SOURCE_ROOT)
        return [Item(id=it, name="", config={}) for it in files]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        if item_id == SECRETS:
            return _secret_names(workspace)
        file = Configuration(workspace).open(item_id)
        if (text := read(workspace, file)) is None:
            return None
        tree = await compute(data_of, workspace.files, file, data=text)
        return Item(
            id=file,
            name="",
            config=await asyncio.to_thread(config_of, workspace, file, text),
            tree=await compute(mask_file_data, file, tree),
            facts=drop_empty(read_only=is_under(file, SOURCE_ROOT) or None),
        )

    @override
    async def current(self, workspace: Workspace, edit: Edit) -> Item | None:
        # It may no longer be included, as when an undo takes a file out with its include.
        config = await compute(config_of, workspace, edit.id, workspace.files.read(edit.id))
        return None if config is None else Item(id=edit.id, name="", config=config)

    @override
    def outline(self, item: Item) -> Any:
        if len(item.config.get(TEXT, "")) < _OUTLINE_FROM or not item.tree:
            return None
        if isinstance(item.tree, dict):
            return {"keys": truncate(list(map(str, item.tree)), 100)}
        return {"items": len(item.tree)} if isinstance(item.tree, list) else None

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        """Write the real text, which is in `kept`, to the draft.

        An undo has no such text, and goes by its hunks.
        """
        file = writable(workspace, edit.id)
        text = edit.kept
        if edit.after is not None:
            if text is None:
                raise StewardError(Code.CONFLICT, f"{file} has changed too much to be put back.")
            if len(text) > MOST_BYTES or "\0" in text:
                raise StewardError(Code.LIMIT, f"A file is text of at most {MOST_BYTES} bytes.")
        await compute(workspace.files.write, file, text)
        return replace(
            edit, after=await compute(config_of, workspace, file, text), file=file, kept=None
        )

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        if not _is_first(workspace, edit):
            return []
        return [ValidationIssue(it) for it in await new_errors(workspace, plain=True)]

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        return Impact(hazards=list(file_hazards(workspace, edit.id)))

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        checked = not edit.restoring and _is_first(workspace, edit)
        if checked and (issues := await new_errors(workspace, plain=False)):
            message = f"The configuration check failed: {'; '.join(truncate(issues, 10))}"
            raise StewardError(Code.INVALID, message)
        return edit


def writable(workspace: Workspace, path: str) -> str:
    """Return a caller's path in its usual form, if the file may be written."""
    file = Configuration(workspace).open(path)
    if is_under(file, SOURCE_ROOT):
        raise StewardError(Code.DENIED, f"Files in {SOURCE_ROOT} can only be read.")
    return file


def _is_first(workspace: Workspace, edit: Edit) -> bool:
    """Tell whether this is the one edit of a change for which the whole configuration is checked."""
    own = [
        it for it in workspace.planned.values() if it.kind == edit.kind and it.before != it.after
    ]
    return not own or min(own, key=lambda it: it.after is None).id == edit.id


def _secret_names(workspace: Workspace) -> Item | None:
    if (workspace.sources.root / SECRETS).is_symlink():
        raise StewardError(Code.DENIED, f"{SECRETS} is a link. Links are not followed.")
    if (version := workspace.files.version(SECRETS)) is None:
        return None
    # The parser's own words could quote a value.
    with suppress(StewardError):
        if isinstance(data := version.document.data or {}, dict):
            names = {"names": list(map(str, data))}
            return Item(id=SECRETS, name="", config=names, facts={"read_only": True})
    raise StewardError(Code.INVALID, f"{SECRETS} is not a YAML mapping. A person has to mend it.")
