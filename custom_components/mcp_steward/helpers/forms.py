"""The forms of Home Assistant's flows: reading them, filling them in and wording them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

import probatio

from homeassistant.helpers import config_validation as cv

from ..model.secret_names import is_secret_name
from ..model.trees import leaves
from ..model.values import as_list, encode, truncate

MENU_CHOICE = "next_step_id"
_SHAPES = {"duration": "{hours, minutes, seconds}", "action": "list of actions"}
_MOST_CHOICES = 30
_HELP_LENGTH = 160


@dataclass(frozen=True, kw_only=True, slots=True)
class Field:
    """One input of a form, or a section of them."""

    name: str
    kind: str
    required: bool
    secret: bool
    default: Any
    suggested: Any
    settings: Mapping[str, Any]
    choices: Mapping[Any, Any]
    """Values with their labels."""
    inner: Sequence[Field]


def fields_of(schema: probatio.Schema | None) -> list[Field]:
    """Read a form's schema. Its defaults are functions, so call it on Home Assistant's loop."""
    if schema is None:
        return []
    listed: Any = probatio.to_field_list(schema, custom_serializer=cv.custom_serializer)
    return [field_of(it) for it in listed]


def field_of(raw: Mapping[str, Any]) -> Field:
    """Read a field as the frontend gets it: a name, and a selector or a type."""
    kind, settings = next(iter(raw.get("selector", {}).items()), (raw.get("type", "text"), raw))
    settings, name = settings or {}, str(raw["name"])
    options = settings.get("options") or ()
    pairs = options.items() if isinstance(options, Mapping) else map(_choice, options)
    return Field(
        name=name,
        kind=kind,
        required=bool(raw.get("required")),
        secret=kind not in ("boolean", "expandable")
        and ("password" in (settings.get("type"), raw.get("format")) or is_secret_name(name)),
        default=raw.get("default"),
        suggested=(raw.get("description") or {}).get("suggested_value"),
        settings=settings,
        choices=dict(pairs),
        inner=[field_of(it) for it in raw["schema"]] if kind == "expandable" else (),
    )


def _choice(option: Any) -> tuple[Any, Any]:
    if isinstance(option, Mapping):
        return option["value"], option.get("label")
    return (option[0], option[1]) if isinstance(option, (list, tuple)) else (option, option)


def flat(fields: Sequence[Field]) -> Iterator[Field]:
    """Yield the fields, and those inside their sections."""
    for field in fields:
        yield field
        yield from flat(field.inner)


class Answers:
    """A caller's answers for all the steps of a flow. Each form takes the keys that it asks for."""

    def __init__(self, values: Mapping[str, Any], *, keep: bool = True) -> None:
        """Take the answers. Without `keep`, a field that they leave out is cleared."""
        self._keep = keep
        self.values = values
        self.unused = dict.fromkeys(values)

    def mention(self, name: str) -> bool:
        """Tell whether a field is answered, on its own or inside a section."""
        return any(name in path for path, _ in leaves(dict(self.values)))

    def concern(self, fields: Sequence[Field]) -> bool:
        """Tell whether any unused answer belongs to this form."""
        return any(it.name in self.unused for it in flat(fields))

    def choice(self, options: Sequence[str]) -> str | None:
        """Pick from a menu, by `next_step_id` or a key such as `template_type`."""
        for key in self.unused:
            if key == MENU_CHOICE or key.endswith("_type"):
                picks = as_list(self.values[key])
                if found := next((it for it in picks if it in options), None):
                    if found == picks[-1]:
                        del self.unused[key]
                    return str(found)
        return None

    def fill(self, fields: Sequence[Field], stored: Mapping[str, Any]) -> dict[str, Any]:
        """Return a form's input. What is stored counts where the form suggests nothing."""
        return self._fill(fields, self.values, stored if self._keep else None)

    def _fill(
        self, fields: Sequence[Field], given: Mapping[str, Any], kept: Mapping[str, Any] | None
    ) -> dict[str, Any]:
        filled = {}
        for field in fields:
            self.unused.pop(field.name, None)
            value = given.get(field.name)
            if field.inner and isinstance(value or {}, Mapping):
                value = self._section(field, value or {}, kept)
            elif field.name not in given and kept is not None:
                value = kept.get(field.name) if field.suggested is None else field.suggested
            elif value is not None and (field.settings.get("multiple") or field.kind == "action"):
                value = as_list(value)
            if value is not None:
                filled[field.name] = value
        return filled

    def _section(
        self, field: Field, given: Mapping[str, Any], kept: Mapping[str, Any] | None
    ) -> dict[str, Any] | None:
        names = {it.name for it in field.inner}
        loose = {key: it for key, it in self.values.items() if key in names}
        inner = None if kept is None else {**kept, **(kept.get(field.name) or {})}
        # Unknown keys go along, so that the form names them.
        value = {key: it for key, it in given.items() if key not in names}
        value |= self._fill(field.inner, {**given, **loose}, inner)
        return value if value or field.required or field.name in self.values else None


def missing(fields: Sequence[Field], filled: Mapping[str, Any]) -> list[Field]:
    """Return the required fields that have neither a value nor a default."""
    found = []
    for field in fields:
        if field.name in filled and isinstance(filled[field.name], Mapping):
            found += missing(field.inner, filled[field.name])
        elif field.required and field.default is None and field.name not in filled:
            found.append(field)
    return found


def lines(fields: Sequence[Field], texts: Mapping[str, str], prefix: str) -> list[str]:
    """Describe each field in one line. A secret's value is never part of it."""
    found = []
    for field in fields:
        if field.inner:
            inner = lines(field.inner, texts, f"{prefix}.sections.{field.name}")
            found += [line.replace(" (", f" (in {field.name}, ", 1) for line in inner]
            continue
        label = texts.get(f"{prefix}.data.{field.name}", "")
        if label.lower().replace(" ", "_") == field.name:
            label = ""
        help_text = texts.get(f"{prefix}.data_description.{field.name}", "")
        help_text = shorten(help_text.partition(". ")[0], _HELP_LENGTH, placeholder="...")
        words = ". ".join(filter(None, (label, help_text)))
        found.append(f"{field.name} ({', '.join(_notes(field))}): {words}".rstrip(": "))
    return found


def _notes(field: Field) -> Iterator[str]:
    if field.secret:
        yield "secret, entered only in Home Assistant"
        return
    yield shape(field)
    if field.settings.get("multiple") or field.kind == "multi_select":
        yield "list"
    if field.settings.get("read_only"):
        yield "fixed"
    if field.suggested is not None:
        yield f"now {encode(field.suggested).decode()}"
    elif field.default is not None:
        yield f"default {encode(field.default).decode()}"
    elif field.required:
        yield "required"


def shape(field: Field) -> str:
    """Say in a few characters what a field takes."""
    settings = field.settings
    if field.choices:
        names = [
            str(value) if _alike(value, label) else f"{value}={label}"
            for value, label in field.choices.items()
        ]
        return "|".join(truncate(names, _MOST_CHOICES))
    if "min" in settings and "max" in settings:
        unit = settings.get("unit_of_measurement") or ""
        return f"{settings['min']:g}..{settings['max']:g} {unit}".rstrip()
    if field.kind == "entity" and settings.get("domain"):
        return f"{'/'.join(as_list(settings['domain']))} entity"
    return _SHAPES.get(field.kind, field.kind)


def _alike(value: Any, label: Any) -> bool:
    return label is None or str(label).lower().replace(" ", "_") == str(value).lower()
