"""What is added to Home Assistant from outside: apps, packages and radios."""

from ..base import Kind
from .apps.app import App
from .package import Package
from .radios.radio import Radio

KINDS: tuple[type[Kind], ...] = (App, Package, Radio)
