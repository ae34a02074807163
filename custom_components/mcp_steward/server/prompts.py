"""The common jobs as MCP prompts, and the completion of their arguments."""

from typing import Any

from mcp import types
from mcp.server import ServerRequestContext
from mcp.shared.exceptions import MCPError
import orjson

from ..model import limits
from ..model.caller import Caller
from .jobs import JOBS, CommonJob, tools_in
from .offer import Offer
from .pipeline import Pipeline

_COMPLETIONS = 20
_COMPACT = "Find the tools that you are not shown with ha_search_tools."


class Prompts:
    """Request handlers. A prompt holds nothing from the home, only its caller's own words."""

    def __init__(self, pipeline: Pipeline, offer: Offer) -> None:
        self._pipeline = pipeline
        self._offer = offer

    def _can_follow(self, caller: Caller, text: str) -> bool:
        return tools_in(text) <= {it.name for it in self._offer.usable(caller)}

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
        """Word a job for the caller."""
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
        """Suggest ids by a search like any other, so the caller's view and rules hold."""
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
