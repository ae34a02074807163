"""Finding the comments that an edit has lost, and moving an object's text between documents."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from .block import verbatim
from .comments import Comment, Remarks, changed_spans, may_lose_comments, missing
from .document import Document
from .nodes import Form, Node, Tree
from .text import Text, newline_of
from .values import Path
from .writer import indented


def comments_lost(before: Document, after: Document) -> list[str]:
    """Return the comments that the first document has and the second has not."""
    return [comment.text for comment, _ in _lost(before, after)]


def comments_kept(before: Document, after: Document, wanted: Callable[[str], bool]) -> Document:
    """Return the second document, with the wanted ones of the lost comments left where they stood."""
    text, newline = after.text, newline_of(before.text)
    bom = len(text) - len(body := text.removeprefix("\ufeff"))
    lost = [(max(at - bom, 0), it.text) for it, at in _lost(before, after) if wanted(it.text)]
    for at, comment in reversed(lost):
        lead = newline if at and body[at - 1] not in "\r\n" else ""
        body = body[:at] + lead + comment + newline + body[at:]
    return (lost and after.with_body(body)) or after


def _lost(before: Document, after: Document) -> Iterator[tuple[Comment, int]]:
    """Yield each lost comment, with the position of the lines that took its place."""
    if not may_lose_comments(before.text, after.text):
        return
    spans = list(changed_spans(before.text, after.text))
    old, new = (
        _within(it, [pair[side] for pair in spans]) for side, it in enumerate((before, after))
    )
    places = iter(spans)
    gone, come = next(places)
    for comment in missing(old, new):
        while comment.start not in gone:
            gone, come = next(places)
        yield comment, come.start


def _within(document: Document, spans: list[range]) -> list[Comment]:
    if not (spans := [it for it in spans if "#" in document.text[it.start : it.stop]]):
        return []
    found = {it.start: it for it in document.comments(range(spans[0].start, spans[-1].stop))}
    return [found[at] for span in spans for at in span if at in found]


def _heading(tree: Tree, path: Path) -> range:
    """Return the comment lines directly above an entry, unless they open a file with others."""
    text = tree.text
    entry, parent = next(((e, p) for at, e, p in Remarks(tree).entries if at == path), (None, None))
    if entry is None or parent is None or not text.begins_line(entry.start):
        return range(0)
    line = end = text.line_start(entry.start)
    while line and text.comment_column(above := text.line_start(line - 1)) == parent.column:
        line = above
    return range(line, end) if line or len(parent.entries) == 1 else range(0)


def without_heading(source: Document, path: Path, now: Document) -> Document:
    """Take the comments that stood above an entry out of a later version, from which it is gone."""
    tree = source.tree()
    span = _heading(tree, path)
    lines, text = tree.text.chars[span.start : span.stop], now.body()
    body = "\n" + text.chars
    if not span or body.count("\n" + lines) != 1:
        return now
    start = body.index("\n" + lines)
    end = start + len(lines)
    if not text.rest(end).strip():
        # The blank lines around it would otherwise add up.
        start = text.blanks_above(start)
    return now.with_body(text.chars[:start] + text.chars[end:]) or now


def transplanted(
    source: Document, path: Path, comments: list[str], target: Document, place: Path
) -> Document:
    """Write a mapping of the target as the source has it. Each of the comments comes along."""
    tree, plain = source.tree(), target
    target = _with_lines_of(tree, path, target, place) or target
    brought = [Comment(0, it) for it in comments_lost(target, plain)]
    wanted = missing([Comment(0, it) for it in comments], brought)
    own = sorted(Remarks(tree).comments, key=lambda it: it.path[: len(path)] == path)
    origins = {it.text: it for it in own}
    additions = [
        replace(it, path=(*place, *it.path[len(path) :]))
        if (it := origins[comment.text]).path[: len(path)] == path
        else Comment(0, it.text, place)
        for comment in wanted
    ]
    return (
        additions and target.with_body(Remarks(target.tree()).with_comments(additions))
    ) or target


def _with_lines_of(source: Tree, path: Path, target: Document, place: Path) -> Document | None:
    tree = target.tree()
    old, new = _block_at(source, path), _block_at(tree, place)
    if old is None or new is None:
        return None
    ended = Text(source.text.chars + source.text.newline, source.text.newline)
    first, *rest = verbatim(ended, old, 0, len(old.entries))
    text, lines = tree.text, [first, *indented(rest, new.column)]
    start, end = new.entries[0].start, text.line_end(new.end)
    return target.with_body(text.chars[:start] + text.newline.join(lines) + text.chars[end:])


def _block_at(tree: Tree, path: Path) -> Node | None:
    nodes = {(): tree.root} | {at: entry.node for at, entry, _ in Remarks(tree).entries}
    node = nodes.get(path)
    return node if node and node.form is Form.BLOCK else None
