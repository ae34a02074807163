"""The journal as the owner reads it, in their own language."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from homeassistant.util import dt as dt_util

from ...model.errors import Code, general_cause
from ...model.plan import Status
from ...model.text import Text, Translator, folded
from ...model.values import drop_empty
from ...policy.scope import CallerScope
from ..rows import Change
from ..timeline import shown_arguments
from .names import Names
from .summaries import story_from_summary

_WITH_A_CAUSE = (Status.EXPIRED, Status.UNKNOWN, Status.UNCHANGED, Status.NEEDS_RESTART)
_UNKNOWN_PEOPLE: dict[str, Text] = {
    it: it for it in (Text("name.in_files"), Text("name.in_home_assistant"))
}


@dataclass(frozen=True, slots=True)
class Reader:
    """Shows changes to one administrator."""

    scope: CallerScope
    translator: Translator
    users: Mapping[str, str]
    """The names of Home Assistant's users, by id."""

    def _story(self, change: Change) -> Mapping[str, Any]:
        if "title" in change.story:
            return change.story
        return change.story | story_from_summary(Names(self.scope.registries), change)

    def row(self, change: Change) -> dict[str, Any]:
        """Return a change's summary row: who did what, and its status."""
        story, say = self._story(change), self.translator
        cause = story.get("cause") or _usual_cause(change)
        shown = drop_empty(
            change_id=change.id,
            at=dt_util.utc_from_timestamp(change.at),
            due=dt_util.utc_from_timestamp(change.due) if change.due else None,
            by=self.caller_name(change.caller.name),
            status=change.status,
            title=say.sentence(story["title"]),
            summary=change.summary,
            reason=change.reason,
            undoes=change.undoes,
            undone_by=change.undone_by,
            decided_by=self._decider(change),
            allowed_by=[say.phrase(it) for it in story.get("allowed_by", ())],
            cause=cause and say.sentence(cause),
        )
        can_undo = change.is_edit and change.status.is_saved
        return self.scope.scrub(shown) | {  # type: ignore[no-any-return]
            "is_edit": change.is_edit,
            "can_undo": can_undo and not (change.is_final or change.undone_by),
        }

    def translate(self, data: Any) -> Any:
        """Put each text in some data into the reader's language, with names in the place of ids."""
        return replace(self.translator, name_of=Names(self.scope.registries).find).translate(data)

    def caller_name(self, name: str) -> str:
        """Translate the names that stand for an unknown person. Any other stays as it is."""
        return self.translator.phrase(_UNKNOWN_PEOPLE.get(name, name))

    def _decider(self, change: Change) -> str | None:
        if change.decided_by is None:
            return None
        return self.users.get(change.decided_by) or self.translator.phrase(Text("name.former_user"))

    def in_full(self, change: Change) -> dict[str, Any]:
        """Return a change with all that it does, all that it reaches, and its diff."""
        story, say = self._story(change), self.translator
        lines = [
            {"how": how, "about": say.phrase(about), "text": say.sentence(text)}
            for how, about, text in story.get("lines", ())
        ]
        reaches = [
            {"how": how, "text": say.sentence(text), "why": say.sentence(why)}
            | drop_empty(route=list(route))
            for how, text, why, route in story.get("reaches", ())
        ]
        # With no diff, only the arguments say exactly which values are sent.
        arguments = {} if story.get("diff") else shown_arguments(change, self.scope)
        more = drop_empty(
            diff=story.get("diff"),
            difference=story.get("difference") and say.sentence(story["difference"]),
            arguments={key: it for key, it in arguments.items() if key != "reason"},
            expires=dt_util.utc_from_timestamp(change.expires) if change.expires else None,
            detail=self.detail(change.result),
        )
        # Something may have become a secret since the change was stored.
        return self.row(change) | self.scope.scrub({"lines": lines, "reaches": reaches, **more})  # type: ignore[no-any-return]

    @staticmethod
    def detail(result: Mapping[str, Any]) -> str:
        """Return an error in English, as a model is told it."""
        faults = (it["error"] for it in result.get("faults", ()))
        texts = (result.get("error"), *faults, *result.get("unreadable", ()))
        return "\n".join(filter(None, texts))

    def matches(self, change: Change, words: list[str]) -> bool:
        """Tell whether each of some folded words is in what is shown of a change, or in its ids."""
        for text in self._searchable(change):
            shown = folded(text)
            if not (words := [it for it in words if it not in shown]):
                return True
        return False

    def _searchable(self, change: Change) -> Iterator[str]:
        """Yield the texts in the order in which they are likely to match."""
        story, say = self._story(change), self.translator.phrase
        by, who = self.caller_name(change.caller.name), self._decider(change) or ""
        yield f"{say(story['title'])}\n{by}\n{who}\n{change.reason}\n{change.summary}"
        parts = [
            *(it for _, *line in story.get("lines", ()) for it in line),
            *(it for _, *reach in story.get("reaches", ()) for it in reach),
            *story.get("allowed_by", ()),
            *filter(None, [story.get("cause") or _usual_cause(change)]),
        ]
        if parts:
            yield "\n".join(map(say, parts))


def _usual_cause(change: Change) -> str | None:
    """Say what the status and the error's code tell, for a change that has no cause of its own."""
    if change.status is Status.CANCELLED:
        return Text("cause.cancelled", name=change.result.get("cancelled_by", ""))
    if change.status in (Status.FAILED, Status.VOID):
        code = change.result.get("code", "")
        return general_cause(Code(code) if code in Code else Code.FAILED)
    return Text(f"cause.{change.status}") if change.status in _WITH_A_CAUSE else None
