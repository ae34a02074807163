"""Where template entities, groups, meters and other derived entities are defined in YAML."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from homeassistant.const import Platform
from homeassistant.util import slugify

from ..model.errors import StewardError
from ..model.trees import at
from ..model.values import as_list
from ..yamledit import Document, Path, Tagged
from .draft import Draft
from .includes import Includes, Spot, sections
from .overlay import Overlay

TEMPLATE, TREND, METER, HYGROSTAT = "template", "trend", "utility_meter", "generic_hygrostat"
BLUEPRINT = "use_blueprint"
KEYED = (METER, "compensation")
"""The integrations whose top-level key holds a mapping of slugs to sensors."""
PLATFORMS: Mapping[str, Sequence[str]] = {
    "bayesian": ("binary_sensor",),
    "derivative": ("sensor",),
    "filter": ("sensor",),
    HYGROSTAT: ("humidifier",),
    "generic_thermostat": ("climate",),
    "group": (
        *("binary_sensor", "button", "calendar", "cover", "event", "fan", "light", "lock"),
        *("media_player", "sensor", "switch", "valve"),
    ),
    "history_stats": ("sensor",),
    "integration": ("sensor",),
    "min_max": ("sensor",),
    "mold_indicator": ("sensor",),
    "random": ("binary_sensor", "sensor"),
    "statistics": ("sensor",),
    "threshold": ("binary_sensor",),
    "tod": ("binary_sensor",),
    TREND: ("binary_sensor",),
}
"""The integrations that are written as `platform:`, with the domains under which they can stand."""
INTEGRATIONS = (TEMPLATE, *KEYED, *PLATFORMS)
BLOCK_KEYS = (
    *("trigger", "triggers", "condition", "conditions", "action", "actions"),
    *("variables", "trigger_variables", "unique_id"),
)
"""What the entities in one block of `template:` share."""
_DOMAINS = frozenset(it.value for it in Platform)
TOP_KEYS = frozenset({TEMPLATE, HYGROSTAT, *KEYED}).union(*PLATFORMS.values())


@dataclass(frozen=True, kw_only=True, slots=True)
class Declared:
    """What the YAML says about one entity, from which Home Assistant derives its entity id."""

    domain: str
    name: str | None = None
    """For a template entity, it may be a template."""
    unique_id: str | None = None
    """As the entity registry has it."""
    object_id: str | None = None
    """Set where the entity id does not come from the name."""
    state: str | None = None
    """A template entity's state template, which tells it from others of the same name."""


@dataclass(frozen=True, slots=True)
class Written:
    """A value, and the list item or key that brings it in, which is elsewhere if it is included."""

    spot: Spot
    holder: Spot | None
    document: Document = field(repr=False, compare=False)

    @property
    def place(self) -> tuple[str, Path]:
        """Its file, and its path in that file."""
        return self.spot.file, self.spot.path


@dataclass(frozen=True, kw_only=True)
class Definition:
    """One helper in YAML."""

    integration: str
    top_key: str
    """The top-level key that it stands under, without a label."""
    block: Written
    """The item under that key. A template's or a trend's may hold other helpers too."""
    own: Written
    inner: Path = ()
    """The path from the block to the helper's own mapping, with includes filled in."""
    slug: str | None = None
    """Its key, if it is an entry of a mapping."""
    entities: Sequence[Declared] = ()
    """The main one first. A meter with tariffs has several, and a missing blueprint gives none."""

    @property
    def line(self) -> int:
        """The line of its slug, or else of its first option."""
        spot, line = self.own.spot, self.own.document.line
        is_lone = self.slug is None and spot.path and isinstance(spot.path[-1], str)
        return line((*spot.path, *list(self.options)[:1]) if is_lone else spot.path)

    @cached_property
    def options(self) -> dict[str, Any]:
        """The helper's own options, in the order of the file.

        The parser would put merged keys first.
        """
        spot, document = self.own.spot, self.own.document
        options: dict[str, Any] = spot.value
        if "<<" not in document.text:
            return options
        return dict(sorted(options.items(), key=lambda it: document.line((*spot.path, it[0]))))

    @property
    def shared(self) -> dict[str, Any]:
        """The triggers, actions and variables of a template entity's block."""
        if self.integration != TEMPLATE or not self.inner:
            return {}
        return {key: it for key, it in self.block.spot.value.items() if key in BLOCK_KEYS}


