"""Seeded generators of nearly right input. None of it names another host."""

import os

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
"""Raise it, and vary FUZZ_SEED, for a long run."""
SEED = int(os.environ.get("FUZZ_SEED", "1"))

ODD_TEXTS = (
    *("", " ", "\0", "a\0b", "\n", "*", ".", "..", "/", "~", "-", "_", "%", "%s", "\\", "'", '"'),
    *(
        "(",
        "[",
        "{",
        "[]",
        "{}",
        "[[]]",
        "- a",
        "a: b",
        "a: [",
        "*a",
        "&a [*a]",
        "? [a]: b",
        "1: 2",
    ),
    *("!secret x", "!include x", "!!binary x", "!!int x", "a: 2026-13-45", "a: .nan", "<<: 1"),
    *("{{", "{{ 1 }}", "{% x", "null", "nan", "inf", "1e999", "-1", "0", "²", "٣", "İ", "ß", "💡"),
    *("light.", ".x", "a.b.c", "a:b", ":", "9" * 30, "9" * 5000, "x" * 300, "a " * 200),
)
ODD_VALUES = (
    None,
    True,
    False,
    0,
    -1,
    1,
    2,
    0.5,
    1e308,
    -1e308,
    2**63,
    2**64 - 1,
    [],
    {},
    [[]],
    [None],
    {"": ""},
)
TIMES = (
    *(
        "now",
        "today",
        "yesterday 22:00",
        "25:61",
        "1h",
        "0s",
        "14d",
        "+1d",
        "in 2h",
        "50y",
        "9999y",
    ),
    *("1971-01-01", "8999-12-31T23:59:59-23:59", "0001-01-01", "2026-03-29T02:30", "2026-W01-1"),
)
POINTERS = (
    *("/alias", "/actions", "/actions/0", "/actions/-", "/actions/0/target", "/triggers/0", "/id"),
    *("/sequence/0", "/views/0/cards/-", "/views/[path=home]", "/actions/[=]", "//", "/~2", "/0"),
)
CURSORS = ("1", "3", "0+5", "999999999", "999999999+999999999", "1+", "+1")
ENTITIES = (
    *("light.kitchen_lamp", "light.porch_light", "binary_sensor.hallway_motion", "kitchen", "all"),
    *("automation.hallway_light_off", "script.movie_time", "scene.cooking", "sun.sun", "zone.home"),
)
SERVICES = (
    "light.turn_on",
    "light.toggle",
    "scene.apply",
    "lock.unlock",
    "climate.set_temperature",
)
OBJECTS = (
    ("automation", "hallway_light_off"),
    ("script", "movie_time"),
    ("scene", "cooking"),
    ("area", "kitchen"),
    ("entity", "light.porch_light"),
)
KEYS = (
    *(
        "alias",
        "name",
        "id",
        "entity_id",
        "area_id",
        "triggers",
        "trigger",
        "conditions",
        "actions",
    ),
    *(
        "action",
        "sequence",
        "target",
        "data",
        "entities",
        "views",
        "cards",
        "type",
        "icon",
        "labels",
    ),
    *("use_blueprint", "variables", "mode", "brightness", "choose", "repeat", "state", "content"),
)
_BY_NAME = {
    **dict.fromkeys(("start", "end", "at", "since", "when", "until"), TIMES),
    **dict.fromkeys(("path", "from"), POINTERS),
    "cursor": CURSORS,
    "service": SERVICES,
}


def mutated(rng, text):
    """Cut a text, and splice something odd in."""
    start = rng.randint(0, len(text))
    return text[:start] + rng.choice(ODD_TEXTS)[:40] + text[start + rng.randint(0, 2) :]


def anything(rng, depth=3):
    roll = rng.random()
    if depth and roll < 0.3:
        return {rng.choice(KEYS): anything(rng, depth - 1) for _ in range(rng.randint(1, 3))}
    if depth and roll < 0.45:
        return [anything(rng, depth - 1) for _ in range(rng.randint(1, 3))]
    return rng.choice(rng.choice((ODD_TEXTS, ODD_VALUES, ENTITIES, SERVICES)))


def bent(rng, value):
    """Replace, drop or misspell one part of some JSON."""
    if isinstance(value, dict) and value and rng.random() < 0.9:
        key = rng.choice(list(value))
        rest = {name: it for name, it in value.items() if name != key}
        return rest if rng.random() < 0.15 else rest | {key: bent(rng, value[key])}
    if isinstance(value, list) and value and rng.random() < 0.7:
        return [bent(rng, value[0])]
    return mutated(rng, value) if isinstance(value, str) and rng.random() < 0.6 else anything(rng)


def argument(rng, arg, name, kinds):
    """Mostly a value of the declared type, so that it gets past coercion and into the tool."""
    if rng.random() < 0.06:
        return anything(rng)
    if arg.choices:
        return rng.choice(arg.choices)
    if arg.fields is not None:
        return _fields(rng, arg.fields, kinds)
    if arg.example is not None and rng.random() < 0.3:
        return arg.example
    if arg.items:
        return [argument(rng, arg.items, name, kinds) for _ in range(rng.randint(1, 2))]
    return _plain(rng, arg, name, kinds)


def _plain(rng, arg, name, kinds):
    if arg.type == "object":
        return {rng.choice(KEYS): anything(rng) for _ in range(rng.randint(1, 3))}
    if arg.type == "boolean":
        return rng.random() < 0.5
    if arg.type != "string":
        return rng.choice((*(arg.bounds or (0, 1e18, 1e308)), 1))
    text = rng.choice(kinds if name.startswith("kind") else _BY_NAME.get(name, ENTITIES))
    return rng.choices((text, mutated(rng, text), rng.choice(ODD_TEXTS)), (7, 1, 2))[0]


def _fields(rng, fields, kinds):
    made = {
        name: argument(rng, it, name, kinds)
        for name, it in fields.items()
        if it.required or rng.random() < 0.35
    }
    if {"kind", "id"} <= fields.keys() and rng.random() < 0.5:
        made["kind"], made["id"] = rng.choice(OBJECTS)
    return made
