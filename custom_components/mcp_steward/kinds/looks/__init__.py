"""Dashboards, their resources, and themes."""

from ..base import Kind
from .dashboard import Dashboard, DefaultDashboard
from .resource import DashboardResource
from .theme import DefaultTheme, Theme

KINDS: tuple[type[Kind], ...] = (
    Dashboard,
    DefaultDashboard,
    DashboardResource,
    Theme,
    DefaultTheme,
)
