"""Storing a change's description in the journal, in a form that can be translated later."""

import re
from typing import Any

from ...automation.behavior import Call
from ...model.effects import Cause, Effect, Fate, Hazard
from ...model.story import How, Story
from ...model.text import Text, stored
from ...model.values import drop_empty
from ...policy.scope import CallerScope
from ...policy.verdict import Verdict
from .calls import call_words
from .names import Names, spaced

_SERVICE = re.compile(r"[\w*]+\.[\w*]+")


def stored_text(scope: CallerScope, text: Any) -> Any:
    """Return a text's stored form, with the names that things have now, and without secrets."""
    names = Names(scope.registries)

    def shown(placeholder: str, value: str) -> str:
        name = None if placeholder.endswith("id") else names.find(value)
        return str(scope.scrub(name or value))

    return stored(text, shown)


def stored_story(
    scope: CallerScope, story: Story, verdict: Verdict | None = None
) -> dict[str, Any]:
    """Return the stored form. Its keys are on people's disks, and never change."""
    names, verdict = Names(scope.registries), verdict or Verdict([], [])
    reaches = dict.fromkeys(reach(names, it.effect, it.why, story) for it in verdict.objections)
    return drop_empty(
        title=stored_text(scope, story.title),
        lines=[[it.how, *stored_text(scope, [it.about, it.text])] for it in story.lines],
        reaches=[[how, *stored_text(scope, rest)] for how, *rest in reaches],
        diff=story.diff,
        allowed_by=stored_text(scope, list(verdict.allowed_by)),
    )


def reach(names: Names, effect: Effect, why: str, story: Story) -> tuple[How, str, str, Any]:
    """Describe an effect for the owner: how it changes, what it is, why it counts, and its route."""
    words = effect_words(names, effect) or story.acts.get(effect.action, story.title)
    how = How.ADDED if effect.cause is Cause.WRITTEN else How.DOES
    if effect.fate is Fate.REMOVED:
        how, words = How.REMOVED, Text("reach.removed", step=words)
    elif effect.fate is Fate.RETIMED:
        how, words = How.CHANGED, Text("reach.retimed", step=words)
    elif effect.fate is Fate.INTERRUPTED:
        words = Text("reach.interrupted", step=words)
    stems = {it: re.split(r"[. ]", it)[-1] for it in effect.via}
    route = tuple(
        names.find(it) or story.names.get(stems[it]) or spaced(stems[it]) for it in effect.via
    )
    return how, words, worded_reason(why), route


def worded_reason(why: str) -> str:
    """Return a verdict's reason as a text that can be translated."""
    return Text(f"hazard.{why.name.lower()}") if isinstance(why, Hazard) else why


def effect_words(names: Names, effect: Effect) -> str | None:
    """Word an effect that is a service call. None for any other."""
    if not _SERVICE.fullmatch(effect.action):
        return None
    topics = effect.outside.topics if effect.outside else ()
    service = effect.action if "*" not in effect.action else "{{ template }}"
    call = Call(service, drop_empty(entity_id=effect.entity_id), drop_empty(topic=topics))
    words = call_words(names, call)
    return Text("reach.possibly", step=words) if effect.guessed else words
