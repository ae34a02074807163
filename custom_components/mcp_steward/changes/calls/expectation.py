"""What one entity should report once it has obeyed a command."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from homeassistant.const import ATTR_ASSUMED_STATE, ATTR_ENTITY_ID
from homeassistant.core import HomeAssistant, State

from ...compat.entities import live_entity, scene_states
from ...compat.services import ServiceInfo
from ...helpers.thread_bridge import run_on, yield_periodically
from ...model.errors import Code, StewardError, raise_all
from ...model.values import VALUELESS, as_list
from .commands import COMMANDS, is_done_by_home_assistant
from .contents import async_with_contents, has_contents
from .fields import FIELDS, field_readings
from .readings import STATE, Finding, Lacking, NoReceipt, Reading, reaches

type Data = Mapping[str, Any]

_COLORS = ("hs_color", "color_temp_kelvin", "rgb_color", "rgbw_color", "rgbww_color", "xy_color")
_GROUPED = ("cover", "fan", "light", "lock", "switch", "valve")
# The domains whose state a scene sets, beside those in FIELDS.
_SET_BY_SCENES = (
    *("alarm_control_panel", "automation", "group", "input_boolean", "input_datetime"),
    *("lock", "siren", "switch", "timer"),
)


@dataclass(frozen=True, slots=True)
class Expectation:
    """The readings that confirm a command. With none, it is enough that the call succeeds."""

    readings: Sequence[Reading] = ()
    confirmable: bool = True
    """False if a device that ignores the command would look the same."""
    lacking: Sequence[str] = ()
    """The features that the command asks for and the entity does not have."""
    found: str | None = None
    """The state before the command."""
    contents_for: Data | None = None
    """The command's data, if the readings need what `contents.py` adds to a state."""

    @classmethod
    def of(cls, service: str, data: Data, before: State) -> Expectation:
        """Look a command up in the table, given its validated data and the state that it finds."""
        if (rule := COMMANDS.get(service)) is None:
            return cls(confirmable=is_done_by_home_assistant(service), found=before.state)
        findings = [*rule(data, before), *field_readings(data, before)]
        return cls._from(findings or [NoReceipt()], before)

    @classmethod
    def of_scene(cls, wanted: State, before: State) -> Expectation:
        """Expect the state and the settings that a scene holds for one of its members."""
        return cls._from(list(_in_scene(wanted, before)), before)

    @classmethod
    def _from(cls, findings: Sequence[Finding], before: State) -> Expectation:
        assumed = bool(findings and before.attributes.get(ATTR_ASSUMED_STATE))
        return cls(
            readings=[it for it in findings if isinstance(it, Reading)],
            confirmable=not assumed and NoReceipt() not in findings,
            lacking=[it.feature for it in findings if isinstance(it, Lacking)],
            found=before.state,
        )

    def met_by(self, state: State | None) -> bool:
        """Tell whether every reading holds."""
        return all(state is not None and it.holds(state) for it in self.readings)


async def expect(service: ServiceInfo, data: Data, before: State) -> Expectation:
    """Return what to expect of an entity after a call, reading what it holds where that matters."""
    if service.only_responds:
        return Expectation()
    if not has_contents(str(service)):
        return Expectation.of(str(service), data, before)
    before = await run_on(service.hass.loop, async_with_contents(service.hass, before, data))
    return replace(Expectation.of(str(service), data, before), contents_for=data)


def refuse_lacking(expected: Mapping[str, Expectation], named: Iterable[str]) -> None:
    """Refuse a command for a feature that is lacking in an entity named directly, or in every target."""
    lacking = {entity_id: it.lacking for entity_id, it in expected.items() if it.lacking}
    refused = lacking if len(lacking) == len(expected) else [it for it in named if it in lacking]
    raise_all(
        [
            StewardError(Code.INVALID, f"{it} has no {' and no '.join(lacking[it])}.")
            for it in list(refused)[:25]
        ]
    )


def scene_expectations(
    hass: HomeAssistant, service: str, entities: Iterable[str], data: Data
) -> dict[str, Expectation]:
    """Return what to expect of the members of scenes, whose own state is only a time."""
    wanted: dict[str, State] = dict(data["entities"]) if service == "scene.apply" else {}
    expected: dict[str, Expectation] = {}
    for entity_id in entities if service.endswith(".turn_on") else ():
        with suppress(AttributeError):
            wanted |= scene_states(live_entity(hass, entity_id))
            expected[entity_id] = Expectation()
    for entity_id, state in wanted.items():
        if before := hass.states.get(entity_id):
            expected[entity_id] = Expectation.of_scene(state, before)
    return expected


async def group_expectations(
    hass: HomeAssistant, expected: Mapping[str, Expectation]
) -> dict[str, Expectation]:
    """Return what to expect of the members of groups, which are on as soon as one member is."""
    members: dict[str, Expectation] = {}
    async for entity_id, expectation in yield_periodically(expected.items()):
        wanted = next((it.value for it in expectation.readings if it.name == STATE), None)
        domain, groups = entity_id.partition(".")[0], [hass.states.get(entity_id)]
        while wanted and domain in _GROUPED and groups:
            group = groups.pop()
            for member in as_list(group.attributes.get(ATTR_ENTITY_ID)) if group else ():
                state = hass.states.get(str(member))
                is_new = member not in members and member not in expected
                if state and state.domain == domain and is_new:
                    members[member] = Expectation.of_scene(State(member, wanted), state)
                    groups.append(state)
    return members


def _in_scene(wanted: State, before: State) -> Iterable[Finding]:
    domain = wanted.domain
    if wanted.state in VALUELESS or domain not in (*FIELDS, *_SET_BY_SCENES, "valve"):
        return []
    settings = {key: it for key, it in wanted.attributes.items() if it is not None}
    try:
        if wanted.state in ("off", "closed", "standby"):
            return [reaches(before, wanted.state)]
        return list(_settings_in_scene(wanted.state, settings, before))
    except TypeError, ValueError:
        # Nothing validates the attributes of a scene.
        return [NoReceipt()]


def _settings_in_scene(state: str, settings: Data, before: State) -> Iterator[Finding]:
    domain = before.domain
    if domain == "light":
        mode = settings.get("color_mode")
        colors = [it for it in _COLORS if it in settings and it.startswith(mode or "")]
        kept = [it for it in ("brightness", "effect", *colors[:1]) if it in settings]
        yield from COMMANDS["light.turn_on"]({it: settings[it] for it in kept}, before)
        return
    if domain == "fan":
        yield from COMMANDS["fan.turn_on"](settings, before)
    elif domain in ("cover", "valve") and "current_position" in settings:
        yield from COMMANDS["cover.set_cover_position"](
            {"position": settings["current_position"]}, before
        )
    elif "value" not in FIELDS.get(domain, ()):
        yield reaches(before, state)
    reported = {**settings, STATE: state, "media_position": None}
    fields = FIELDS.get(domain, {})
    yield from field_readings(
        {name: reported.get(field.reported or "") for name, field in fields.items()}, before
    )
