"""Parsing a template, which unlike compiling it evaluates nothing."""

from functools import lru_cache

from jinja2 import Environment, TemplateSyntaxError, nodes

from .functions import READERS

MOST_CHARACTERS = 100_000
_PARSER = Environment(extensions=["jinja2.ext.loopcontrols", "jinja2.ext.do"], autoescape=False)  # noqa: S701
# Python compiles at most 20 nested loops, and Jinja's time grows with the cube of a chain's length.
_SHALLOW = 20
_SLOW = (nodes.Pow, nodes.For, nodes.Macro)
_FOLDED = (nodes.Mul, nodes.Mod, nodes.Filter, nodes.Test)


class TooLargeError(Exception):
    """The template is past our limits."""


@lru_cache(maxsize=2048)
def parse(text: str) -> nodes.Template:
    """Return the syntax tree of a template."""
    if len(text) > MOST_CHARACTERS:
        raise TooLargeError
    return _PARSER.parse(text)


def is_heavy(text: str) -> bool:
    """Tell whether compiling or rendering a template could take long."""
    try:
        tree = parse(text)
        level: list[nodes.Node] = [tree]
        for _ in range(_SHALLOW):
            level = [child for node in level for child in node.iter_child_nodes()]
        # Jinja works out what has only constants when it compiles.
        return (
            bool(level)
            or any(True for _ in tree.find_all(_SLOW))
            or any(
                it.find(nodes.Name) is None and getattr(it, "name", None) not in READERS
                for it in tree.find_all(_FOLDED)
            )
        )
    except TemplateSyntaxError:
        return False
    except RecursionError, TooLargeError:
        return True
