"""The common jobs as MCP prompts, and the completion of their arguments."""

from collections.abc import Mapping
from dataclasses import dataclass, field
import re
from typing import Any

from mcp import types
from mcp.server import ServerRequestContext
from mcp.shared.exceptions import MCPError
import orjson

from ..model import limits
from ..model.caller import Caller
from .pipeline import Pipeline
from .tool_registry import ToolRegistry

_TOOL = re.compile(r"\bha_[a-z_]+")


@dataclass(frozen=True, slots=True)
class Blank:
    """An argument of a prompt, which the user fills in."""

    description: str
    search: Mapping[str, Any] | None = None
    """The arguments of the search that completes it."""
    required: bool = True


@dataclass(frozen=True, kw_only=True, slots=True)
class CommonJob:
    """One MCP prompt. It is offered to a caller who may use every tool that its `request` names."""

    title: str
    description: str
    request: str
    extras: tuple[str, ...] = ()
    """Further steps, each left out for a caller who lacks a tool that it names."""
    blanks: Mapping[str, Blank] = field(default_factory=dict)


def tools_in(text: str) -> set[str]:
    """Return the tools that a text names."""
    return set(_TOOL.findall(text))


_ENTITY = Blank("An entity's id or name", {"kinds": ["entity"]})
_AREA = Blank("A room", {"kinds": ["area"]}, required=False)

JOBS = {
    "home_status": CommonJob(
        title="How is the home?",
        description="What is on, open or wrong right now.",
        blanks={"area": _AREA},
        request=(
            "Tell me how my home is. Use ha_get_overview, or ha_search if I name an area. Start "
            "with whatever needs me, use names rather than ids, and change nothing."
        ),
    ),
    "good_night": CommonJob(
        title="Close up for the night",
        description="Find what is still on, open or unlocked, and see to it.",
        request=(
            "I am going to bed. Use ha_get_overview to find what is on, open or unlocked, and ask "
            "me what to leave. Switch off and lock the rest with ha_call_service, then tell me "
            "what I must close by hand and what did not respond."
        ),
    ),
    "explain": CommonJob(
        title="Why did that happen?",
        description="Trace a change back to the person, automation or device behind it.",
        blanks={"entity": _ENTITY, "when": Blank("Such as 07:30 or last night", required=False)},
        request=(
            "Use ha_explain to tell me why this entity changed. If no cause was recorded, say so "
            "instead of guessing. Change nothing."
        ),
    ),
    "debug_automation": CommonJob(
        title="Debug an automation",
        description="Find out why an automation or a script misbehaves.",
        blanks={
            "automation": Blank("An automation or a script", {"domain": ["automation", "script"]}),
            "problem": Blank("What you expected, and what happened", required=False),
        },
        request=(
            "Find out why this does not work as I expect. Start with ha_explain, and show me the "
            "evidence for the cause."
        ),
        extras=(
            "If that does not settle it, follow ha_describe's topic 'guide:debugging'.",
            "Check the smallest fix with ha_backtest.",
            "Once I agree to the fix, make it as a patch with ha_set.",
            "Keep the case as a scenario with ha_set, as ha_describe's topic 'guide:testing' shows.",
        ),
    ),
    "create_automation": CommonJob(
        title="Create an automation",
        description="Draft an automation, try it on the past and save it.",
        blanks={"goal": Blank("What should happen, and when"), "area": _AREA},
        request=(
            "Create an automation for this goal. Use ha_search to find the entities, and any "
            "automation that already does it. Save it with ha_set and tell me what it will do."
        ),
        extras=(
            "Read ha_describe's topic 'guide:automations' first.",
            "Before saving, check with ha_backtest that it would have run when I would expect.",
        ),
    ),
    "test_automation": CommonJob(
        title="Test an automation",
        description="Simulate what it should do, and keep that as a scenario.",
        blanks={
            "automation": Blank("An automation", {"domain": ["automation"]}),
            "behavior": Blank("What must always hold, or a bug to keep away", required=False),
        },
        request=(
            "Test this automation without touching my home. Simulate it with ha_backtest, on a "
            "case that must work and on one that must do nothing. Save each case that I agree to "
            "with ha_set, as the kind scenario. For a bug, save the scenario first and see it "
            "fail, then show me the fix as a dry run with backtest before you make it."
        ),
        extras=("Read ha_describe's topic 'guide:testing' first.",),
    ),
    "suggest_automations": CommonJob(
        title="Suggest automations",
        description="Find what people do by hand often enough to automate.",
        request=(
            "Look for habits with ha_analyze, and suggest at most three automations, each with "
            "its evidence. If there is too little history, say so. Save nothing yet."
        ),
        extras=("Try each with ha_backtest.",),
    ),
    "health_check": CommonJob(
        title="Check the home's health",
        description="Find broken automations, dead devices and low batteries.",
        request=(
            "Run ha_audit. Tell me in plain words what is broken, the worst first, and what it "
            "could not check."
        ),
        extras=("Ask me which of its fixes I want, and make those as one change with ha_apply.",),
    ),
    "build_dashboard": CommonJob(
        title="Build a dashboard",
        description="Make a dashboard for a room or a purpose.",
        blanks={"purpose": Blank("What it is for, and on which screen"), "area": _AREA},
        request=(
            "Build a new dashboard for this purpose. Find the entities with ha_search, keep to "
            "built-in cards, and save it with ha_set."
        ),
        extras=("Read ha_describe's topic 'guide:dashboards' first.",),
    ),
    "rename_entity": CommonJob(
        title="Rename an entity",
        description="Change an entity's id and everything that refers to it.",
        blanks={"entity": _ENTITY, "new_id": Blank("Such as light.reading_lamp")},
        request=(
            "Give this entity the new id with ha_refactor. Do a dry run first, and ask me before "
            "going on if there is a reference that it cannot rewrite."
        ),
    ),
}


