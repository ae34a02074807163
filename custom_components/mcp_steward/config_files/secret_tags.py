"""Where the configuration has `!secret` and `!env_var` tags, by the entity that they belong to."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
import re
from typing import Any

from homeassistant.const import Platform

from ..model.errors import StewardError
from ..model.trees import Path, leaves, rebuilt
from ..model.values import SECRET_TAGS, as_list
from ..yamledit import Tagged
from .disk import Version
from .includes import Includes, sections
from .keys import expanded
from .overlay import CONFIGURATION, INCLUDE, INCLUDE_TAGS, Overlay, tags_in

HOME_ZONE = "zone.home"
_TAG = re.compile("|".join(SECRET_TAGS))
_LINES = "lines with a secret"
_PLATFORMS = frozenset(Platform)
_CUSTOMIZE = {"customize": "{}", "customize_glob": "{}", "customize_domain": "{}.*"}


@dataclass(frozen=True, kw_only=True, slots=True)
class TaggedEntity:
    """An entity that is written with secrets. Which one it is, only the running home can tell."""

    domain: str = ""
    platform: str | None = None
    unique_id: Any = None
    name: Any = None
    """Like the unique id, it may be a tag itself."""
    pattern: str | None = None
    """An entity id, perhaps with wildcards."""
    places: frozenset[Path]
    """Within the entity's config, with its blueprint and its block's shared keys filled in."""


def is_secret_tag(value: Any) -> bool:
    """Tell whether a value stands for a secret."""
    return isinstance(value, Tagged) and value.tag in SECRET_TAGS


def tagged_entities(files: Overlay) -> Iterator[TaggedEntity]:
    """Yield the entities that have a secret in their YAML. Blocks, so never on HA's loop."""
    found = sections(Includes(files))
    for section in (found.main, *found.packages):
        for key, spot in section.entries.items():
            domain, value = str(key).partition(" ")[0], spot.value
            file = spot.file
            if domain == "homeassistant":
                core = Includes(files).follow(spot)
                file, value = core.file, core.value if isinstance(core.value, dict) else {}
                value = {name: it for name, it in value.items() if name != "packages"}
            if _leads_to_secret(files, file, value, set()):
                entities = _entities(files, domain, expanded(files, file, value))
                yield from (it for it in entities if it.places)


def tagged_lines(files: Overlay) -> dict[str, set[int]]:
    """Return the numbers of the lines that have a secret, for each file that has any."""
    found = {}
    for file in {CONFIGURATION}.union(*(it for _, it in files.includes())):
        with suppress(StewardError):
            if lines := _lines_with_secret(files.version(file)):
                found[file] = lines
    return found


def _lines_with_secret(version: Version | None) -> set[int]:
    if version is None:
        return set()
    if _LINES not in version.indexes:
        lines = version.text.splitlines() if _TAG.search(version.text) else []
        version.indexes[_LINES] = {at for at, line in enumerate(lines, 1) if _TAG.search(line)}
    found: set[int] = version.indexes[_LINES]
    return found


def _leads_to_secret(files: Overlay, file: str, value: Any, seen: set[str]) -> bool:
    """Look at the text of included files first, so that most of them need no parsing."""
    if not isinstance(value, (dict, list, Tagged)):
        return False
    version = files.version(file)
    if not (version and (_lines_with_secret(version) or INCLUDE in version.text)):
        return False
    for tag in tags_in(value):
        if tag.tag in SECRET_TAGS:
            return True
        with suppress(StewardError):
            for other in files.targets(file, tag, trusted=True) if tag.tag in INCLUDE_TAGS else ():
                if _lines_with_secret(version := files.version(other)):
                    return True
                if version and INCLUDE in version.text and other not in seen:
                    seen.add(other)
                    if _leads_to_secret(files, other, files.data(other), seen):
                        return True
    return False


def _places(config: Any) -> frozenset[Path]:
    return frozenset(path for path, leaf in leaves(config) if is_secret_tag(leaf))


def _mappings(value: Any) -> Iterator[dict[Any, Any]]:
    for item in as_list(value):
        if isinstance(item, list):
            yield from _mappings(item)
        elif isinstance(item, dict):
            yield item


def _entities(files: Overlay, domain: str, value: Any) -> Iterator[TaggedEntity]:
    for block in _mappings(value):
        if not any(map(is_secret_tag, tags_in(block))):
            continue
        if domain == "homeassistant":
            yield from _core(block)
        elif domain == "automation":
            yield _entity(domain, domain, _filled(files, domain, block), "id", "alias")
        elif domain == "zone" or domain in _PLATFORMS:
            platform = block.get("platform", "zone" if domain == "zone" else None)
            yield _entity(domain, platform if isinstance(platform, str) else None, block)
        elif domain == "script" or domain.startswith("input_") or domain in ("counter", "timer"):
            for key, config in block.items():
                places = _places(_filled(files, domain, config))
                yield TaggedEntity(domain=domain, platform=domain, unique_id=key, places=places)
        else:
            yield from _block(domain, _filled(files, domain, block), block)


def _entity(
    domain: str,
    platform: str | None,
    config: dict[Any, Any],
    id_key: str = "unique_id",
    name_key: str = "name",
) -> TaggedEntity:
    unique_id, name = (
        None if isinstance(it, (dict, list)) else it for it in map(config.get, (id_key, name_key))
    )
    return TaggedEntity(
        domain=domain, platform=platform, unique_id=unique_id, name=name, places=_places(config)
    )


def _block(platform: str, block: dict[Any, Any], written: Any) -> Iterator[TaggedEntity]:
    """Read such as a `template` or `rest` block, which lists entities under their domains."""
    shared = {key: it for key, it in block.items() if key not in _PLATFORMS}
    prefix = None if "use_blueprint" in written else shared.pop("unique_id", None)
    for domain in _PLATFORMS & block.keys():
        for own in _mappings(block[domain]):
            # A blueprint's entity takes its name and its unique id from the instance.
            config = own | shared if "use_blueprint" in written else shared | own
            config["variables"] = {
                name: it
                for side in (shared, own)
                for variables in _mappings(side.get("variables"))
                for name, it in variables.items()
            } or config.get("variables")
            if prefix and "unique_id" in own:
                config["unique_id"] = f"{prefix}-{own['unique_id']}"
            yield _entity(str(domain), platform, config)


def _core(config: dict[Any, Any]) -> Iterator[TaggedEntity]:
    place = {key: config.get(key) for key in ("latitude", "longitude", "elevation", "radius")}
    yield TaggedEntity(pattern=HOME_ZONE, places=_places(place))
    for key, pattern in _CUSTOMIZE.items():
        for rules in _mappings(config.get(key)):
            for name, attributes in rules.items():
                places = _places({"attributes": attributes})
                yield TaggedEntity(pattern=pattern.format(name).lower(), places=places)


def _filled(files: Overlay, domain: str, config: Any) -> Any:
    """Put a blueprint in the place of `use_blueprint`, with the inputs' tags left as tags."""
    use = config.get("use_blueprint") if isinstance(config, dict) else None
    if not (isinstance(use, dict) and isinstance(inputs := use.get("input"), dict)):
        return config

    def substitute(_: Path, leaf: Any) -> Any:
        return inputs.get(leaf.value) if isinstance(leaf, Tagged) and leaf.tag == "!input" else leaf

    with suppress(StewardError):
        blueprint = files.data(files.confined(f"blueprints/{domain}/{use.get('path')}"))
        if isinstance(blueprint, dict):
            own = {key: it for key, it in config.items() if key != "use_blueprint"}
            return rebuilt(blueprint | {"blueprint": None}, substitute) | own
    return config
