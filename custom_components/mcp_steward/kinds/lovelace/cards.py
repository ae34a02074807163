"""The cards that come with Home Assistant's frontend."""

from dataclasses import dataclass, field
from typing import Any

from ...model.near import unknown
from ...model.values import drop_empty


@dataclass(frozen=True, slots=True)
class Card:
    """What a card is for, an example of the fields that it needs, and its other fields."""

    purpose: str
    needs: dict[str, Any] = field(default_factory=dict)
    takes: str = ""


_TAPS = "tap_action, hold_action, double_tap_action"
_TILES = [{"type": "tile", "entity": "light.kitchen"}]
_SENSOR = {"entity": "sensor.temperature"}
_SENSORS = {"entities": ["sensor.temperature"]}
_LIGHTS = {"entities": ["light.kitchen"]}
_ENERGY = {
    "energy-carbon-consumed-gauge": "The low-carbon share of what was used",
    "energy-compare": "Names the two periods that are compared",
    "energy-date-selection": "Picks the period for the other energy cards",
    "energy-devices-detail-graph": "Each device's use over time",
    "energy-devices-graph": "Each device's total use",
    "energy-distribution": "Flows between grid, solar, battery and home",
    "energy-gas-graph": "Gas use over time",
    "energy-grid-balance": "Import set against export",
    "energy-grid-neutrality-gauge": "Net import or export, on a dial",
    "energy-sankey": "Energy from its sources to each device",
    "energy-self-sufficiency-gauge": "The share of use that did not come from the grid",
    "energy-solar-consumed-gauge": "The share of solar energy used at home",
    "energy-solar-graph": "Solar yield over time",
    "energy-sources-table": "Totals and costs by source",
    "energy-usage-graph": "Electricity use over time",
    "energy-water-graph": "Water use over time",
    "gas-flow-sankey": "Where gas flows now",
    "gas-sankey": "Where the period's gas went",
    "power-sankey": "Where power flows now",
    "power-sources-graph": "Power by source over time",
    "water-flow-sankey": "Where water flows now",
    "water-sankey": "Where the period's water went",
}
CARDS = {
    "tile": Card(
        "One entity with optional controls; the usual choice",
        {"entity": "light.kitchen"},
        "name, icon, color, vertical, hide_state, state_content, show_entity_picture, features "
        "(such as [{type: light-brightness}], cover-open-close, target-temperature, fan-speed), "
        f"features_position (bottom or inline), icon_tap_action, {_TAPS}",
    ),
    "heading": Card(
        "A title inside a section",
        takes="heading, heading_style (title or subtitle), icon, badges, tap_action",
    ),
    "entities": Card(
        "Rows of entities",
        _LIGHTS,
        "title, icon, show_header_toggle, state_color, header, footer. A row is an id, "
        "{entity, name, icon, secondary_info}, or {type: divider}",
    ),
    "entity": Card("One state, large", _SENSOR, "name, icon, attribute, unit, state_color"),
    "button": Card(
        "A button for an entity or an action",
        takes=f"entity, name, icon, show_name, show_icon, show_state, icon_height, {_TAPS}",
    ),
    "glance": Card(
        "Several entities side by side",
        _LIGHTS,
        "title, columns, show_name, show_icon, show_state, state_color",
    ),
    "markdown": Card(
        "Text, which may hold templates", {"content": "Welcome home"}, "title, text_only, entity_id"
    ),
    "area": Card(
        "An area's sensors and controls",
        {"area": "kitchen"},
        "display_type (compact, icon, picture or camera), navigation_path, sensor_classes, "
        "alert_classes, features",
    ),
    "grid": Card("Cards in columns", {"cards": _TILES}, "columns, square, title"),
    "vertical-stack": Card("Cards above each other", {"cards": _TILES}, "title"),
    "horizontal-stack": Card("Cards beside each other", {"cards": _TILES}, "title"),
    "conditional": Card(
        "Shows a card while conditions hold",
        {
            "conditions": [{"condition": "state", "entity": "light.kitchen", "state": "on"}],
            "card": _TILES[0],
        },
    ),
    "entity-filter": Card(
        "Shows those entities that meet conditions",
        _LIGHTS,
        "conditions or state_filter (one is needed), card (without its entities), show_empty",
    ),
    "gauge": Card(
        "A number on a dial",
        _SENSOR,
        "name, unit, min, max, needle, severity {green, yellow, red}, segments [{from, color}]",
    ),
    "sensor": Card(
        "A number with a small graph",
        _SENSOR,
        "name, icon, graph (line or none), hours_to_show, detail (1 or 2), unit, limits {min, max}",
    ),
    "history-graph": Card(
        "Recent states over time",
        _SENSORS,
        "title, hours_to_show, show_names, logarithmic_scale, min_y_axis, max_y_axis",
    ),
    "statistics-graph": Card(
        "Long-term statistics over time",
        _SENSORS,
        "title, days_to_show, chart_type (line or bar), period (5minute, hour, day, week or "
        "month), stat_types (mean, min, max, sum, state, change)",
    ),
    "statistic": Card(
        "One figure from long-term statistics",
        _SENSOR | {"stat_type": "mean", "period": {"calendar": {"period": "month"}}},
        "name, icon, unit",
    ),
    "distribution": Card("Several numbers as shares of one bar", _SENSORS, "title"),
    "logbook": Card("Recent activity", takes="target {entity_id, area_id}, title, hours_to_show"),
    "light": Card("A light with a dimmer", {"entity": "light.kitchen"}, "name, icon"),
    "thermostat": Card(
        "A thermostat's dial",
        {"entity": "climate.hall"},
        "name, show_current_as_primary, features (such as [{type: climate-hvac-modes}])",
    ),
    "humidifier": Card("A humidifier's dial", {"entity": "humidifier.bedroom"}, "name, features"),
    "alarm-panel": Card(
        "An alarm's keypad",
        {"entity": "alarm_control_panel.home"},
        "name, states (such as [arm_home, arm_away])",
    ),
    "media-control": Card("A player with its artwork", {"entity": "media_player.lounge"}),
    "weather-forecast": Card(
        "The weather and its forecast",
        {"entity": "weather.home"},
        "name, forecast_type (daily, hourly or twice_daily), show_current, show_forecast",
    ),
    "calendar": Card(
        "Events",
        {"entities": ["calendar.family"]},
        "title, initial_view (dayGridMonth, dayGridDay or listWeek)",
    ),
    "todo-list": Card(
        "A to-do list", takes="entity, title, hide_completed, hide_create, display_order"
    ),
    "map": Card(
        "People and trackers on a map",
        takes="entities, show_all or geo_location_sources (one is needed), title, hours_to_show, "
        "default_zoom, auto_fit, aspect_ratio",
    ),
    "picture": Card("An image", takes=f"image or image_entity, alt_text, {_TAPS}"),
    "picture-entity": Card(
        "An entity on an image, or a camera",
        {"entity": "camera.porch"},
        f"image, camera_image, camera_view (auto or live), state_image, show_name, {_TAPS}",
    ),
    "picture-glance": Card(
        "Entities along the edge of an image", _LIGHTS, "image or camera_image, title, camera_view"
    ),
    "picture-elements": Card(
        "Things placed on an image, such as a floor plan",
        {
            "elements": [
                {"type": "state-icon", "entity": "light.kitchen", "style": {"top": "40%"}},
            ]
        },
        "image or camera_image, title. An element is a state-icon, state-label, state-badge, "
        "icon, image, action-button or conditional",
    ),
    "iframe": Card("A web page", {"url": "https://example.com"}, "title, aspect_ratio"),
    "plant-status": Card("A plant's readings", {"entity": "plant.fern"}, "name"),
    "clock": Card("The time", takes="title, clock_style, clock_size, show_seconds, time_zone"),
    "date": Card("The date"),
    "shortcut": Card("A tile that leads somewhere or runs an action", takes="tap_action"),
    "toggle-group": Card("One switch for several entities", takes="entities, title"),
    "timer-list": Card("A list of timers"),
    "alert": Card("Draws attention to an entity", takes="entity"),
    "repairs": Card("How many repairs wait"),
    "updates": Card("How many updates wait"),
    "discovered-devices": Card("How many devices were discovered"),
} | {
    name: Card(f"{purpose}; from the energy settings", takes="collection_key (starts with energy_)")
    for name, purpose in _ENERGY.items()
}
UNLISTED = frozenset(
    {"empty-state", "error", "home-summary", "recovery-mode", "section", "starting"}
    | {"entity-button", "shopping-list"}
)
"""The frontend's own cards, and old names. They work, but are not suggested."""


def describe_cards() -> dict[str, Any]:
    """Answer the topic `cards`."""
    return {
        "cards": {name: it.purpose for name, it in CARDS.items() if name not in _ENERGY},
        "energy_cards": list(_ENERGY),
        "next": "Describe one, as 'card:tile'. A 'custom:' card needs its dashboard_resource.",
    }


def describe_card(name: str) -> dict[str, Any]:
    """Answer a topic such as `card:tile`."""
    if (card := CARDS.get(name.replace("_", "-"))) is None:
        raise unknown("built-in card", name, CARDS)
    return drop_empty(
        description=card.purpose,
        required=list(card.needs),
        optional=card.takes,
        example={"type": name.replace("_", "-"), **card.needs},
        every_card_takes="visibility (conditions), grid_options {columns, rows}",
        an_action_is="{action: more-info, toggle, navigate (navigation_path), url (url_path), "
        "perform-action (perform_action, target, data) or none; confirmation}"
        if "_action" in card.takes
        else None,
    )
