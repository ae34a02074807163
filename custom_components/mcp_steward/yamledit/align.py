"""Match the items of an old sequence with those of a new one, in close to linear time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from typing import Any

from .values import fingerprint, same

type Run = tuple[int, int, int]
"""Where equal items begin in the old and in the new sequence, and how many they are."""

_THOROUGH = 2500
"""The most pairs of items on which a quadratic method is used."""
_ROUNDS = 8
_NAMES = ("id", "alias", "name", "path", "title")


def equal_runs(
    old: Sequence[Hashable], new: Sequence[Hashable], rounds: int = _ROUNDS
) -> list[Run]:
    """Return runs of equal items, in order. Items that occur once on each side lead the way."""
    limit = min(len(old), len(new))
    head = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), limit)
    ends = enumerate(zip(reversed(old), reversed(new), strict=False))
    tail = min(next((i for i, (a, b) in ends if a != b), limit), limit - head)
    middle = _middle(old[head : len(old) - tail], new[head : len(new) - tail], rounds)
    runs = [
        (0, 0, head),
        *((head + i, head + j, size) for i, j, size in middle),
        (len(old) - tail, len(new) - tail, tail),
    ]
    return [run for run in runs if run[2]]


def differences(
    old: Sequence[Hashable], new: Sequence[Hashable]
) -> list[tuple[int, int, int, int]]:
    """Return what lies between the equal runs: its start and end in the old, then in the new."""
    found = []
    i = j = 0
    for next_i, next_j, size in [*equal_runs(old, new), (len(old), len(new), 0)]:
        if (i, j) != (next_i, next_j):
            found.append((i, next_i, j, next_j))
        i, j = next_i + size, next_j + size
    return found


def _middle(old: Sequence[Hashable], new: Sequence[Hashable], rounds: int) -> list[Run]:
    if not old or not new or not rounds:
        return []
    if len(old) * len(new) <= _THOROUGH:
        return list(SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks())
    in_old, in_new = Counter(old), Counter(new)
    places = {item: j for j, item in enumerate(new) if in_new[item] == in_old[item] == 1}
    pins = _rising([(i, places[item]) for i, item in enumerate(old) if item in places])
    if not pins:
        return []
    runs: list[Run] = []
    i = j = 0
    for next_i, next_j in [*pins, (len(old), len(new))]:
        between = equal_runs(old[i:next_i], new[j:next_j], rounds - 1)
        runs += [(i + a, j + b, size) for a, b, size in between]
        runs.append((next_i, next_j, 1))
        i, j = next_i + 1, next_j + 1
    return runs[:-1]


def _rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the longest subsequence of pairs whose second values increase."""
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        lengths.append(length := bisect_left(ends, j))
        ends[length : length + 1] = [j]
    kept = []
    wanted = len(ends) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            kept.append(pair)
            wanted -= 1
    return kept[::-1]


def align(old: list[Any], new: list[Any]) -> tuple[dict[int, int], dict[int, int]]:
    """Map new indexes to old ones: first the items that stay or are edited, then those moved."""
    old_prints, new_prints = list(map(fingerprint, old)), list(map(fingerprint, new))
    runs = equal_runs(old_prints, new_prints)
    stay = {j + k: i + k for i, j, size in runs for k in range(size)}
    free: dict[Hashable, list[int]] = {}
    for i in sorted(set(range(len(old))) - set(stay.values()), reverse=True):
        free.setdefault(old_prints[i], []).append(i)
    moved = {
        j: free[mark].pop() for j, mark in enumerate(new_prints) if j not in stay and free.get(mark)
    }
    taken = set(moved.values())
    i = j = 0
    for next_i, next_j, size in [*runs, (len(old), len(new), 0)]:
        olds = [k for k in range(i, next_i) if k not in taken]
        news = [k for k in range(j, next_j) if k not in moved]
        for a, b in _edited([old[k] for k in olds], [new[k] for k in news]):
            stay[news[b]] = olds[a]
        i, j = next_i + size, next_j + size
    return stay, moved


def _edited(old: list[Any], new: list[Any]) -> list[tuple[int, int]]:
    """Pair items in order, so that they are as alike as can be."""
    if len(old) * len(new) > _THOROUGH:
        runs = equal_runs(list(map(_name, old)), list(map(_name, new)))
        return [(i + k, j + k) for i, j, size in runs for k in range(size)]
    best: list[tuple[float, list[tuple[int, int]]]] = [(0, [])] * (len(new) + 1)
    for i, one in enumerate(old):
        row = best[:1]
        for j, other in enumerate(new):
            paired = (best[j][0] + _likeness(one, other), [*best[j][1], (i, j)])
            row.append(max(best[j + 1], row[j], paired, key=lambda choice: choice[0]))
        best = row
    return best[-1][1]


def _name(item: Any) -> Hashable:
    if not isinstance(item, dict):
        return None
    return next((fingerprint(item[key]) for key in _NAMES if key in item), None)


def _likeness(one: Any, other: Any) -> float:
    if isinstance(one, dict) and isinstance(other, dict):
        shared = sum(1 if same(one[key], other[key]) else 0.2 for key in one if key in other)
        named = _name(one) is not None and _name(one) == _name(other)
        return 0.01 + shared / max(len(one), len(other), 1) + named
    return 0.1 if type(one) is type(other) else 0.01
