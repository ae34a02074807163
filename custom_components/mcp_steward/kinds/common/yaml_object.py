"""What automations, scripts and scenes share: they live in YAML, and each is one entity."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar, override

from homeassistant.core import Context
from homeassistant.util import ensure_unique_string, slugify

from ...automation.behavior import Behavior, Revision
from ...automation.references import references
from ...compat import loading, lookups
from ...compat.blueprints import async_fill_in
from ...compat.components import require_loaded
from ...compat.storage import save
from ...config_files import Located, id_of, unnumbered
from ...helpers.thread_bridge import call_on, compute, run_on, yield_periodically
from ...model import limits
from ...model.errors import Code, StewardError
from ...model.near import nearest
from ...model.trees import at
from ...model.validation import ValidationIssue
from ...model.values import ENTITY_ID, drop_empty, encode
from ...yamledit import same
from ..base import Edit, Impact, Item, Kind, Workspace
from .blueprint_files import blueprint_file, blueprint_paths
from .ineffective import ineffective
from .yaml_identity import Identified, identify, identify_all, name_of

_COPIES = "copies"
"""In a deletion's `kept`: how many objects just like it stay in the file."""
_TRIGGERS = ("triggers", "trigger", "use_blueprint")


class YamlObject(Kind):
    """Base class of automations, scripts and scenes.

    Each is edited in the file that holds it, and loaded without reloading the others.
    """

    has_body = True
    is_yaml_domain = True
    names_entity = True
    movable = True
    name_key: ClassVar[str] = "alias"
    keyed_by_id: ClassVar[bool] = True
    parse: ClassVar[Callable[[Mapping[str, Any]], Behavior]]

    def _item(self, workspace: Workspace, found: Identified) -> Item:
        located = found.located
        state = workspace.hass.states.get(found.entity_id or "")
        return Item(
            id=found.id,
            name=name_of(self.name, located.data) or located.key or "",
            config={} if located.data is None else located.data,
            entity_id=found.entity_id,
            file=located.file,
            line=located.line,
            facts=drop_empty(
                state="not loaded" if not state else None if self.name == "scene" else state.state,
                last_triggered=state.attributes.get("last_triggered") if state else None,
                shared_id=None if located.key == found.id else located.key,
            ),
        )

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        return [
            self._item(workspace, it)
            async for it in yield_periodically(identify_all(workspace, self.name))
        ]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        is_entity = item_id.startswith(f"{self.name}.")
        entry = lookups.entity(workspace.hass, item_id) if is_entity else None
        own_key = str(entry.unique_id) if entry else item_id
        for key in dict.fromkeys((own_key, unnumbered(own_key), None)):
            group = identify(workspace, self.name, key)
            for found in group:
                if item_id in (found.id, found.entity_id):
                    return self._item(workspace, found)
            if key == item_id and len(group) > 1:
                raise StewardError(
                    Code.AMBIGUOUS,
                    f"More than one {self.name} has the id '{key}'. Use one of these ids.",
                    candidates=[it.id for it in group],
                    places=[f"{it.located.file}:{it.located.line}" for it in group],
                )
        return None

    def _key(self, edit: Edit, config: Any) -> str | None:
        """The id under which Home Assistant knows the object with this config."""
        if not self.keyed_by_id:
            return unnumbered(edit.id)
        return id_of(config if config is not None else edit.before or edit.after)

    def _matches(self, workspace: Workspace, edit: Edit, *, before: bool) -> list[Identified]:
        """Return the objects that fit one side of an edit, the likeliest first."""
        config = edit.before if before else edit.after
        file = edit.moved_from if before and edit.moved_from else edit.file
        if config is None:
            return []
        key = self._key(edit, config)
        group = identify(workspace, self.name, key)
        if key is not None and len(group) == 1 and not edit.id.startswith(f"{key}#"):
            return group
        equal = [
            it for it in group if it.located.file == file and same(it.located.data or {}, config)
        ]
        return sorted(equal, key=lambda it: it.id != edit.id)

    @override
    async def current(self, workspace: Workspace, edit: Edit) -> Item | None:
        copies = (edit.kept or {}).get(_COPIES, 0)
        for before in (False, True):
            if len(found := self._matches(workspace, edit, before=before)) > copies:
                return self._item(workspace, found[0])
        return None

    @override
    def problems(self, workspace: Workspace) -> list[str]:
        return [it.message for it in workspace.files.problems]

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        # Derived from the name, so that an approved plan, made again, comes out the same.
        if self.keyed_by_id and config.get("id"):
            return str(config["id"])
        stem = slugify(str(config.get(self.name_key) or self.name))[:60]
        for number in range(1, 10_000):
            key = stem if number == 1 else f"{stem}_{number}"
            if not workspace.files.find(self.name, key) and not loading.entity_of(
                workspace.hass, self.name, key
            ):
                break
        return key

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        require_loaded(workspace.hass, self.name)
        files, after = workspace.files, edit.after
        if after is not None and len(encode(after)) > limits.BODY_BYTES:
            raise StewardError(Code.LIMIT, f"One {self.name} is at most {limits.BODY_BYTES} bytes.")
        if edit.before is None:
            if self.keyed_by_id and "id" not in after and edit.restoring:
                raise StewardError(
                    Code.CONFLICT,
                    f"{edit.file} has changed where this {self.name} stood, and it has no id.",
                )
            added = await compute(files.add, self.name, edit.id, after, edit.file)
            return replace(edit, after=added.data, file=added.file)
        if not (matches := self._matches(workspace, edit, before=True)):
            raise StewardError(Code.CONFLICT, f"That {self.name} is no longer in {edit.file}.")
        found = matches[0].located
        if after is None:
            files.remove(found)
            kept = (edit.kept or {}) | {_COPIES: len(matches) - 1}
            return replace(edit, file=found.file, kept=kept)
        after, was_in = self._with_id(workspace, found, edit), found.file
        if edit.moved_from and edit.file and files.overlay.confined(edit.file) != found.file:
            found = files.move(found, edit.file)
        moved_from = was_in if was_in != found.file else None
        after = (await compute(files.update, found, after, data=edit.before)).data
        return replace(edit, after=after, file=found.file, moved_from=moved_from)

    def _with_id(self, workspace: Workspace, found: Located, edit: Edit) -> Any:
        if not self.keyed_by_id or edit.restoring:
            return edit.after
        key = id_of(edit.after)
        if key not in (None, found.key):
            if found.key == edit.id:
                raise StewardError(
                    Code.INVALID,
                    f"The id of a {self.name} stays '{found.key}': its entity and history hang on it.",
                )
            if workspace.files.find(self.name, key):
                raise StewardError(Code.CONFLICT, f"The id '{key}' is taken.")
        elif found.key is not None:
            rest = {name: it for name, it in edit.after.items() if name != "id"}
            return {"id": found.data["id"]} | rest
        return edit.after

    async def plain(self, workspace: Workspace, file: str | None, config: Any) -> Any:
        """Return a config as it would run: tags resolved, and its blueprint filled in."""
        resolved = workspace.files.resolve(file or "configuration.yaml", config)
        return (
            await self.filled_in(workspace, resolved) if "use_blueprint" in resolved else resolved
        )

    async def filled_in(self, workspace: Workspace, config: Any) -> Any:
        """Return a config with its blueprint, as it is staged, in place of the inputs."""
        use = config["use_blueprint"]
        path = str(use.get("path") if isinstance(use, dict) else use)
        file = blueprint_file(f"{self.name}/{path}")
        if workspace.files.read(file) is None:
            near = nearest(
                path, (it.partition("/")[2] for it in blueprint_paths(workspace, self.name))
            )
            raise StewardError(Code.NOT_FOUND, f"No blueprint '{path}'.", did_you_mean=near)
        return await call_on(
            workspace.hass.loop,
            async_fill_in,
            self.name,
            workspace.files.document(file).data,
            config,
        )

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        hass = workspace.hass
        try:
            config = await self.plain(workspace, edit.file, edit.after)
        except StewardError as err:
            return [
                ValidationIssue(
                    str(err),
                    ("use_blueprint",) if "use_blueprint" in edit.after else (),
                    err.details.get("did_you_mean", ()),
                )
            ]
        issues = await run_on(
            hass.loop, loading.async_issues(hass, self.name, unnumbered(edit.id), config)
        )
        issues += await self._stranded(workspace, edit)
        issues += self._ineffective(workspace, edit)
        if "use_blueprint" not in edit.after:
            return issues
        return [
            it if it.path and it.path[0] in edit.after else replace(it, path=("use_blueprint",))
            for it in issues
        ]

    def _ineffective(self, workspace: Workspace, edit: Edit) -> Iterable[ValidationIssue]:
        path = at(edit.after, ("use_blueprint", "path"))
        file = path and blueprint_file(f"{self.name}/{path}")
        blueprint = workspace.files.document(file).data if file else {}
        return ineffective(edit.before or {}, edit.after, blueprint)

    @override
    def warnings(self, workspace: Workspace, edit: Edit) -> list[str]:
        key = None if edit.after is None else self._key(edit, edit.after)
        found = () if key is None else workspace.files.find(self.name, key)
        if not self.keyed_by_id and any(
            isinstance(it, int) for own in found for it in own.path[-1:]
        ):
            return [f"{edit.id}: Home Assistant skips it at a start, until its key is in quotes."]
        if len(found) < 2:
            return []
        return [f"{edit.id}: Home Assistant runs only one {self.name} with the id '{key}'."]

    async def _stranded(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        """Return an issue if a new name would break the object's users.

        Without an id, its entity id follows its name.
        """
        old_name = (
            edit.before.get(self.name_key)
            if edit.before and self._key(edit, edit.before) is None
            else None
        )
        if old_name is None or slugify(str(old_name)) == slugify(
            str(edit.after.get(self.name_key))
        ):
            return []
        entity_id = self._entity_id(workspace, edit)
        for domain in loading.PLATFORMS:
            async for user in yield_periodically(workspace.files.objects(domain)):
                if any(it.id == entity_id for it in references(user.data)):
                    message = (
                        f"Renaming it changes {entity_id}, which {user.file}:{user.line} uses. "
                        "Give it an id first."
                    )
                    return [ValidationIssue(message, (self.name_key,))]
        return []

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        owner = self._entity_id(workspace, edit)
        before = await self.behavior(workspace.fresh(), edit.file, edit.before)
        after = await self.behavior(workspace, edit.file, edit.after)
        # Loading it again ends a run that is under way, whatever was changed.
        state = workspace.hass.states.get(owner)
        running = bool(state and state.attributes.get("current"))
        revisions = [Revision(owner, before, after, interrupts=running)]
        for config in self.successors(workspace, edit):
            heir = await self.behavior(workspace, edit.file, config)
            revisions.append(Revision(owner, None, heir, by_owner=True))
        return Impact(revisions=revisions)

    def successors(self, workspace: Workspace, edit: Edit) -> list[Any]:
        """Return the config that starts to run because this object moves or gives up a shared id."""
        key = self._shared_id(workspace, edit)
        keeps_id = edit.after is not None and self._key(edit, edit.after) == key
        if key is None or (keeps_id and not edit.moved_from):
            return []
        return [workspace.files.find(self.name, key)[0].data]

    async def behavior(
        self, workspace: Workspace, file: str | None, config: Any
    ) -> Behavior | None:
        """Return what a config does when it runs. One that cannot be resolved cannot run."""
        if config is not None:
            with suppress(StewardError):
                return type(self).parse(await self.plain(workspace, file, config))
        return None

    def _entity_id(self, workspace: Workspace, edit: Edit) -> str:
        """The entity that the object has, or would most likely get."""
        config = edit.before or edit.after
        key, name = self._key(edit, config), str(config.get(self.name_key) or "")
        if key is None:
            before = Workspace(workspace.registries, workspace.sources)
            before.files = workspace.files.unedited()
            known = next((it.entity_id for it in self._matches(before, edit, before=True)), None)
        else:
            removed = lookups.deleted_entity(
                workspace.hass, self.name, loading.PLATFORMS[self.name], key
            )
            known = loading.entity_of(workspace.hass, self.name, key) or (
                removed.entity_id if removed else None
            )
        taken = workspace.registries.by_domain[self.name]
        return known or ensure_unique_string(
            f"{self.name}.{slugify(name) if self.keyed_by_id else key}", taken
        )

    @override
    def provides(self, workspace: Workspace, edit: Edit) -> Iterable[tuple[str, str]]:
        if edit.after is None and self._shared_id(workspace, edit):
            return []
        return [("entity", self._entity_id(workspace, edit))]

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        hass = workspace.hass
        old, new = (self._version(workspace, edit, it) for it in (edit.before, edit.after))
        # It is here only because it names a renamed entity by its registry id.
        new = replace(
            new, anew=edit.restoring and not edit.moved_from and same(edit.before, edit.after)
        )
        if shared := self._shared_id(workspace, edit):
            await self._load_first(workspace, shared)
            if new.config is not None and new.key != shared:
                old = loading.Version(new.key, None)
            elif old.config is not None and old.key != shared:
                new = loading.Version(old.key, None)
            else:
                return edit
        entity, errors = await run_on(hass.loop, loading.async_load(hass, self.name, old, new))
        if edit.restoring or entity is None:
            return edit
        if not entity.available and not await self._was_faulty(workspace, edit):
            raise StewardError(
                Code.FAILED,
                f"Home Assistant loaded the {self.name} as unavailable; its log has the cause.",
            )
        # A trigger whose integration is down should not block an edit of something else.
        if errors and not await self._failed_before(workspace, old, new, errors):
            raise StewardError(Code.FAILED, f"It would never fire. {errors[0]}")
        return edit

    async def _failed_before(
        self,
        workspace: Workspace,
        old: loading.Version,
        new: loading.Version,
        errors: list[str],
    ) -> bool:
        """Tell whether triggers that do not attach are no fault of the edit's."""
        if old.config is None:
            return False
        sides = [[it.config.get(key) for key in _TRIGGERS] for it in (old, new)]
        if sides[0] == sides[1]:
            return True
        if len({ENTITY_ID.sub("", encode(it).decode()) for it in sides}) > 1:
            return False
        # Only entity ids differ. After a rename they are the same entities, and the old ids are gone.
        if any(
            it.kind == "entity" and "entity_id" in (it.before or ())
            for it in workspace.planned.values()
        ):
            return True
        # Loading the old one shows whether it failed too.
        hass = workspace.hass
        _, known = await run_on(hass.loop, loading.async_load(hass, self.name, new, old))
        await run_on(hass.loop, loading.async_load(hass, self.name, old, new))
        return set(errors) <= set(known)

    def _shared_id(self, workspace: Workspace, edit: Edit) -> str | None:
        """Return the id that the object, before or after the edit, shares with another."""
        for config in (edit.before, edit.after):
            if config is not None and (key := self._key(edit, config)) is not None:
                is_own = edit.after is not None and self._key(edit, edit.after) == key
                if len(workspace.files.find(self.name, key)) > is_own:
                    return key
        return None

    async def _load_first(self, workspace: Workspace, key: str) -> None:
        """Of the objects that share an id, run the one that a restart would."""
        hass, files = workspace.hass, workspace.files
        first, *others = files.find(self.name, key)
        if self.keyed_by_id or not others:
            config = files.resolve(first.file, first.data)
        else:
            config = await run_on(hass.loop, loading.async_merged_script(hass, key))
        version = loading.Version(key, config)
        await run_on(hass.loop, loading.async_load(hass, self.name, version, version))

    def _version(self, workspace: Workspace, edit: Edit, config: Any) -> loading.Version:
        key, namesakes = self._key(edit, config), 0
        if key is None and config is not None:
            name = name_of(self.name, config)
            names = [name_of(self.name, it.data) for it in workspace.files.find(self.name, None)]
            is_written = edit.after is not None and self._key(edit, edit.after) is None
            namesakes = names.count(name) - (is_written and name == name_of(self.name, edit.after))
        # The old config is needed only to recognise it, and may name a secret that is gone.
        with suppress(*(() if config is edit.after else (StewardError,))):
            file = edit.moved_from if config is not edit.after else None
            config = workspace.files.resolve(file or edit.file or "", config)
        return loading.Version(key, config, namesakes)

    async def _was_faulty(self, workspace: Workspace, edit: Edit) -> bool:
        return edit.before is not None and bool(await self.check(workspace, edit.reversed()))

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        # A crash would otherwise leave a removed one behind as an orphan, or give a new one another id.
        if any(it.before is None or it.after is None for it in edits):
            await save(workspace.hass, lookups.registry(workspace.hass, "entity"))
