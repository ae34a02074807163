"""Comparing MQTT topics. In a topic, `*` stands for what a template fills in."""

from functools import lru_cache
from itertools import islice
import re

from .effects import ANY

_MOST_LEVELS = 32


@lru_cache(maxsize=32)
def _parts(pattern: str) -> tuple[str, list[str], str]:
    # One long pattern is compared with every topic of the home.
    first, *middle, last = pattern.split(ANY)
    return first, middle, last


def _fits(text: str, pattern: str) -> bool:
    first, middle, last = _parts(pattern)
    if not text.startswith(first):
        return False
    position = len(first)
    for part in middle:
        if (position := text.find(part, position)) < 0:
            return False
        position += len(part)
    return text.endswith(last, position)


def can_be(topic: str, other: str) -> bool:
    """Tell whether two topics can be the same one."""
    if ANY not in other:
        return _fits(other, topic) if ANY in topic else topic == other
    if ANY not in topic:
        return _fits(topic, other)
    one, two = _parts(topic), _parts(other)
    return (one[0].startswith(two[0]) or two[0].startswith(one[0])) and (
        one[-1].endswith(two[-1]) or two[-1].endswith(one[-1])
    )


def with_parents(topic: str) -> list[str]:
    """Return a topic and those above it, since many devices take a command such as `set/state`."""
    above = (topic[: it.start()] for it in islice(re.finditer("/", topic), _MOST_LEVELS))
    return [topic, *(it for it in above if it and not it.endswith(ANY))]


def is_filter(subscription: str) -> bool:
    """Tell whether a subscription is for more than one topic."""
    return any(it in subscription for it in ("+", "#", ANY))


def is_heard(subscription: str, topic: str) -> bool:
    """Tell whether a subscription, which may have the wildcards `+` and `#`, can get a message."""
    if subscription.endswith("/#") and is_heard(subscription[:-2], topic):
        return True
    if "+" in subscription and not any(it in subscription + topic for it in ("#", ANY)):
        wanted, levels = subscription.split("/"), topic.split("/")
        return len(wanted) == len(levels) and all(
            it in ("+", level) for it, level in zip(wanted, levels, strict=True)
        )
    return can_be(re.sub("[+#]", ANY, subscription), topic)
