"""Comparing MQTT topics. In a topic, `*` stands for what a template fills in."""

from fnmatch import fnmatchcase
import re

from .effects import ANY


def _fits(text: str, pattern: str) -> bool:
    # Brackets and question marks are ordinary characters in a topic.
    return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))


def can_be(topic: str, other: str) -> bool:
    """Tell whether two topics can be the same one."""
    if ANY not in other:
        return _fits(other, topic) if ANY in topic else topic == other
    if ANY not in topic:
        return _fits(topic, other)
    one, two = topic.split(ANY), other.split(ANY)
    return (one[0].startswith(two[0]) or two[0].startswith(one[0])) and (
        one[-1].endswith(two[-1]) or two[-1].endswith(one[-1])
    )


def with_parents(topic: str) -> list[str]:
    """Return a topic and those above it, since many devices take a command such as `set/state`."""
    above = (topic[: it.start()] for it in re.finditer("/", topic))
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