_COMPLETIONS = 20
_COMPACT = "Find the tools that you are not shown with ha_search_tools."


class Prompts:
    """The handlers of MCP prompt requests.

    A prompt holds nothing from the home, only its caller's own words.
    """

    def __init__(self, pipeline: Pipeline, tool_registry: ToolRegistry) -> None:
        self._pipeline = pipeline
        self._tool_registry = tool_registry

    def _can_follow(self, caller: Caller, text: str) -> bool:
        return tools_in(text) <= {it.name for it in self._tool_registry.usable(caller)}

    def _offered(self, caller: Caller) -> dict[str, CommonJob]:
        return {name: it for name, it in JOBS.items() if self._can_follow(caller, it.request)}

    def _find(self, caller: Caller, name: str) -> CommonJob:
        if name not in (jobs := self._offered(caller)):
            raise MCPError(
                types.INVALID_PARAMS, f"No prompt '{name[:100]}'. You have: {', '.join(jobs)}"
            )
        return jobs[name]

    async def listing(self, ctx: ServerRequestContext[Any], _: object) -> types.ListPromptsResult:
        """List the jobs that the caller has the tools for."""
        return types.ListPromptsResult(
            prompts=[
                types.Prompt(
                    name=name,
                    title=job.title,
                    description=job.description,
                    arguments=[
                        types.PromptArgument(
                            name=key, description=it.description, required=it.required
                        )
                        for key, it in job.blanks.items()
                    ],
                )
                for name, job in self._offered(ctx.lifespan_context).items()
            ]
        )

    async def get(
        self, ctx: ServerRequestContext[Any], params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        """Return a prompt's text, with the caller's arguments filled in."""
        caller = ctx.lifespan_context
        job = self._find(caller, params.name)
        steps = [job.request, *(it for it in job.extras if self._can_follow(caller, it))]
        if caller.compact:
            steps.append(_COMPACT)
        text = "\n\n".join([" ".join(steps), *_filled_in(job, params.arguments or {})])
        return types.GetPromptResult(
            description=job.description,
            messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))],
        )

    async def complete(
        self, ctx: ServerRequestContext[Any], params: types.CompleteRequestParams
    ) -> types.CompleteResult:
        """Complete a prompt's argument with ids.

        It uses an ordinary search, so the caller's scope and rules apply.
        """
        if not isinstance(params.ref, types.PromptReference):
            raise MCPError(types.INVALID_PARAMS, "There are no resource templates.")
        caller = ctx.lifespan_context
        blank = self._find(caller, params.ref.name).blanks.get(params.argument.name)
        found: dict[str, Any] = {}
        _check_size(params.argument.name, params.argument.value)
        if blank and blank.search:
            search = {**blank.search, "query": params.argument.value, "limit": _COMPLETIONS}
            found = orjson.loads((await self._pipeline.call(caller, "ha_search", search)).text)
        ids = (it.get("entity_id") or it.get("area_id") for it in found.get("results", ()))
        return types.CompleteResult(
            completion=types.Completion(
                values=list(filter(None, ids)), has_more="remaining" in found
            )
        )


def _check_size(name: str, text: str) -> None:
    if len(text) > limits.PROMPT_CHARACTERS:
        message = f"{name[:50]} takes at most {limits.PROMPT_CHARACTERS:,} characters"
        raise MCPError(types.INVALID_PARAMS, message)


def _filled_in(job: CommonJob, arguments: dict[str, str]) -> list[str]:
    if len(arguments) > limits.LIST_ITEMS:
        raise MCPError(
            types.INVALID_PARAMS, f"A prompt takes at most {limits.LIST_ITEMS} arguments"
        )
    for name, text in arguments.items():
        _check_size(name, text)
    given = {name: it.strip() for name, it in arguments.items() if it.strip()}
    faults = [
        *(
            f"{name} is required"
            for name, it in job.blanks.items()
            if it.required and name not in given
        ),
        *(f"there is no argument '{name[:50]}'" for name in given if name not in job.blanks),
    ]
    if faults:
        raise MCPError(types.INVALID_PARAMS, "; ".join(faults[:10]))
    return [f"{name}: {given[name]}" for name in job.blanks if name in given]
