"""Putting a new entity or device in the place of one that died.

The old entity steps aside under another id and is disabled, while its history stays where it is.
The newcomer then gets the id, so the recorder, and all that names the id, carry on with it.
"""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import attr

from homeassistant.helpers import entity_registry as er
from homeassistant.util import ensure_unique_string

from ...automation.swap import Swap
from ...changes.edits.planner import Planner
from ...compat import lookups, registries
from ...compat.recorded_ids import recorded
from ...helpers.thread_bridge import yield_periodically
from ...index.entity_info import with_text_names
from ...index.registries import device_name
from ...kinds import KINDS
from ...kinds.base import Edit, EditRequest, Item
from ...kinds.registries.entity import renaming
from ...kinds.registries.entity_ids import TAKE_OVER
from ...kinds.registries.entity_settings import DEVICE_CLASSES
from ...kinds.registries.membership import places_of
from ...model.errors import Code, StewardError
from ...model.text import Text
from ...model.trees import Path
from ...model.values import ENTITY_ID, drop_empty, truncate
from ...policy.succession import succession
from ..base import Call
from ..references.subjects import entry_of, subject
from ..references.uses import Uses
from .continuity import continuity
from .edits import LISTED, NOT_OPEN, Refactoring, Rewriting
from .predecessors import (
    Predecessor,
    gone_device,
    gone_device_settings,
    gone_entities,
    paired_with_gone,
    predecessor,
)
from .renaming import may_trigger
from .replacing import paired

_AREA_SENSORS = ("temperature_entity_id", "humidity_entity_id")
_STAYS = "What was recorded so far under the newcomer's own id stays there."
_FINAL = "What is recorded from now on stays in the old id's history and statistics after an undo."


async def take_over(
    call: Call, uses: Uses, planner: Planner, asked: Mapping[str, str]
) -> Refactoring:
    """Stage the take-over of some entities and devices, each given with its newcomer."""
    work = _TakeOver(call, uses, planner)
    async for old, new in yield_periodically(asked.items()):
        await work.ask(old, new)
    return await work.staged()


