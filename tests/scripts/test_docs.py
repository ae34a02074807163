"""The manual's links lead somewhere, and its examples are calls that the tools accept."""

from pathlib import Path
import re

import pytest
import yaml

from custom_components.mcp_steward.features.catalog import TOOLS
from custom_components.mcp_steward.features.coercion import coerce
from custom_components.mcp_steward.features.compact import COMPACT_TOOLS
from custom_components.mcp_steward.features.satellite import SATELLITE_TOOLS
from custom_components.mcp_steward.kinds import KINDS

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
TOOL_NAMED = {it.name: it for it in (*TOOLS, *COMPACT_TOOLS, *SATELLITE_TOOLS)}
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


def examples(page):
    """Yield the tool, the arguments and the shown reply of each example, in the page's order."""
    inline = r"`(ha_\w+: \{[^`]*\})`"
    for block, line in re.findall(rf"(?ms)^```yaml\n(.*?)^```|{inline}", page.read_text("utf-8")):
        for example in yaml.safe_load_all(block or line):
            reply = example.pop("reply", None)
            if reply or any(it.startswith("ha_") for it in example):
                ((tool, arguments),) = example.items()
                yield tool, arguments, reply


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    for link in re.findall(r'(?:\]\(|src="|href=")(?!https?:)([^)"\s]+)', prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = prose(ROOT / "README.md")
    assert [it.name for it in ROOT.glob("docs/*.md") if f"(docs/{it.name})" not in readme] == []


@each_page
def test_the_tools_that_it_names_exist(page):
    text = prose(page)
    if page.name == "moving.md":
        # The table's second column has ha-mcp's tools.
        text = re.sub(r"(?m)^\|[^|]*\|[^|]*", "", text)
    assert set(re.findall(r"`(ha_\w+)", text)) - TOOL_NAMED.keys() == set()


def test_examples_use_the_declared_arguments_kinds_and_operations():
    calls = [it for page in PAGES for it in examples(page)]
    assert len(calls) > 40
    for name, arguments, _ in calls:
        tool = TOOL_NAMED[name]
        assert arguments.keys() <= tool.schema.fields.keys(), (name, arguments)
        coerce(tool.schema, arguments)
        if "kind" in arguments:
            operations = KINDS[arguments["kind"]].offered
            assert name != "ha_operate" or arguments["operation"] in operations
