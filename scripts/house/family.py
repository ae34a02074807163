"""The family home that every size of house contains."""

from .devices import COLOUR, WHITE, Spec, detector, device, light, main, part, reading, thermometer

LATITUDE, LONGITUDE = 52.0907, 5.1214
TIME_ZONE = "Europe/Amsterdam"

FLOORS = [
    {"name": "Basement", "level": -1, "icon": "mdi:home-floor-b", "aliases": ["Cellar"]},
    {"name": "Ground Floor", "level": 0, "icon": "mdi:home-floor-0", "aliases": ["Downstairs"]},
    {"name": "First Floor", "level": 1, "icon": "mdi:home-floor-1", "aliases": ["Upstairs"]},
]
LABELS = [
    {"name": "Security", "color": "red", "icon": "mdi:shield-home"},
    {"name": "Night Lights", "color": "indigo", "icon": "mdi:weather-night"},
    {"name": "Energy", "color": "green", "icon": "mdi:flash"},
]
AREAS = [
    {"name": name, "floor_id": floor, "icon": f"mdi:{icon}", "aliases": aliases}
    for name, floor, icon, *aliases in (
        ("Kitchen", "ground_floor", "stove"),
        ("Living Room", "ground_floor", "sofa", "Lounge"),
        ("Hallway", "ground_floor", "door"),
        ("Garage", "ground_floor", "garage"),
        ("Bedroom", "first_floor", "bed"),
        ("Bathroom", "first_floor", "shower"),
        ("Office", "first_floor", "desk", "Study"),
        ("Laundry Room", "basement", "washing-machine"),
        ("Workshop", "basement", "tools"),
        ("Garden", None, "tree"),
    )
]


def _ground_floor() -> list[Spec]:
    return [
        light("Kitchen Lamp", "kitchen", COLOUR, is_on=True),
        light("Kitchen Ceiling", "kitchen", WHITE, is_on=True),
        light("Pantry Ceiling", "kitchen"),
        detector("Pantry Door", "kitchen", "door", 77),
        thermometer("Kitchen", "kitchen", 21.8, 48),
        device(
            "Coffee Maker",
            "kitchen",
            main("switch", device_class="outlet", labels=["energy"]),
            reading("power", 0),
            reading("energy", 41.7),
        ),
        light("Living Room Ceiling", "living_room", WHITE, is_on=True),
        light("Living Room Floor Lamp", "living_room", COLOUR, is_on=True, aliases=["Cosy Light"]),
        thermometer("Living Room", "living_room", 20.5, 45),
        device("Living Room Thermostat", "living_room", main("climate")),
        device("Living Room TV", "living_room", main("media_player", device_class="tv")),
        _blind("Living Room Blind", "living_room", 100),
        light("Hallway Ceiling", "hallway", is_on=True, labels=["night_lights"]),
        detector("Hallway Motion", "hallway", "motion", 88),
        device(
            "Front Door",
            "hallway",
            main("lock", labels=["security"]),
            part("binary_sensor", "Contact", device_class="door"),
            reading("battery", 64),
        ),
        device("Home", "hallway", main("alarm_control_panel", labels=["security"])),
        device("Hallway Siren", "hallway", main("siren", labels=["security"])),
        light("Garage Light", "garage"),
        device("Garage Door", "garage", main("cover", device_class="garage", labels=["security"])),
        _blind("Garage Blind", "garage", 0),
    ]


def _first_floor() -> list[Spec]:
    return [
        light("Bedroom Ceiling", "bedroom", WHITE),
        light("Bedroom Bedside Lamp", "bedroom", COLOUR, labels=["night_lights"]),
        thermometer("Bedroom", "bedroom", 18.4, 52),
        device("Bedroom Fan", "bedroom", main("fan")),
        device(
            "Bedroom Thermostat",
            "bedroom",
            main("climate", native_current_temperature=18.4, native_target_temperature=18),
            part("number", "Display brightness", native_value=40, entity_category="config"),
            part("button", "Identify", device_class="identify", entity_category="config"),
            part("update", "Firmware", device_class="firmware"),
        ),
        _blind("Bedroom Blind", "bedroom", 60),
        detector("Bedroom Window", "bedroom", "window", 93),
        light("Bathroom Mirror", "bathroom", WHITE),
        thermometer("Bathroom", "bathroom", 22.1, 61),
        device("Bathroom Fan", "bathroom", main("fan")),
        light("Office Desk Lamp", "office", WHITE, is_on=True),
        detector("Office Motion", "office", "motion", 71),
        device("Office Speaker", "office", main("media_player", device_class="speaker")),
    ]


def _elsewhere() -> list[Spec]:
    return [
        light("Laundry Room Light", "laundry_room"),
        detector("Laundry Room Leak", "laundry_room", "moisture", 82),
        device(
            "Washing Machine",
            "laundry_room",
            main("switch", device_class="outlet", is_on=True, labels=["energy"]),
            reading("power", 412),
            part("select", "Power-on behaviour", entity_category="config"),
        ),
        device("Water Main", "laundry_room", main("valve", device_class="water")),
        light("Workshop Light", "workshop"),
        light("Porch Light", "garden", labels=["night_lights"]),
        thermometer("Outdoor", "garden", 7.5, 81),
        device("Driveway", "garden", main("camera")),
        device("Alex Phone", None, main("device_tracker", latitude=LATITUDE, longitude=LONGITUDE)),
        device("Sam Phone", None, main("device_tracker", latitude=52.3731, longitude=4.8926)),
    ]


def _faulty() -> list[Spec]:
    return [
        thermometer("Shed", "garden", 6.0, 85, available=False),
        detector("Workshop Smoke", "workshop", "smoke", 4),
        device("Freezer", "workshop", reading("temperature", -18.5, silent_days=6)),
    ]


def _blind(name: str, area: str, position: int) -> Spec:
    return device(name, area, main("cover", device_class="blind", current_cover_position=position))


def family_devices(*, faults: bool) -> list[Spec]:
    """Return the home's devices, with or without those that are out of order."""
    return [*_ground_floor(), *_first_floor(), *_elsewhere(), *(_faulty() if faults else ())]
