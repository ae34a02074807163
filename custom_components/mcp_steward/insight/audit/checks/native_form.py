"""Templates that a built-in trigger or condition could replace."""

from collections.abc import AsyncIterator
from functools import partial
import re

from ....home.hop import paced
from ....model.trees import at, leaves
from ....model.values import ENTITY_ID
from ..finding import Finding, Severity
from ..fixes import replacing
from ..parts import is_switched_off, platform_of
from ..survey import Check, Survey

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


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    async for routine in paced(survey.routines):
        config = routine.entry.item.config
        for path, leaf in leaves(config):
            if not isinstance(leaf, str) or "{{" not in leaf or is_switched_off(config, path):
                continue
            name, found = next(
                ((name, it) for name, form in _FORMS if (it := form.fullmatch(leaf))), ("", None)
            )
            if found is None or not all(map(survey.view.has, found.groups()[:1])):
                continue
            key = next(it for it in reversed(path) if isinstance(it, str))
            if {"data", "variables", "use_blueprint"}.intersection(path):
                continue
            if key not in ("value_template", *_CONDITION_KEYS):
                continue
            spot = path[:-1] if key == "value_template" else path
            old = at(config, spot)
            rest = old if isinstance(old, dict) else {"condition": "template"}
            is_condition = rest.get("condition") == "template"
            if not is_condition and platform_of(rest) != "template":
                continue
            place, advise = routine.place(spot), None
            # The other forms differ at the edges: an unavailable sensor, the moment of firing.
            if name == "state" and is_condition and not ENTITY_ID.fullmatch(found[2]):
                kept = {key: it for key, it in rest.items() if key != "value_template"}
                new = kept | {"condition": "state", "entity_id": found[1], "state": found[2]}
                if isinstance(old, dict) or isinstance(spot[-1], int):
                    advise = partial(replacing, survey, place, old, new)
            what = f"{name} {'condition' if is_condition else 'trigger'}"
            yield Finding(
                Severity.INFO,
                place,
                f"A {what} could replace this template, and is checked when it is loaded.",
                f"# templates could each be a {what}.",
                advise,
            )


CHECK = Check("native_form", _run, on_request=True, for_drafts=True)
