"""The common jobs, each worded as a prompt that a user can pick."""

from collections.abc import Mapping
from dataclasses import dataclass, field
import re
from typing import Any

_TOOL = re.compile(r"\bha_[a-z_]+")


@dataclass(frozen=True, slots=True)
class Blank:
    """Something that the user fills in."""

    description: str
    search: Mapping[str, Any] | None = None
    """The arguments of the search that completes it."""
    required: bool = True


@dataclass(frozen=True, kw_only=True, slots=True)
class CommonJob:
    """It is offered to a caller who may use every tool that its `request` names."""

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
