"""What is in Home Assistant's registries, and the people and places of a home."""

from ..base import Kind
from .device import Device
from .entity import Entity
from .group import Group
from .places import Area, Category, Floor, Label
from .presence import Person, Zone
from .tag import Tag

KINDS: tuple[type[Kind], ...] = (
    Entity,
    Device,
    Area,
    Floor,
    Label,
    Category,
    Zone,
    Person,
    Tag,
    Group,
)
