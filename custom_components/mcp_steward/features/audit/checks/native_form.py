"""Templates that a built-in trigger or condition could replace."""

from collections.abc import AsyncIterator, Iterator
from functools import partial
import re
from typing import Any

from ....automation.mentions import key_of
from ....automation.parser import parse_triggers
from ....automation.references import is_switched_off
from ....model.text import Text
from ....model.trees import Path, at, leaves
from ....model.values import ENTITY_ID
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Severity
from ..fixes import replacing

_ID, _TEXT = r"""\s*['"](\w+\.\w+)['"]\s*""", r"""\s*['"]([^'"\\]*)['"]\s*"""
_COMPARED = r"\s*[<>]=?\s*-?[\d.]+"
_FORMS = [
    (name, re.compile(rf"\s*\{{\{{\s*{pattern}\s*\}}\}}\s*"))
    for name, pattern in (
        ("state", rf"is_state\({_ID},{_TEXT}\)"),
        ("state", rf"states\({_ID}\)\s*=={_TEXT}"),
        ("numeric_state", rf"states\({_ID}\)\s*\|\s*(?:float|int)(?:\([^()]*\))?{_COMPARED}"),
        ("time", rf"now\(\)\.(?:hour|(?:iso)?weekday\(\)){_COMPARED}"),
    )
]
_CONDITION_KEYS = frozenset({"condition", "conditions", "if", "while", "until", "and", "or", "not"})
_NOT_TESTS = frozenset({"data", "variables", "use_blueprint"})


def _simple(config: Any) -> Iterator[tuple[Path, str, str, re.Match[str]]]:
    """Yield each template that tests one simple thing: its path and key, its form, the match."""
    for path, leaf in leaves(config):
        if not isinstance(leaf, str) or "{{" not in leaf or is_switched_off(config, path):
            continue
        key = key_of(path)
        if key in ("value_template", *_CONDITION_KEYS) and _NOT_TESTS.isdisjoint(path):
            yield from (
                (path, key, name, it) for name, form in _FORMS if (it := form.fullmatch(leaf))
            )


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    async for automation in context.automations_and_scripts():
        config = automation.entry.item.config
        for path, key, name, found in _simple(config):
            if not all(map(context.scope.has, found.groups()[:1])):
                continue
            spot = path[:-1] if key == "value_template" else path
            old = at(config, spot)
            rest = old if isinstance(old, dict) else {"condition": "template"}
            is_condition = rest.get("condition") == "template"
            if not is_condition and not any(
                it.platform == "template" for it in parse_triggers(rest)
            ):
                continue
            place, advise = automation.place(spot), None
            # The other forms differ at the edges: an unavailable sensor, the moment of firing.
            if name == "state" and is_condition and not ENTITY_ID.fullmatch(found[2]):
                kept = {key: it for key, it in rest.items() if key != "value_template"}
                new = kept | {"condition": "state", "entity_id": found[1], "state": found[2]}
                if isinstance(old, dict) or isinstance(spot[-1], int):
                    advise = partial(replacing, context, place, old, new)
            what = Text(f"form.{name}_{'condition' if is_condition else 'trigger'}")
            yield Finding(
                Severity.INFO,
                place,
                Text("finding.native_form", form=what),
                Text("findings.native_form", count=SEVERAL, form=what),
                advise,
            )


CHECK = Check("native_form", _run, on_request=True, for_drafts=True)
