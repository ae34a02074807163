"""The variables of a run, and the configs and conditions that are read with them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import probatio

from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.template import is_template_string, result_as_boolean

from ..index.targets import TARGET_KEYS
from ..model.effects import ANY
from ..model.secret_names import is_secret_name
from ..model.trees import leaves
from ..model.values import ENTITY_ID, as_list, digest
from .behavior import Condition, is_dynamic, trigger_id_in
from .entity_sets import READS_ALL, Read
from .templates import Context, Reading, read_template
from .templates.values import (
    BOOLEAN,
    Items,
    Literal,
    Undefined,
    Value,
    boolean,
    constant,
    field_of,
    mapping,
    union,
    unknown,
    without_long_lists,
)
from .triggers import LABELS, in_range, looked_at

_MOST_SIZE = 20_000
_SYNONYMS = {"platform": "trigger"}
_PERIODS = ("for", "delay", "timeout", "offset", "before_offset", "after_offset")
_ONE_OR_MORE = (*TARGET_KEYS, "to", "from", "not_to", "not_from", "state", "at", "weekday", "id")


def combined(value: Value, parts: Iterable[Reading], version: Any = None) -> Reading:
    """Return a value that depends on all of the parts."""
    parts = list(parts)
    return Reading(
        value,
        frozenset[Read]().union(*(it.reads for it in parts)),
        hash((version, *(it.version for it in parts))),
        too_large=any(it.too_large for it in parts),
    )


def either(readings: Sequence[Reading]) -> Reading:
    """Return what any of several readings can be."""
    if len(readings) == 1:
        return readings[0]
    return combined(without_long_lists(union(it.value for it in readings)), readings)


def signature(config: Mapping[str, Any], *without: str) -> str:
    """Identify what a trigger, a condition or a step does, however it is labelled or spelt."""
    kept = (it for it in config.items() if it[0] not in LABELS and it[0] not in without)
    spelt = ((_SYNONYMS.get(key, str(key)), one_spelling(key, it)) for key, it in kept)
    return digest(sorted(spelt, key=lambda it: it[0]), 12)


def one_spelling(key: Any, value: Any) -> Any:
    """Return an option in one of the forms that Home Assistant takes alike."""
    if key == "target" and isinstance(value, Mapping):
        return {name: one_spelling(name, it) for name, it in value.items()}
    if value is None or is_dynamic(value):
        return value
    if key in _PERIODS:
        with suppress(probatio.Invalid, OverflowError):
            return cv.time_period(value).total_seconds()
    return sorted(as_list(value), key=str) if key in _ONE_OR_MORE else value


def outcomes(value: Value) -> set[bool]:
    """Return whether a template's result can count as true, and as false.

    Conditions take only `true` for true, while triggers and states take `on` and 1 too.
    """
    found: set[bool] = set()
    for it in value:
        if not isinstance(it, (Literal, Undefined)):
            return {True, False}
        own = it.value if isinstance(it, Literal) else ""
        found |= {result_as_boolean(own), str(own).lower() == "true"}
    return found


@dataclass(slots=True)
class Variables:
    """What a run knows at one step."""

    context: Context
    built: dict[str, frozenset[str]] = field(default_factory=dict)
    """The ids that each template puts together. All steps of a run share it."""

    def with_(self, readings: Mapping[str, Reading]) -> Variables:
        """Return the variables after an assignment."""
        known = {**self.context.variables, **readings}
        return Variables(replace(self.context, variables=known), self.built)

    def later(self) -> Variables:
        """Return the variables once time has passed, and the assumed entity may have changed again."""
        known = self.context.assumption
        if known is None or known.state is None or known.state.literals is None:
            return self
        state = union([known.state, unknown(known.state)])
        return Variables(replace(self.context, assumption=replace(known, state=state)), self.built)

    def get(self, name: str) -> Reading:
        """Return a variable."""
        return self.context.variables.get(name) or Reading(self.context.others)

    def read(self, config: Any) -> Reading:
        """Return what Home Assistant's `render_complex` can make of a piece of config."""
        if isinstance(config, str) and is_template_string(config):
            found = read_template(config, self.context)
            if found.built:
                self.built[config] = self.built.get(config, found.built) | found.built
            return found
        if not isinstance(config, (list, Mapping)) or not is_dynamic(config):
            value = constant(config)
            return Reading(value, version=hash(str(config)))
        if isinstance(config, list):
            parts = [self.read(it) for it in config]
            value = Value(Items(tuple(it.value for it in parts), exact=True))
        else:
            keys = [self.read(it) for it in config]
            parts = [*map(self.read, config.values()), *keys]
            names = [it.value.literals or () for it in keys]
            fields = {name: it.value for own, it in zip(names, parts, strict=False) for name in own}
            values = [it.value for it in parts]
            value = mapping(fields) if all(len(it) == 1 for it in names) else unknown(*values)
        if value.size > _MOST_SIZE:
            wide = Reading(unknown(value), frozenset({READS_ALL}), too_large=True)
            return combined(wide.value, [*parts, wide])
        return combined(value, parts)

    def read_variable(self, name: Any, config: Any) -> Reading:
        """Read the value of a variable. A secret is unknown, or verdicts would confirm guesses of it."""
        found, secrets = self.read(config), self.context.secrets
        is_secret = ANY in secrets or (is_secret_name(str(name)) and not is_dynamic(config))
        if is_secret or (secrets and any(str(it) in secrets for _, it in leaves(config))):
            return replace(found, value=unknown(found.value))
        return found

    def check(self, conditions: Sequence[Condition], kind: str = "and") -> Reading:
        """Return whether conditions can pass and fail, as a boolean value."""
        parts = [self._check(it) for it in conditions]
        results = [outcomes(it.value) for it in parts]
        # `not` is true where `or` is false.
        deciding = kind != "and"
        found = {deciding} if any(deciding in it for it in results) else set()
        if all((not deciding) in it for it in results):
            found.add(not deciding)
        return combined(boolean(it != (kind == "not") for it in found), parts, kind)

    def _check(self, condition: Condition) -> Reading:
        kind, config = condition.kind, condition.config
        if kind in ("and", "or", "not"):
            found = self.check(condition.inner, kind)
        elif kind == "template":
            found = self.read(config.get("value_template"))
            if not (self.context.trusted or trigger_id_in(config.get("value_template"))):
                found = replace(found, value=BOOLEAN)
        else:
            named = Reading(BOOLEAN, frozenset(looked_at(kind, config)))
            templates = self.read(
                [it for key, it in config.items() if key not in LABELS and is_dynamic(it)]
            )
            parts = [named, templates, *([self.get("trigger")] if kind == "trigger" else [])]
            found = combined(self._outcome(kind, config), parts, signature(config))
        if config.get("enabled", True) is True:
            return found
        return combined(BOOLEAN, [found, self.read(config["enabled"])])

    def _outcome(self, kind: str, config: Mapping[str, Any]) -> Value:
        """Decide a condition from the trigger and the assumed change. No present state counts."""
        if kind == "trigger":
            ids = field_of(self.get("trigger").value, "id")
            wanted = {str(it) for it in as_list(config.get("id"))}
            known = [it for it in ids if not isinstance(it, Undefined)]
            if (texts := Value(*known).literals) is not None:
                return boolean(
                    [*(it in wanted for it in texts), *[False] * (len(known) < len(ids.options))]
                )
        assumed = self.context.assumption
        states = assumed.state.texts if assumed and assumed.state else None
        named = as_list(config.get("entity_id"))
        if (
            not (assumed and states)
            or assumed.entity_id not in named
            or config.keys() & {"attribute", "value_template"}
        ):
            return BOOLEAN
        wanted = {str(it) for it in as_list(config.get("state"))}
        if kind == "state" and not any(map(ENTITY_ID.fullmatch, wanted)):
            results: list[bool | None] = [it in wanted for it in states]
        else:
            results = [in_range(config, it) if kind == "numeric_state" else None for it in states]
        if None in results or (len(named) > 1 and config.get("match") == "any"):
            return BOOLEAN
        others_may_fail = len(named) > 1 or "for" in config
        return boolean([*map(bool, results), *[False] * others_may_fail])
