"""The family's dashboard."""

from .devices import Spec

URL_PATH = "family-home"
_SHOWN = {"light", "switch", "climate", "cover", "fan", "lock", "media_player"}


def generate(areas: list[Spec], devices: list[Spec], *, faults: bool) -> Spec:
    """Return an overview, and a view of tiles for each of the areas."""
    security = ["lock.front_door", "cover.garage_door", "alarm_control_panel.home"]
    overview = [
        {"type": "thermostat", "entity": "climate.living_room_thermostat"},
        {"type": "entities", "title": "Security", "entities": security},
        {"type": "entities", "title": "People", "entities": ["person.alex", "person.sam"]},
        {
            "type": "history-graph",
            "hours_to_show": 168,
            "entities": ["sensor.living_room_temperature", "sensor.outdoor_temperature"],
        },
    ]
    if faults:
        overview.append({"type": "tile", "entity": "switch.christmas_tree"})
    views = [{"title": "Overview", "path": "overview", "cards": overview}]
    for area in areas:
        path = area["name"].lower().replace(" ", "_")
        cards = [
            {"type": "tile", "entity": entity["entity_id"]}
            for device in devices
            if device["area"] == path
            for entity in device["entities"]
            if entity["domain"] in _SHOWN
        ]
        views.append({"title": area["name"], "path": path, "cards": cards})
    return {"title": "Family Home", "views": views}
