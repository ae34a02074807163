"""Where the values in a run can come from, besides what it reads itself."""

from collections.abc import Iterator
from typing import Any

from ...graph.aim import script_entity
from ...graph.library import Library
from ...graph.steps import Call, each_action, steps
from ...home.bodies import RUNNABLE, read_body
from ...home.mirror import Mirror
from ...model.effects import ANY


def sources(library: Library, mirror: Mirror, entity_id: str, config: Any) -> list[Any]:
    """Return a routine's config, with those of all that hand it variables or answer its calls."""
    configs, scripts, seen = [config], [entity_id], {entity_id}
    for script in scripts:
        for entry, _ in library.users("entity", script) if script.startswith("script.") else ():
            if (
                entry.kind in RUNNABLE
                and (caller := entry.item.entity_id or entry.item.id) not in seen
            ):
                seen.add(caller)
                scripts.append(caller)
                configs += [entry.item.config, _loaded(mirror, caller)]
    for asking in configs:
        for script in set(_answering(mirror, asking)) - seen:
            seen.add(script)
            configs.append(_loaded(mirror, script))
    return configs


def _loaded(mirror: Mirror, entity_id: str) -> Any:
    """With its blueprint and its secrets filled in."""
    body = read_body(mirror.hass, entity_id)
    return body.raw if body else None


def _answering(mirror: Mirror, config: Any) -> Iterator[str]:
    """Yield the scripts whose response it keeps."""
    own = config if isinstance(config, dict) else {}
    for action in each_action([own.get(key) for key in ("actions", "action", "sequence")]):
        for step in steps([action]) if "response_variable" in action else ():
            if not isinstance(step, Call):
                continue
            if step.service in (ANY, f"script.{ANY}"):
                yield from mirror.by_domain["script"]
            elif script := script_entity(mirror.hass, step.service):
                yield script
