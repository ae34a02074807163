"""The audit's checks, the most pressing first. One that cannot be imported is left out."""

from ....compat.parts import load_part
from ..context import Check

_ORDER = (
    "not_loaded",
    "deprecated",
    "unknown_reference",
    "failing",
    "never_fires",
    "loop",
    "conflicting_automations",
    "disabled_in_use",
    "unavailable",
    "low_battery",
    "stale",
    "orphaned",
    "protected",
    "native_form",
    "idle",
    "duplicate",
    "unused",
    "no_area",
    "disabled",
    "empty_device",
)
CHECKS: dict[str, Check] = {
    check.name: check for it in _ORDER if (check := load_part(it, __package__, f"{it}.CHECK"))
}
