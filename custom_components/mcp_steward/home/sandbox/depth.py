"""Telling which templates are deep enough to be compiled in the child before Home Assistant does."""

from jinja2 import Environment, TemplateSyntaxError, nodes

# Python compiles at most 20 nested loops, and Jinja's time grows with the cube of a chain's length.
_SHALLOW = 20
_PARSER = Environment(extensions=["jinja2.ext.loopcontrols", "jinja2.ext.do"])  # noqa: S701


def is_deep(template: str) -> bool:
    """Tell whether a template's syntax tree has more levels than are surely harmless."""
    try:
        level: list[nodes.Node] = [_PARSER.parse(template)]
    except TemplateSyntaxError:
        return False
    except RecursionError:
        return True
    for _ in range(_SHALLOW):
        level = [child for node in level for child in node.iter_child_nodes()]
    return bool(level)
