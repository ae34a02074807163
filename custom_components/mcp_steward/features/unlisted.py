"""Leaving out of searches and lists the entities that the owner counts as clutter."""

from collections.abc import Set as AbstractSet
from typing import Any

from ..model.arguments import Arg
from .base import Call

UNLISTED_ARGUMENTS = {"unlisted": Arg("boolean", "With what the owner leaves out", listed=False)}


def unlisted(call: Call) -> AbstractSet[str]:
    """Return the entities that this call leaves out."""
    return frozenset() if call.arguments.get("unlisted") else call.context.policy.unlisted()


def left_out(count: int) -> dict[str, Any]:
    """Say how many entities were left out, and how to get them."""
    advice = f"{count} more that the owner leaves out of lists. unlisted: true shows them."
    return {"left_out": advice} if count else {}
