"""Helpers of every type, under one kind."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, override

from homeassistant.core import Context
from homeassistant.helpers.entity_registry import EVENT_ENTITY_REGISTRY_UPDATED

from ...compat import helper_entries
from ...compat.flows import async_texts
from ...helpers.forms import lines
from ...helpers.thread_bridge import run_on
from ...model.errors import Code, StewardError
from ...model.near import nearest, unknown
from ...model.replies import Clean
from ...model.validation import ValidationIssue
from ..base import Edit, Impact, Item, Kind, Workspace
from ..yaml_helpers.configs import BLOCK
from ..yaml_helpers.helpers import YamlHelpers
from .flow_helpers import SORT_KEYS, TYPE, FlowHelpers
from .plain_helpers import FIELDS, INITIAL, SECRET_INITIAL, PlainHelpers

_PLAIN = {domain: PlainHelpers(domain) for domain in FIELDS}
_FLOWS = FlowHelpers()
_YAML = YamlHelpers()
_TYPES = (*_PLAIN, *helper_entries.DOMAINS)
_AS_SHOWN = {
    "toggle": "input_boolean",
    "boolean": "input_boolean",
    "dropdown": "input_select",
    **{it: f"input_{it}" for it in ("button", "datetime", "number", "select", "text")},
}
"""The types by the names that Home Assistant's interface gives them."""


def _typed(config: Any, known: str | None) -> tuple[str, dict[str, Any]]:
    """Take the type out of a config. Some helpers have an option `type` of their own."""
    given = TYPE if TYPE in config else "type"
    if (meant := _AS_SHOWN.get(str(config.get(given)).lower())) and known in (None, meant):
        config = config | {given: meant}
    keys = [TYPE, *(key for key in ("type", "domain", "platform") if config.get(key) in _TYPES)]
    named = next((config[key] for key in keys if key in config), known)
    if named not in _TYPES:
        raise StewardError(
            Code.INVALID,
            f"A new helper needs a {TYPE}, one of: {', '.join(_TYPES)}.",
            did_you_mean=nearest(str(named or ""), _TYPES),
            example=Helper.example,
        )
    rest = {key: it for key, it in config.items() if key not in keys}
    return named, rest if named in _PLAIN else {TYPE: named, **rest}


def _home_of(edit: Edit) -> Kind:
    return _PLAIN.get(edit.id.partition(".")[0]) or (_YAML if edit.file else _FLOWS)


class Helper(Kind):
    """The kind `helper`, which passes each object on to the code for stored, flow or YAML helpers."""

    name = "helper"
    compiles_templates = True
    derives_entities = True
    names_entity = True
    description = (
        "Its id is its entity id. Template entities, platform groups, meters and the like in YAML "
        "are helpers too, with the keys of their YAML. A new one is stored as the user interface "
        "would, or goes into YAML with `file`. The topic helper:<type> gives a stored type's "
        "fields. Its area and labels are set on its entity, once it exists."
    )
    fields = {
        TYPE: ", ".join(_TYPES),
        "name": "A new one's id is made from it",
        BLOCK: "Of a template in YAML: the triggers, conditions, actions and variables of its "
        "block. An edit of them changes each entity in that block",
    }
    example = {TYPE: "input_number", "name": "Fan speed", "min": 0, "max": 10}
    synonyms = ((INITIAL, SECRET_INITIAL),)
    events = (str(EVENT_ENTITY_REGISTRY_UPDATED),)
    has_body = True
    movable = True

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        homes = (*_PLAIN.values(), _FLOWS, _YAML)
        return [it for home in homes for it in await home.items(workspace)]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        if plain := _PLAIN.get(item_id.partition(".")[0]):
            return await plain.get(workspace, item_id)
        return await _FLOWS.get(workspace, item_id) or await _YAML.get(workspace, item_id)

    @override
    async def current(self, workspace: Workspace, edit: Edit) -> Item | None:
        return await _home_of(edit).current(workspace, edit)

    @override
    def problems(self, workspace: Workspace) -> list[str]:
        return [it.message for it in workspace.files.problems]

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        named, config = _typed(config, None)
        if isinstance(wanted := config.get("default_entity_id"), str):
            return wanted
        return await _PLAIN.get(named, _FLOWS).new_id(workspace, config)

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        home = _home_of(edit)
        if edit.after is None or edit.restoring or (home is _YAML and edit.before is not None):
            return await home.stage(workspace, edit)
        domain = edit.id.partition(".")[0]
        known = domain if domain in _PLAIN else (edit.before or {}).get(TYPE)
        named, after = _typed(edit.after, known)
        if known not in (None, named):
            raise StewardError(Code.INVALID, f"{edit.id} can only be of the type {known}.")
        return await _PLAIN.get(named, home).stage(workspace, replace(edit, after=after))

    @override
    async def side_edits(self, workspace: Workspace, edit: Edit) -> Sequence[Edit]:
        return await _home_of(edit).side_edits(workspace, edit)

    @override
    async def needing_restart(self, workspace: Workspace, edit: Edit) -> Sequence[str]:
        return await _home_of(edit).needing_restart(workspace, edit)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        return await _home_of(edit).check(workspace, edit)

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        return await _home_of(edit).impact(workspace, edit)

    @override
    def provides(self, workspace: Workspace, edit: Edit) -> Iterable[tuple[str, str]]:
        return _home_of(edit).provides(workspace, edit)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        return await _home_of(edit).apply(workspace, edit, context)

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        for home in dict.fromkeys(_home_of(it) for it in edits):
            await home.flush(workspace, [it for it in edits if _home_of(it) is home])

    @override
    async def describe(self, workspace: Workspace, topic: str) -> Any:
        if not topic.startswith("helper:"):
            return None
        named, _, sort = topic.removeprefix("helper:").strip().replace(":", ".").partition(".")
        if named in FIELDS:
            return Clean({TYPE: named, "fields": ["name (required)", "icon", *FIELDS[named]]})
        if named not in _TYPES:
            raise unknown("type of helper", named, _TYPES)
        return Clean({TYPE: named} | await _flow_fields(workspace, named, sort))


async def _flow_fields(workspace: Workspace, domain: str, sort: str) -> dict[str, Any]:
    hass = workspace.hass
    forms = await run_on(hass.loop, helper_entries.async_forms(hass, domain))
    texts = await run_on(hass.loop, async_texts(hass, domain, "config"))
    found: dict[str, Any] = {}
    if key := SORT_KEYS.get(domain):
        if sort not in forms:
            return {key: list(forms), "next": f"The topic helper:{domain}.sensor gives its fields."}
        forms, found = {sort: forms[sort]}, {key: sort}
    described = {}
    for step, fields in forms.items():
        # A later form repeats, as fixed, what an earlier one asked.
        asked = [it for it in fields or () if not it.settings.get("read_only")]
        later = ["Its fields depend on the answers before; ha_run_flow shows them."]
        described[step] = later if fields is None else lines(asked, texts, f"step.{step}")
    if len(described) == 1:
        return found | {"fields": next(iter(described.values()))}
    return {"fields_by_form": described, "next": "Give those that apply in one config."}