class _TakeOver:
    """The pairs of one call, and the edits that follow from them."""

    def __init__(self, call: Call, uses: Uses, planner: Planner) -> None:
        self._call, self._uses, self._planner = call, uses, planner
        self._workspace, self._hass = planner.workspace, planner.workspace.hass
        self._devices: dict[str, str] = {}
        self._pairs: dict[str, str] = {}
        self._heirs: dict[str, er.RegistryEntry] = {}
        """The newcomers, by each entity id and registry id of their predecessors."""
        self._set_aside: dict[str, str] = {}
        self._unpaired: list[str] = []
        self._warnings: list[str] = []
        self._held: list[tuple[Path, str]] = []

    async def ask(self, old_text: str, new_text: str) -> None:
        """Take in one pair, by ids or names."""
        kind, old = await self._old(old_text, new_text)
        names = self._call.names
        pairs = self._pairs if kind == "entity" else self._devices
        new = (
            await names.entity(new_text, exact=True)
            if kind == "entity"
            else names.place(kind, new_text, exact=True)
        )
        if old == new or not {*pairs, *pairs.values()}.isdisjoint((old, new)):
            raise StewardError(Code.INVALID, f"Each {kind} can be given only once: {old}, {new}.")
        pairs[old] = new

    async def _old(self, text: str, new_text: str) -> tuple[str, str]:
        call, hass = self._call, self._hass
        is_id = any(ENTITY_ID.fullmatch(it.lower()) for it in (text, new_text))
        kind = call.arguments.get("kind") or ("entity" if is_id else None)
        # A lamp goes by its device's name, and it is the whole device that died.
        for wanted in [kind] if kind else ["device", "entity"]:
            try:
                return await subject(self._uses, call.names, text, wanted, exact=True)
            except StewardError as err:
                # What is gone can no longer be told to have been hidden.
                if err.code is not Code.NOT_FOUND or (kind and call.scope.visibility):
                    raise
                failure = err
            if call.scope.visibility:
                continue
            if wanted == "device" and (device_id := gone_device(hass, text)):
                return wanted, device_id
            if wanted == "entity" and (
                text in lookups.deleted_entity_ids(hass) or (await recorded(hass, [text]))[text]
            ):
                return wanted, text
        message = f"There is no {kind or 'device or entity'} '{text[:200]}', and no trace of one."
        raise StewardError(Code.NOT_FOUND, message, **failure.details)

    async def staged(self) -> Refactoring:
        """Stage every edit, and say what comes of them."""
        asked = self._devices or dict(self._pairs)
        for old, new in self._devices.items():
            await self._pair_entities(old, new)
            await self._device(old, new)
        async for old, new in yield_periodically(self._pairs.items()):
            await self._entity(await predecessor(self._workspace, old), new)
        ids = {key: it.id for key, it in self._heirs.items() if "." not in key}
        swap = Swap(
            {new: old for old, new in self._pairs.items()}, ids | self._devices, self._device_step
        )
        rewriting = Rewriting(self._uses, self._workspace, swap, vacated=self._set_aside)
        things = [("entity", it) for it in (*self._heirs, *self._pairs.values())]
        things += [("device", it) for it in self._devices]
        await self._planner.add(await rewriting.requests(things, self._held))
        notes = drop_empty(
            entities=self._pairs,
            disabled=truncate(list(self._set_aside.values()), LISTED),
            without_counterpart=truncate(self._unpaired, LISTED),
            warnings=truncate(self._warnings, LISTED),
            stays_behind=_STAYS if self._pairs else None,
            cannot_be_undone=_FINAL if self._pairs else None,
            may_trigger=await may_trigger(self._call, [*self._pairs, *self._pairs.values()]),
            next="Pair more entities with renames: {old: new}." if self._unpaired else None,
        )
        olds, news = (truncate(list(it), 3) for it in (asked, asked.values()))
        return Refactoring(Text("summary.take_over", old=olds, new=news), rewriting, notes)

    async def _pair_entities(self, old: str, new: str) -> None:
        scope, hass = self._call.scope, self._hass
        olds, news = (scope.registries.entities_of_device(it) for it in (old, new))
        if (olds | news) & scope.hidden:
            raise StewardError(Code.DENIED, NOT_OPEN)
        if old in scope.registries.devices:
            found = paired(scope, old, new)
        else:
            gone = gone_entities(self._uses, old)
            entries = (lookups.entity(hass, it) for it in sorted(news))
            olds, found = set(gone), paired_with_gone(gone, list(filter(None, entries)))
        given = {*self._pairs, *self._pairs.values()}
        for pair in found.items():
            if given.isdisjoint(pair) and not self._is_mere_leftover(*pair):
                self._pairs[pair[0]] = pair[1]
        self._unpaired += sorted(olds - self._pairs.keys())

    def _is_mere_leftover(self, old: str, new: str) -> bool:
        """Tell whether two sensors were paired only for lack of others: no device class, and different units."""
        one, other = (lookups.entity(self._hass, it) for it in (old, new))
        if one is None or other is None or one.original_device_class:
            return False
        return one.unit_of_measurement != other.unit_of_measurement

    async def _device(self, old: str, new: str) -> None:
        workspace, kind = self._workspace, KINDS["device"]
        dead, heir = await kind.get(workspace, old), await kind.get(workspace, new)
        if heir is None:
            raise StewardError(Code.INVALID, f"The device {new} cannot be changed.")
        given = gone_device_settings(self._hass, old)
        if dead:
            given = drop_empty(
                **dead.config | {"name": dead.name, "area_id": dead.facts.get("area")}
            )
            await self._change(kind.name, dead, dead.config | {"name": f"{dead.name} (replaced)"})
        given.pop("disabled", None)
        await self._change(kind.name, heir, self._merged(heir.config, given))

    async def _change(self, kind: str, item: Item, after: Mapping[str, Any]) -> None:
        edit = Edit(kind=kind, id=item.id, before=item.config, after=after)
        await self._planner.add([EditRequest(kind=kind, exact=edit)])

    def _merged(self, own: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
        """Lay the old settings over the newcomer's, which keeps its labels and aliases too."""
        merged = {**own, **given}
        for key in ("labels", "aliases"):
            merged[key] = list(dict.fromkeys([*given.get(key, ()), *own.get(key, ())]))
        return merged

    async def _entity(self, old: Predecessor, new_id: str) -> None:
        workspace, hass, old_id = self._workspace, self._hass, old.entity_id
        item, entry = await KINDS["entity"].get(workspace, new_id), lookups.entity(hass, new_id)
        if item is None or entry is None:
            raise StewardError(Code.INVALID, f"{new_id} has no unique id, so its id cannot change.")
        self._require_fit(old_id, entry)
        values = await continuity(hass, old, entry)
        self._warnings += values.warnings
        self._heirs |= dict.fromkeys((old_id, *old.registry_ids), entry)
        staying = {
            "id": old_id,
            "history": sorted((await recorded(hass, [old_id]))[old_id]),
            "areas": [
                [area.id, field]
                for area in workspace.registries.areas.values()
                for field in _AREA_SENSORS
                if getattr(area, field) == old_id
            ],
        }
        giver = await self._step_aside(old, staying) if old.item else old_id
        settings = self._settings(old, item, with_text_names(entry), values.unit)
        # The places that the newcomer ends up in are known only once it is staged.
        await self._planner.add([renaming(item, old_id, settings)])
        store = self._call.context.policy.store
        limits = succession(
            store.settings,
            store.clients.values(),
            (old_id, new_id, giver),
            (
                places_of(workspace, old_id, gone=None if old.item else old.settings),
                places_of(workspace, new_id),
                places_of(workspace, new_id, planned=True),
            ),
        )
        edit = workspace.planned["entity", new_id]
        kept = edit.kept | {TAKE_OVER: staying | {"limits": asdict(limits)}}
        self._planner.note(replace(edit, kept=kept))

    def _require_fit(self, old_id: str, new: er.RegistryEntry) -> None:
        own = entry_of(self._uses, "entity", new.entity_id)
        if not old_id.startswith(f"{new.domain}."):
            message = f"An id keeps its domain, so {new.entity_id} cannot become {old_id}."
        elif own and old_id in own.all_keys:
            message = f"{new.entity_id} is made from {old_id}, so it would use itself."
        else:
            return
        raise StewardError(
            Code.INVALID, message, next="To point its users at the other one, use mode: replace."
        )

    async def _step_aside(self, old: Predecessor, staying: Mapping[str, Any]) -> str:
        """Stage the old entity's move to a spare id, disabled.

        Removing it could not be undone, and its integration would bring it back.
        """
        assert old.item  # noqa: S101
        taken = {*self._workspace.registries.entities, *self._pairs, *self._set_aside.values()}
        aside = ensure_unique_string(f"{old.entity_id[:240]}_replaced", taken)
        self._set_aside[old.entity_id] = aside
        off = {} if old.entry and old.entry.disabled else {"disabled": True}
        kept = {TAKE_OVER: staying}
        await self._planner.add([renaming(old.item, aside, old.item.config | off, kept)])
        return aside

    def _settings(
        self, old: Predecessor, item: Item, entry: er.RegistryEntry, unit: str | None
    ) -> dict[str, Any]:
        """Return the newcomer's settings."""
        own, given = dict(item.config), dict(old.settings)
        if old.item:
            own.pop("hidden", None)
        # People disable what is dead, and do not mean that for its successor.
        if not given.pop("disabled", False):
            own.pop("disabled", None)
        given.pop("unit", None)
        # Home Assistant writes an empty name for one that goes by its renamed device.
        if given.get("name") == "":
            del given["name"]
        if entry.domain != "sensor":
            given.pop("precision", None)
        if old.entry and entry.domain in ("binary_sensor", "cover", "switch"):
            # It says what is behind the contact or the motor, and a garage door is protected by it.
            shown = old.entry.device_class or old.entry.original_device_class
            if shown in DEVICE_CLASSES[entry.domain] and shown != entry.original_device_class:
                given["device_class"] = shown
        if old.entry and self._devices.get(old.entry.device_id or "") != (entry.device_id or ""):
            given |= self._from_device(old.entry, entry)
        config = self._merged(own, given) | drop_empty(unit=unit)
        if (
            entry.device_id
            and config.get("area_id")
            and not (config.get("name") or entry.entity_name)
        ):
            device = self._workspace.registries.devices[entry.device_id]
            if config["area_id"] == lookups.device_area_id(self._hass, device):
                del config["area_id"]
            else:
                # Home Assistant gives an area only to an entity with a name of its own.
                config["name"] = old.item.name if old.item else device_name(device)
        return config

    def _from_device(self, old: er.RegistryEntry, new: er.RegistryEntry) -> dict[str, Any]:
        """Return what the old entity had through a device that is not taken over with it."""
        hass = self._hass
        device = registries.entry(hass, "device", old.device_id or "")
        area, shown = lookups.entity_area_id(hass, old), lookups.friendly_name(hass, old)
        # A device's name is shown before its entity's, which needs to say only the rest.
        prefix = lookups.friendly_name(hass, attr.evolve(new, name="", compat_name=None))
        name = old.name or shown.removeprefix(f"{prefix} ")
        return drop_empty(
            name=name if old.name or name not in (prefix, new.entity_name) else None,
            area_id=area if area != lookups.entity_area_id(hass, new) else None,
            labels=sorted({*old.labels, *(device.labels if device else ())}),
        )

    def _device_step(self, path: Path, old: dict[Any, Any], new: dict[Any, Any]) -> dict[Any, Any]:
        """Point a device's trigger, condition or action at the newcomer, if it can work there."""
        if not (isinstance(old.get("device_id"), str) and "domain" in old):
            return new
        if heir := self._heirs.get(str(old.get("entity_id"))):
            if heir.device_id:
                return new | {"device_id": heir.device_id}
            why = "a device's step needs an entity that belongs to a device"
        elif (device_id := self._devices.get(old["device_id"])) is None:
            return new
        elif "entity_id" in old:
            why = "its entity has no counterpart on the new device"
        else:
            device = self._workspace.registries.devices[device_id]
            entry = lookups.config_entry(self._hass, device.config_entry_id)
            if entry and entry.domain == old["domain"]:
                return new
            why = f"the new device is not of the integration {str(old['domain'])[:60]}"
        self._held.append((path, why))
        return old
