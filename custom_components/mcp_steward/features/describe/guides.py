"""The guides: Markdown files that open with a title and a sentence on what they are for."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

GUIDES = (
    "automations",
    "helpers",
    "templates",
    "dashboards",
    "refactoring",
    "debugging",
    "testing",
)
_FOLDER = Path(__file__).parents[2] / "guides"


@dataclass(frozen=True, slots=True)
class Guide:
    """One guide.

    It is the same for every caller, since masking its examples would tell which ids are hidden.
    """

    title: str
    summary: str
    text: str


@cache
def guide(name: str) -> Guide:
    """Read one of `GUIDES`. Not on Home Assistant's loop."""
    text = (_FOLDER / f"{name}.md").read_text(encoding="utf-8")
    title, summary, _ = text.split("\n\n", 2)
    return Guide(title.removeprefix("# "), summary, text)


def guide_for(topic: str) -> str | None:
    """Return the name of the guide on a topic, which may be singular."""
    return next((it for it in GUIDES if it in (topic, f"{topic}s")), None)
