"""An object that is not saved yet."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...automation.references import references
from ...changes.edits.checks import vet_templates
from ...graph.library import Entry
from ...kinds import kind_named
from ...kinds.base import Edit, Item
from ...kinds.yaml_object import YamlObject
from ...model.errors import Code, StewardError
from .finding import Finding, Place, Severity
from .routine import Routine
from .survey import Survey

_KINDS = ("automation", "script", "scene", "dashboard", "helper")


async def take_draft(survey: Survey, kind_name: str, config: dict[str, Any]) -> list[Finding]:
    """Narrow the survey to a draft, and return what Home Assistant would refuse in it.

    Its tags stay text, so that no secret is read on behalf of a caller who cannot write.
    """
    kind, workspace = kind_named(kind_name), survey.workspace
    if kind.name not in _KINDS:
        raise StewardError(
            Code.INVALID,
            f"A draft is one of: {', '.join(_KINDS)}.",
            next="For other kinds, use ha_set with dry_run.",
        )
    own_id = config.get("id") if kind.name == "automation" else None
    edit = Edit(kind=kind.name, id=str(own_id or "draft"), before=None, after=config)
    entry = Entry(kind.name, Item(id=edit.id, name="", config=config), tuple(references(config)))
    await vet_templates(survey.services.sandbox, survey.view, edit)
    if not isinstance(kind, YamlObject):
        edit = await kind.stage(workspace, replace(edit, id=await kind.new_id(workspace, config)))
    faults = await kind.check(workspace, edit)
    routine = None
    if isinstance(kind, YamlObject) and kind.name != "scene" and not faults:
        with suppress(StewardError):
            plain = await kind.filled_in(workspace, config) if "use_blueprint" in config else config
            routine = Routine(entry, f"{kind.name}.draft", type(kind).parse(plain))
    if faults and kind.name in ("automation", "script"):
        survey.unread.append("How it would behave is checked once it is valid.")
    survey.draft, survey.drafted = entry, routine
    return [Finding(Severity.ERROR, Place.of(entry, it.path), it.message) for it in faults]
