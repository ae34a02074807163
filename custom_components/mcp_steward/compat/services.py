"""Looking up, validating and calling services."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
import re
from typing import Any

import probatio

from homeassistant.core import Context, HomeAssistant, Service, SupportsResponse, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.template import Template, is_template_string
from homeassistant.helpers.validation_errors import validation_errors_as_dicts

from ..helpers.thread_bridge import run_on
from ..model.errors import Code, StewardError, raise_all
from ..model.validation import ValidationIssue, pointer
from ..model.values import SEQUENCES
from . import lookups
from .probes import Feature, Private, PrivateBehavior

_DISPATCHERS = Private(
    Feature.POLICY, "helpers.service", "entity_service_call", "batched_entity_service_call"
)
_HARMLESS_TEMPLATE = "{{ 0 }}"


def _is_dispatcher(job: Any) -> bool:
    dispatchers = _DISPATCHERS.entity_service_call, _DISPATCHERS.batched_entity_service_call
    return isinstance(job, partial) and job.func in dispatchers


def _entities_of(job: Any) -> Any:
    return job.args[1]() if callable(job.args[1]) else job.args[1]


def _dispatches_as_expected(hass: HomeAssistant) -> bool:
    """Tell whether entity services are built as we expect.

    It tries `switch.turn_on`, which every home with this integration has.
    """
    job: Any = lookups.services(hass, "switch")["turn_on"].job.target
    return (
        _is_dispatcher(job)
        and isinstance(_entities_of(job), Mapping)
        and {"entity_device_classes", "required_features"} <= job.keywords.keys()
    )


_DISPATCHING = PrivateBehavior(
    Feature.POLICY, "the arguments of an entity service", _dispatches_as_expected, loaded="switch"
)


@dataclass(frozen=True, slots=True)
class ServiceInfo:
    """A registered service. Reading one only looks up keys, so it is safe on any thread."""

    hass: HomeAssistant
    domain: str
    name: str
    handler: Service

    @classmethod
    def find(cls, hass: HomeAssistant, service: str) -> ServiceInfo | None:
        """Look up `domain.name`."""
        domain, _, name = service.partition(".")
        handler = lookups.service(hass, domain, name)
        return cls(hass, domain, name, handler) if handler else None

    def __str__(self) -> str:
        return f"{self.domain}.{self.name}"

    @property
    def takes_entities(self) -> bool:
        """Whether it acts on the entities of a target, and on nothing else."""
        schema = self.handler.schema
        return schema is not None and cv.is_entity_service_schema(schema)

    @property
    def responds(self) -> bool:
        """Whether it can return data."""
        return self.handler.supports_response is not SupportsResponse.NONE

    @property
    def only_responds(self) -> bool:
        """Whether it is a query, whose result is its response."""
        return self.handler.supports_response is SupportsResponse.ONLY

    def accepts(self, entity_id: str, platform: str | None) -> bool:
        """Tell whether the service would act on the entity, which it otherwise skips silently."""
        job: Any = self.handler.job.target
        related = self.domain in (entity_id.partition(".")[0], platform)
        if not (_DISPATCHING.works and _is_dispatcher(job)):
            return related
        if (entity := _entities_of(job).get(entity_id)) is None:
            # Its integration may be down; it is then reported as unavailable.
            state = self.hass.states.get(entity_id)
            return related and state is not None and state.state == "unavailable"
        classes = job.keywords.get("entity_device_classes")
        needed = job.keywords.get("required_features")
        features = entity.supported_features or 0
        return (classes is None or entity.device_class in classes) and (
            needed is None or any(features & one == one for one in needed)
        )

    @callback
    def async_validate(self, data: Mapping[str, Any]) -> Mapping[str, Any]:
        """Run the service's own schema, on Home Assistant's loop, and lay what it makes over the data."""
        if (schema := self.handler.schema) is None:
            return data
        # Even compiling a caller's template can hold the interpreter, so try a stand-in first.
        probe = _defused(data)
        try:
            if probe != data and _holds_template(schema(probe)):
                raise StewardError(
                    Code.INVALID,
                    f"{self} would run the template in its data. Render it with ha_eval_template and send the result.",
                )
            valid: Mapping[str, Any] = schema(dict(data))
        except probatio.Invalid as err:
            errors = [
                StewardError(Code.INVALID, f"{self}: {it.message}", field=pointer(it.path)[1:])
                for it in issues_of(err)
            ]
            raise_all(errors, next=f"ha_describe with topic '{self}' lists its fields.")
            raise
        # Some schemas rename fields, and that of lights gathers them under one key.
        return {**data, **valid, **(valid.get("params", {}) if self.domain == "light" else {})}

    @callback
    def async_issues(self, data: Mapping[str, Any]) -> list[ValidationIssue]:
        """Return what the schema objects to in data that has no template, on Home Assistant's loop."""
        try:
            if self.handler.schema is not None:
                self.handler.schema(deepcopy(data))
        except probatio.Invalid as err:
            return issues_of(err)
        return []


async def call_service(
    hass: HomeAssistant, service: str, data: dict[str, Any], context: Context
) -> None:
    """Call a service from our loop, and wait for its end."""
    domain, _, name = service.rpartition(".")
    call = hass.services.async_call(domain, name, data, blocking=True, context=context)
    await run_on(hass.loop, call)


def issues_of(err: probatio.Invalid | HomeAssistantError, skip: int = 0) -> list[ValidationIssue]:
    """Split a validator's error into its issues, leaving out the first steps of each path."""
    return [
        ValidationIssue(error_text(it["message"]), tuple(it["path"][skip:]))
        for it in validation_errors_as_dicts(err)
    ]


def error_text(issue: object) -> str:
    """Word a validation error, without the Python names of Home Assistant's constants."""
    return re.sub(r"<\w+\.\w+: ('[^']*')>", r"\1", str(issue))


def _defused(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_defused(key): _defused(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_defused(item) for item in value]
    return _HARMLESS_TEMPLATE if isinstance(value, str) and is_template_string(value) else value


def _holds_template(value: Any) -> bool:
    if isinstance(value, Mapping):
        value = [*value, *value.values()]
    if isinstance(value, SEQUENCES):
        return any(map(_holds_template, value))
    return isinstance(value, Template) and not value.is_static


@callback
def async_service_names(hass: HomeAssistant) -> list[str]:
    """List every service, on Home Assistant's loop."""
    services = hass.services.async_services()
    return sorted(f"{domain}.{name}" for domain, names in services.items() for name in names)
