"""Assist pipelines. The integration is never imported, as it needs audio libraries."""

from collections.abc import Mapping, Sequence
from typing import Any, override

import probatio

from homeassistant.core import Context
from homeassistant.helpers import config_validation as cv

from ..compat.settings import save_pipelines
from ..compat.websocket_commands import Command
from ..model.effects import Effect, Hazard
from ..model.errors import Code, StewardError
from ..model.validation import ValidationIssue
from ..model.values import drop_empty
from .base import Edit, EditRequest, Impact, Item, Operation, Workspace
from .common.assigned import Assigned, undo_of
from .common.preference import Preference
from .common.shapes import filled, is_visible, normalised, schema_issues, unknown_name

_LIST = Command("assist_pipeline/pipeline/list")
_CREATE = Command("assist_pipeline/pipeline/create")
_UPDATE = Command("assist_pipeline/pipeline/update")
_DELETE = Command("assist_pipeline/pipeline/delete")
_PREFER = Command("assist_pipeline/pipeline/set_preferred")
_ENGINES = {
    "conversation_engine": (Command("conversation/agent/list"), "agents", "id"),
    "stt_engine": (Command("stt/engine/list"), "providers", "engine_id"),
    "tts_engine": (Command("tts/engine/list"), "providers", "engine_id"),
}
_BUILT_IN = "conversation.home_assistant"
_OPTIONAL = (
    "stt_engine",
    "stt_language",
    "tts_engine",
    "tts_language",
    "tts_voice",
    "wake_word_entity",
    "wake_word_id",
)
_FIELDS = probatio.Schema(
    {
        probatio.Required("name"): str,
        probatio.Optional("conversation_engine", default=_BUILT_IN): str,
        probatio.Optional("prefer_local_intents", default=False): cv.boolean,
        **{probatio.Optional(it): str for it in ("language", "conversation_language", *_OPTIONAL)},
    }
)


def _agent(config: Mapping[str, Any] | None) -> tuple[str, bool]:
    """Return a pipeline's conversation agent, and whether local intents act without asking it."""
    engine = (config or {}).get("conversation_engine", _BUILT_IN)
    return engine, engine == _BUILT_IN or bool(config and config.get("prefer_local_intents"))


def _handover(before: Any, after: Any) -> list[Effect]:
    if _agent(before) == _agent(after):
        return []
    action = f"change how voice commands reach {_agent(after)[0]}"
    return [Effect(action=action, kind=Pipeline.name, hazard=Hazard.PROTECTION)]


class PreferredPipeline(Preference):
    """The pipeline that is used wherever no other is chosen."""

    name = "preferred_pipeline"

    @override
    async def read(self, workspace: Workspace) -> dict[str, Any]:
        return {"pipeline": (await _LIST(workspace.hass))["preferred_pipeline"]}

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        configs = {it.id: it.config for it in await Pipeline().items(workspace)}
        sides = (configs.get(it["pipeline"]) for it in (edit.before, edit.after))
        return Impact(hazards=_handover(*sides))

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        await _PREFER(workspace.hass, {"pipeline_id": edit.after["pipeline"]}, context)
        await save_pipelines(workspace.hass)
        return edit


async def _plan_preferred(_: Workspace, item: Item, __: Mapping[str, Any]) -> list[EditRequest]:
    return PreferredPipeline.choose(pipeline=item.id)


class Pipeline(Assigned):
    """The kind `pipeline`: one voice assistant."""

    name = "pipeline"
    description = "A voice assistant of Assist. Changing its agent waits for a person."
    fields = {
        "name": "",
        "language": "Default: the home's",
        "conversation_engine": f"The agent; default {_BUILT_IN}",
        "conversation_language": "Default: language",
        "prefer_local_intents": "Try Home Assistant's own sentences before the agent",
        "stt_engine": "Speech to text, with stt_language",
        "tts_engine": "Text to speech, with tts_language and tts_voice",
        "wake_word_entity": "With wake_word_id",
    }
    example = {"name": "Kitchen", "language": "en"}
    operations = {"set_preferred": Operation("Make it the default", _plan_preferred, edits=True)}

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        found = await _LIST(workspace.hass)
        return [
            Item(
                id=it["id"],
                name=it["name"],
                config=filled(it | {"id": None}),
                facts=drop_empty(preferred=it["id"] == found["preferred_pipeline"] or None),
            )
            for it in found["pipelines"]
        ]

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.after is None and edit.id in (await PreferredPipeline().read(workspace)).values():
            raise StewardError(
                Code.CONFLICT, "The preferred pipeline stays. Use set_preferred on another first."
            )

        def schema(config: Any) -> Any:
            language = config.get("language", workspace.hass.config.language)
            return _FIELDS({"language": language, "conversation_language": language} | config)

        return normalised(schema, edit)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        config = edit.after
        new = {key: it for key, it in config.items() if it != (edit.before or {}).get(key)}
        issues = schema_issues(_FIELDS, config)
        for key, (command, listing, field) in _ENGINES.items():
            if key in new:
                known = {it[field] for it in (await command(workspace.hass))[listing]}
                issues += unknown_name("engine", new, key, known - workspace.hidden)
        issues += unknown_name(
            "entity", new, "wake_word_entity", is_visible(workspace, "wake_word")
        )
        return issues + [
            ValidationIssue(f"{it}_engine needs {it}_language.", (f"{it}_language",))
            for it in ("stt", "tts")
            if f"{it}_engine" in config and f"{it}_language" not in config
        ]

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        if edit.after is None:
            # The satellites that used it fall back on the preferred one, so nothing new can act.
            return Impact(undo=undo_of(edit))
        return Impact(hazards=_handover(edit.before, edit.after))

    @override
    async def add(self, workspace: Workspace, edit: Edit, context: Context) -> str:
        made = await _CREATE(workspace.hass, dict.fromkeys(_OPTIONAL) | edit.after, context)
        return str(made["id"])

    @override
    async def update(self, workspace: Workspace, item: Item, edit: Edit, context: Context) -> str:
        fields = dict.fromkeys(_OPTIONAL) | edit.after | {"pipeline_id": item.id}
        await _UPDATE(workspace.hass, fields, context)
        return item.id

    @override
    async def remove(self, workspace: Workspace, item: Item, context: Context) -> None:
        await _DELETE(workspace.hass, {"pipeline_id": item.id}, context)

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        await save_pipelines(workspace.hass)