_READ: WeakKeyDictionary[Overlay, tuple[Any, Sequence[Definition]]] = WeakKeyDictionary()
"""For each draft, its edits when it was last read, and what was found."""


def definitions(files: Draft) -> Sequence[Definition]:
    """Return every helper of these integrations, in the order in which they are loaded."""
    overlay = files.overlay
    if overlay not in _READ or _READ[overlay][0] != overlay.edits:
        _READ[overlay] = overlay.edits.copy(), _read(files)
    return _READ[overlay][1]


def _read(files: Draft) -> Sequence[Definition]:
    reader = _Reader(files)
    found = sections(reader.walk)
    by_key: dict[str, list[Spot]] = {}
    for section in (found.main, *found.packages):
        for key, spot in section.entries.items():
            by_key.setdefault(str(key), []).append(spot)
    every = (it for key, spots in by_key.items() for spot in spots for it in reader.read(key, spot))
    # A file that is included twice still holds each of its helpers once.
    return list({it.own.place: it for it in every}.values())


class _Reader:
    def __init__(self, files: Draft) -> None:
        self._files = files
        self.walk = Includes(files.overlay)

    def read(self, key: str, spot: Spot) -> Iterator[Definition]:
        top_key = key.partition(" ")[0]
        if key in KEYED:
            for slug, own in self._entries(spot):
                entities = self._keyed(key, slug, own.spot)
                yield Definition(
                    integration=key, top_key=key, block=own, own=own, slug=slug, entities=entities
                )
        elif top_key in TOP_KEYS and top_key not in KEYED:
            for block in self._items(spot):
                if top_key == TEMPLATE:
                    yield from self._templates(block)
                else:
                    yield from self._platform(top_key, block)

    def _items(self, written: Spot) -> list[Written]:
        """Read a list of mappings, for which one mapping may stand."""
        spot = self.walk.follow(written)
        if isinstance(spot.value, dict):
            return self._mapping(spot, spot if spot.path else None)
        return [it for item in self.walk.items(spot) for it in self._mapping(item, item)]

    def _entries(self, written: Spot) -> list[tuple[str, Written]]:
        entries = dict(self.walk.entries(self.walk.follow(written)))
        return [(str(key), it) for key, own in entries.items() for it in self._mapping(own, own)]

    def _mapping(self, written: Spot, holder: Spot | None) -> list[Written]:
        spot = self.walk.follow(written)
        version = self._files.version(spot.file) if isinstance(spot.value, dict) else None
        return [Written(spot, holder, version.document)] if version else []

    def _text(self, spot: Spot, key: str) -> str | None:
        value = spot.value.get(key)
        if isinstance(value, Tagged):
            with suppress(StewardError):
                value = self._files.resolve(spot.file, value)
        return str(value).strip() if isinstance(value, str | int | float) else None

    def _default_name(self, integration: str, spot: Spot) -> str | None:
        """Return the name of one that has none, where that depends on its other options."""
        source = self._text(spot, "source")
        return {
            "compensation": f"Compensation {source} {self._text(spot, 'attribute') or ''}".strip(),
            "derivative": f"{source} derivative",
            "integration": f"{source} integral",
            "min_max": f"{self._text(spot, 'type') or 'max'} sensor".capitalize(),
        }.get(integration)

    def _keyed(self, integration: str, slug: str, spot: Spot) -> list[Declared]:
        name, unique_id = self._text(spot, "name"), self._text(spot, "unique_id")
        if integration != METER:
            name = name or self._default_name(integration, spot)
            return [Declared(domain="sensor", name=name, unique_id=unique_id)]
        name, tariffs = name or slug, None
        with suppress(StewardError):
            tariffs = self._files.resolve(spot.file, spot.value.get("tariffs"))
        if not tariffs:
            single = unique_id and f"{unique_id}_single_tariff"
            return [Declared(domain="sensor", name=name, unique_id=single)]
        meters = (
            Declared(
                domain="sensor",
                name=f"{name} {tariff}",
                unique_id=unique_id and f"{unique_id}_{tariff}",
                object_id=slugify(f"{slug} {tariff}"),
            )
            for tariff in as_list(tariffs)
        )
        return [Declared(domain="select", name=name, unique_id=unique_id, object_id=slug), *meters]

    def _platform(self, top_key: str, block: Written) -> Iterator[Definition]:
        spot, domain = block.spot, top_key
        integration = self._text(spot, "platform") or ""
        if top_key == HYGROSTAT:
            integration, domain = HYGROSTAT, "humidifier"
        if domain not in PLATFORMS.get(integration, ()):
            return
        whole = Definition(integration=integration, top_key=top_key, block=block, own=block)
        if integration != TREND:
            unique_id = self._text(spot, "unique_id")
            if unique_id and integration == "bayesian":
                unique_id = f"bayesian-{unique_id}"
            name = self._text(spot, "name") or self._default_name(integration, spot)
            entity = Declared(domain=domain, name=name, unique_id=unique_id)
            yield replace(whole, entities=[entity])
        elif "sensors" in spot.value:
            for slug, own in self._entries(spot.at("sensors")):
                entity = Declared(
                    domain=domain,
                    name=self._text(own.spot, "friendly_name") or slug,
                    unique_id=self._text(own.spot, "unique_id"),
                    object_id=slug,
                )
                yield replace(whole, own=own, inner=("sensors", slug), slug=slug, entities=[entity])

    def _templates(self, block: Written) -> Iterator[Definition]:
        spot = block.spot
        whole = Definition(integration=TEMPLATE, top_key=TEMPLATE, block=block, own=block)
        if BLUEPRINT in spot.value:
            yield replace(whole, entities=self._from_blueprint(spot))
            return
        prefix = self._text(spot, "unique_id")
        for domain in (it for it in spot.value if it in _DOMAINS):
            for index, own in enumerate(self._items(spot.at(domain))):
                entity = self._template_entity(domain, own.spot, prefix)
                yield replace(whole, own=own, inner=(domain, index), entities=[entity])

    def _template_entity(self, domain: str, spot: Spot, prefix: str | None = None) -> Declared:
        unique_id, default_id = self._text(spot, "unique_id"), self._text(spot, "default_entity_id")
        return Declared(
            domain=domain,
            name=self._text(spot, "name"),
            unique_id=f"{prefix}-{unique_id}" if prefix and unique_id else unique_id,
            object_id=default_id and slugify(default_id.partition(".")[2]),
            state=self._text(spot, "state"),
        )

    def _from_blueprint(self, spot: Spot) -> list[Declared]:
        """Return the entities of a template blueprint's instance, which gives them its `name` and `unique_id`."""
        try:
            file = f"blueprints/{TEMPLATE}/{at(spot.value, (BLUEPRINT, 'path'))}"
            blueprint = self._files.document(file).data
        except StewardError:
            return []
        if not isinstance(blueprint, dict):
            return []
        given = at(spot.value, (BLUEPRINT, "input"))
        inputs = _defaults(at(blueprint, ("blueprint", "input")))
        inputs |= given if isinstance(given, dict) else {}

        def filled_in(value: Any) -> Any:
            is_input = isinstance(value, Tagged) and value.tag == "!input"
            return inputs.get(str(value.value)) if is_input else value

        config = blueprint | spot.value
        named = {key: config[key] for key in ("name", "unique_id") if key in config}
        return [
            self._template_entity(
                domain, replace(spot, value={k: filled_in(v) for k, v in (entity | named).items()})
            )
            for domain in config
            if domain in _DOMAINS
            for entity in as_list(config[domain])
            if isinstance(entity, dict)
        ]


def _defaults(inputs: Any) -> dict[str, Any]:
    """Return the default of each input of a blueprint, those in sections included."""
    found: dict[str, Any] = {}
    for name, declared in inputs.items() if isinstance(inputs, dict) else ():
        found |= _defaults(at(declared, ("input",))) or {name: at(declared, ("default",))}
    return found
