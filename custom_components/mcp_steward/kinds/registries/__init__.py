"""What is in Home Assistant's registries, and the people and places of a home."""

from ..base import Kind

KINDS: tuple[type[Kind], ...] = ()
