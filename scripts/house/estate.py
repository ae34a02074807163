"""Grow the family home into an estate of any size, room by room."""

from collections.abc import Iterator
from itertools import product
from random import Random

from homeassistant.util import slugify

from .devices import COLOUR, DIMMER, WHITE, Spec, device, main, part, reading

MAX_ENTITIES = 57_000
_DEVICES_PER_ROOM = 18


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


_BUILDINGS = _names("""
    Annex, Coach House, East Wing, West Wing, Lodge, Cottage, Boathouse, Barn, Tower, Orangery,
    Stables, Mill, Chalet, Pavilion, Granary, Dairy, Forge, Bungalow, Cabin, Villa, Alder, Birch,
    Cedar, Hazel, Juniper, Linden, Maple, Rowan, Sycamore, Willow, Harbour, Meadow, Orchard, Ridge,
    Brook, Heath, Summit, Château, Fjällstuga, Almhütte, Gatehouse, Dovecote, Lookout""")
_ROOMS = _names("""
    Kitchen, Dining Room, Sitting Room, Library, Guest Room, Nursery, Playroom, Gym, Sauna, Cinema,
    Studio, Music Room, Landing, Stairwell, Cloakroom, Shower Room, Dressing Room, Store, Loft,
    Wine Cellar, Boiler Room, Conservatory, Terrace, Balcony, Porch, Lobby, Gallery, Den, Scullery,
    Café""")
_THINGS = {
    "light": _names("""
        Ceiling Light, Pendant, Spotlights, Wall Sconce, Reading Lamp, Table Lamp, LED Strip,
        Chandelier, Downlights, Uplighter"""),
    "plug": _names("Heater, Dehumidifier, Charger, Air Purifier, Socket, Aquarium Pump, Radio"),
    "motion": ["Motion", "Presence"],
    "window": ["Window", "Skylight"],
    "air": ["Air", "Corner Sensor"],
    "blind": ["Blind", "Curtain", "Shutter"],
    "climate": ["Radiator", "Floor Heating"],
    "fan": ["Ceiling Fan", "Extractor"],
    "media_player": ["Speaker", "Soundbar"],
}


def _entities(sort: str, rng: Random) -> list[Spec]:
    signal = reading("signal_strength", rng.randint(-85, -40))
    battery = reading("battery", rng.randint(35, 100))
    is_on = rng.random() < 0.15
    match sort:
        case "light":
            modes = rng.choice((DIMMER, WHITE, COLOUR))
            return [main("light", supported_color_modes=modes, is_on=is_on), signal]
        case "plug":
            return [
                main("switch", device_class="outlet", is_on=is_on),
                reading("power", rng.randint(5, 900) if is_on else 0),
                reading("energy", round(rng.uniform(1, 400), 1)),
                part("select", "Power-on behaviour", entity_category="config"),
            ]
        case "motion" | "window":
            return [main("binary_sensor", device_class=sort), battery, signal]
        case "air":
            return [
                reading("temperature", round(rng.uniform(16, 24), 1)),
                reading("humidity", rng.randint(35, 65)),
                reading("carbon_dioxide", rng.randint(420, 1100)),
                reading("illuminance", rng.randint(0, 600)),
                battery,
            ]
        case "blind":
            position = rng.choice((0, 40, 100))
            return [main("cover", device_class="blind", current_cover_position=position), battery]
        case _:
            return [main(sort), signal]


def _rooms(rng: Random) -> Iterator[Spec]:
    for building, room in product(_BUILDINGS, _ROOMS):
        floor = rng.choice(("basement", "ground_floor", "first_floor", "first_floor"))
        yield {"name": f"{building} {room}", "floor_id": floor, "aliases": []}


def grow(entities: int, rng: Random) -> tuple[list[Spec], list[Spec]]:
    """Return more areas, and devices in them that have exactly this many entities."""
    things = [(sort, name) for sort, names in _THINGS.items() for name in names]
    areas: list[Spec] = []
    devices: list[Spec] = []
    rooms = _rooms(rng)
    while entities > 0:
        areas.append(area := next(rooms))
        for sort, thing in rng.sample(things, _DEVICES_PER_ROOM):
            if specs := _entities(sort, rng)[:entities]:
                devices.append(device(f"{area['name']} {thing}", slugify(area["name"]), *specs))
                entities -= len(specs)
    return areas, devices
