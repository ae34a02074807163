"""Putting the secrets back into a config or a text that a caller sends with masks in it."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
import re
from typing import Any

from ...config_files.access import is_yaml
from ...const import MASK
from ...model.errors import Code, StewardError, raise_all
from ...model.trees import Path, at, leaves, rebuilt
from ...model.validation import pointer
from ...model.values import strings
from ...yamledit import Document, Tagged, YamlEditError
from ..scope import CallerScope
from ..shown import masks, redacted, setting
from .files import mask_file

_TAG = re.compile(r"(!(?:secret|env_var|input|include\w*)) +(\S.*)")
_STAND_IN = re.compile(r"kept0secret\d+x")
_RULE = f"{MASK} keeps a secret only in its own line, unchanged and in its place"


def restored(before: Any, shown: Any, sent: Any) -> Any:
    """Turn a caller's config into the real one: masks become their values, and tags become tags."""
    known: dict[Hashable, dict[Path, Any]] = {}
    for path, text in masks(shown):
        known.setdefault((setting(shown, path), text), {})[path] = at(before, path)
    strays: list[Path] = []

    def restore(path: Path, leaf: Any) -> Any:
        if not isinstance(leaf, str):
            return leaf
        if MASK in leaf:
            places = known.get((setting(sent, path), leaf), {})
            if path in places or len(set(map(repr, places.values()))) == 1:
                return places.get(path, next(iter(places.values())))
            strays.append(path)
        elif leaf[:1] == "!" and (tag := _TAG.fullmatch(leaf)) and at(before, path) != leaf:
            return Tagged(tag[1], tag[2])
        return leaf

    result = rebuilt(sent, restore)
    strays += [(key,) for key in _keys(sent) if MASK in str(key)]
    message = f"{MASK} keeps a secret only where it was shown, unchanged."
    raise_all([StewardError(Code.INVALID, message, path=pointer(path)) for path in strays])
    return result


def overwrites_secret(shown: Any, sent: Any) -> bool:
    """Tell whether a value was sent in place of a mask.

    That needs approval, or a reply of "unchanged" would confirm a guess.
    """
    masked = {setting(shown, path) for path, _ in masks(shown)}
    plain = {(setting(shown, path), leaf) for path, leaf in leaves(shown)} if masked else set()
    return bool(masked) and any(
        (where := setting(sent, path)) in masked
        and (where, leaf) not in plain
        and not _TAG.fullmatch(str(leaf))
        for path, leaf in leaves(sent)
    )


def _keys(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        yield from value
    if isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _keys(item)


def restored_text(scope: CallerScope, file: str, before: str, sent: str) -> tuple[str, bool]:
    """Return the real text, and whether something else now stands where a secret stood."""
    real, new = before.splitlines(keepends=True), sent.splitlines(keepends=True)
    named = mask_file(scope.registries.hass, file, before).splitlines()
    shown = [scope.redactor.text(line) for line in named]
    bare = sent.splitlines()
    secret = {index for index, line in enumerate(before.splitlines()) if line != shown[index]}
    origins, replaced = _origins(shown, bare, real, secret)
    probe = list(bare)
    for number, line in enumerate(bare):
        if (index := origins.get(number)) is not None:
            new[number] = real[index].splitlines()[0] + new[number][len(line) :]
            probe[number] = _marked(line, index)
        elif MASK in line and line not in (it for n, it in enumerate(shown) if n not in secret):
            raise StewardError(Code.INVALID, f"{_RULE}.", line=number + 1)
    if origins:
        old = [_marked(line, index) for index, line in enumerate(shown)]
        _require_in_place(scope, file, "\n".join([*old, ""]), "\n".join([*probe, ""]))
    return "".join(new), replaced


def _marked(line: str, index: int) -> str:
    return line.replace(MASK, f"kept0secret{index}x")


def _origins(
    shown: list[str], sent: list[str], real: list[str], secret: set[int]
) -> tuple[dict[int, int], bool]:
    """Match sent lines to the secret lines that they stand for, where there is no doubt."""
    if not secret:
        return {}, False
    values: dict[str, set[str]] = {}
    for index in secret:
        values.setdefault(shown[index], set()).add(real[index].strip())
    counts = Counter(shown)
    origins: dict[int, int] = {}
    overwritten: set[int] = set()
    for what, start, end, to, _ in SequenceMatcher(None, shown, sent, autojunk=False).get_opcodes():
        own = secret.intersection(range(start, end))
        if what == "equal":
            anchored = len(shown) == len(sent) and start == to
            anchored |= any(counts[line] == 1 for line in shown[start:end])
            origins |= {to + it - start: it for it in own if anchored}
        elif what == "replace":
            overwritten |= own
    sure = {shown[it]: it for it in secret if len(values[shown[it]]) == 1}
    origins = {number: sure[line] for number, line in enumerate(sent) if line in sure} | origins
    lost = secret - set(origins.values())
    # A guess sent in another place, with the masked line removed, is a guess all the same.
    heads = tuple(head for it in lost if (head := shown[it].partition(MASK)[0].strip()))
    moved = any(it.strip().startswith(heads) and MASK not in it for it in set(sent) - set(shown))
    return origins, moved or not lost.isdisjoint(overwritten)


def _require_in_place(scope: CallerScope, file: str, old: str, new: str) -> None:
    """Refuse an edit that would move a secret to another setting, as an alias can without changing its line.

    Stand-ins take the place of the values, so the answer does not depend on any secret.
    """
    before, after = (_showing(mask_file(scope.registries.hass, file, it)) for it in (old, new))
    bared = after - before
    if is_yaml(file) and (data := _data(new)) is not None:
        if (was := _data(old)) is not None:
            bared |= _places(data) - _places(was)
        else:
            bared |= _showing(redacted(scope, data)) - before
    if bared:
        raise StewardError(Code.INVALID, f"{_RULE}: this would move one to another setting.")


def _data(text: str) -> Any:
    with suppress(YamlEditError):
        return Document.parse(text).data or {}
    return None


def _showing(value: Any) -> set[Hashable]:
    return {found for text in strings(value) for found in _STAND_IN.findall(text)}


def _places(data: Any) -> set[Hashable]:
    return {
        (setting(data, path), found)
        for path, leaf in leaves(data)
        for found in _STAND_IN.findall(f"{path} {leaf}")
    }
