"""Keeping settings and clients. Changed on Home Assistant's loop, read from any thread."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
import logging
from pathlib import Path
import secrets
import time
from typing import Any

import orjson
import probatio

from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_READ_ONLY
from homeassistant.config_entries import SIGNAL_CONFIG_ENTRY_CHANGED, ConfigEntry, ConfigEntryChange
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.storage import Store

from ..compat.storage import NotSavedError, async_save_now
from ..const import DOMAIN, NAME
from ..helpers.damaged_files import copy_aside, remove_with_copies, set_aside
from ..helpers.repairs import async_report
from ..model.caller import Profile
from ..model.errors import Code, StewardError
from ..model.text import Text
from ..model.values import ENTITY_ID
from .bindings import MOBILE_APP, Binding, Limits, Thing, async_things, with_caller_ids
from .credentials import REFRESH_SECONDS, Credential, Grant, has_mark, hashed, new_secret
from .names import Rewrite, Sort, names_in, rewritten
from .settings import Client, Rule, Settings
from .speakers import async_speakers
from .stored import Stored, read_stored
from .succession import SIGNAL_REWRITE

FORMAT_VERSION = 1
_RETIRED_KEPT = 100
_GATHER_SECONDS = 0.25
_ENVELOPE = probatio.Schema(
    probatio.All(
        orjson.loads,
        probatio.Schema(
            {"version": FORMAT_VERSION, "data": dict}, required=True, extra=probatio.ALLOW_EXTRA
        ),
    )
)
_LOGGER = logging.getLogger(__name__)
# The policy decides what a client may call. Home Assistant would refuse a plain user an approved restart.
_GROUPS = {
    Profile.READ: GROUP_ID_READ_ONLY,
    Profile.CONTROL: GROUP_ID_ADMIN,
    Profile.BUILD: GROUP_ID_ADMIN,
}


class PolicyStore:
    """The stored settings, clients and credentials.

    Each attribute is replaced whole, so a reader on another thread never sees half a change.
    """

    def __init__(self, hass: HomeAssistant) -> None:
        self.hass = hass
        self._store = Store[dict[str, Any]](
            hass, FORMAT_VERSION, DOMAIN, private=True, atomic_writes=True
        )
        self._saving = asyncio.Lock()
        self.settings = Settings()
        self.clients: Mapping[str, Client] = {}
        self.credentials: Mapping[str, Credential] = {}
        self.grants: Mapping[str, Grant] = {}
        self.retired: tuple[str, ...] = ()
        """Webhook ids that were revoked. Core would answer them with an empty 200."""
        self.bindings: Mapping[str, Binding] = {}
        self.renames = 0
        """How many entities have got another id since the start."""
        self.is_unsaved = False
        self._is_save_due = False
        self.on_change: list[Callable[[], Awaitable[None]]] = []

    async def async_load(self, *, is_new: bool) -> None:
        """Read the store. One that is damaged or from a newer release is set aside.

        An error of any other sort is raised, and leaves the file as it is.
        """
        async_report(self.hass, "settings_unsaved", None)
        path, in_thread = Path(self._store.path), self.hass.async_add_executor_job
        try:
            if (data := await self._async_stored()) is not None:
                self._take(stored := read_stored(data))
                if stored.damaged:
                    copy = await in_thread(copy_aside, path)
                    _LOGGER.warning("Left out %s. The old file is %s", stored.damaged, copy)
                await self._async_catch_up()
                if stored.damaged or orjson.loads(orjson.dumps(self._data())) != data:
                    await self.async_retry()
                return
            if is_new:
                return
        except probatio.Invalid:
            await in_thread(set_aside, path)
        # The owner's rules are gone with the file, and their absence must not mean "allow".
        self.settings = Settings(read_only=True, llm_api=False)
        async_report(self.hass, "settings_lost", "")
        await self.async_retry()

    async def _async_stored(self) -> Any:
        try:
            return await self._store.async_load()
        except Exception as err:
            if isinstance(err.__cause__, OSError):
                raise err.__cause__ from None
            # Home Assistant raises all sorts of errors for a file that is JSON but no store.
            content = await self.hass.async_add_executor_job(Path(self._store.path).read_bytes)
            _ENVELOPE(content)
            raise

    def _take(self, stored: Stored) -> None:
        self.settings, self.clients, self.retired = stored.settings, stored.clients, stored.retired
        self.credentials, self.grants = stored.credentials, stored.grants
        self.bindings = stored.bindings

    async def _async_catch_up(self) -> None:
        """Apply the renames since the last save, and bind the names that release 1.0.0 stored without bindings."""
        if any(
            place.sort is Sort.CLIENTS and name not in self.clients
            for place, name in names_in(self.settings)
        ):
            speakers = await async_speakers(self.hass, self.clients.values())
            self._tie_callers({it.id: it.name for it in speakers})
        rules = (self._with_entities(it, it.name) for it in self.settings.rules)
        self.settings = replace(self.settings, rules=tuple(rules))
        self._tie()

    @callback
    def _with_entities(self, rule: Rule, text: str) -> Rule:
        """Have an "always allow" follow the entities that a text about its plan names."""
        if not rule.fingerprint or rule.renamed:
            return rule
        known = er.async_get(self.hass).entities
        return replace(rule, renamed={it: it for it in ENTITY_ID.findall(text) if it in known})

    def _tie_callers(self, others: Mapping[str, str] | None = None) -> None:
        callers = {it.id: it.name for it in self.clients.values()}
        self.settings = with_caller_ids(self.settings, {**(others or {}), **callers})

    @callback
    def _tie(self) -> None:
        """Bind every name in the settings to its entity or phone, and forget those that are gone."""
        things = async_things(self.hass)
        self._follow(things, {it.key: own for it in things if (own := self.bindings.get(it.key))})

    def _follow(self, things: Iterable[Thing], bindings: Mapping[str, Binding]) -> None:
        limits = Limits(self.settings, self.clients, bindings).following(things)
        self.bindings = limits.bindings
        self.settings, self.clients = limits.settings, limits.clients

    @callback
    def async_follow_renames(self, entry: ConfigEntry) -> None:
        """Rewrite the settings within each rename's own event, for as long as the entry is loaded.

        Call it before the server starts, so that it hears of a new id before the server's index does.
        """
        hass = self.hass

        @callback
        def follow(thing: Thing, old_name: str | None = None) -> None:
            before = Limits(self.settings, self.clients, self.bindings)
            old = {thing.key: Binding(name=old_name)} if old_name else {}
            self._follow([thing], {**old, **self.bindings})
            self.renames += len(old)
            if before != Limits(self.settings, self.clients, self.bindings) and (
                not self._is_save_due
            ):
                self._is_save_due = True
                # Renames come by the hundred. One that a crash leaves unsaved is found at the start.
                entry.async_create_task(
                    hass, self._async_save_in(_GATHER_SECONDS), eager_start=False
                )

        @callback
        def rewrite(change: Rewrite) -> None:
            before = self.settings, self.clients
            self.settings = rewritten(self.settings, change)
            self.clients = {key: rewritten(it, change) for key, it in self.clients.items()}
            if before != (self.settings, self.clients):
                entry.async_create_task(hass, self._async_save_in(0), eager_start=False)

        @callback
        def entity(event: Event[Any]) -> None:
            data = event.data
            if data["action"] == "remove":
                gone = data["entity_id"]
                self.bindings = {key: it for key, it in self.bindings.items() if it.name != gone}
            elif (data["action"] == "create" or "old_entity_id" in data) and (
                found := er.async_get(hass).async_get(data["entity_id"])
            ):
                follow(Thing.of_entity(found), data.get("old_entity_id"))

        @callback
        def phone(_: ConfigEntryChange, changed: ConfigEntry) -> None:
            if changed.domain == MOBILE_APP:
                follow(Thing.of_phone(changed))

        entry.async_on_unload(hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, entity))
        entry.async_on_unload(async_dispatcher_connect(hass, SIGNAL_CONFIG_ENTRY_CHANGED, phone))
        entry.async_on_unload(async_dispatcher_connect(hass, SIGNAL_REWRITE, rewrite))
        self._tie()

    async def _async_save_in(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        with suppress(NotSavedError):
            await self._async_save()

    def _data(self) -> dict[str, Any]:
        return {
            "settings": asdict(self.settings),
            "clients": [asdict(client) for client in self.clients.values()],
            "retired": self.retired,
            "credentials": {key: asdict(it) for key, it in self.credentials.items()},
            "grants": [asdict(it) for it in self.grants.values()],
            "bindings": {key: asdict(it) for key, it in self.bindings.items()},
        }

    async def _async_write(self) -> None:
        async with self._saving:
            self.is_unsaved, self._is_save_due = True, False
            try:
                await async_save_now(self._store, self._data())
            except NotSavedError as err:
                async_report(self.hass, "settings_unsaved", str(err))
                raise
            self.is_unsaved = False
            async_report(self.hass, "settings_unsaved", None)

    async def async_retry(self) -> None:
        """Try again to save. A Repair stays open for as long as that fails."""
        with suppress(NotSavedError):
            await self._async_write()

    async def _async_save(self) -> None:
        """Save, and notify the listeners even if that fails.

        A full disk must not keep a revoked client in.
        """
        try:
            await self._async_write()
        except NotSavedError as err:
            raise NotSavedError(err.code, Text("error.not_saved", cause=err.message)) from err
        finally:
            for listener in self.on_change:
                await listener()

    async def async_update_settings(self, **fields: Any) -> None:
        """Change settings. They apply from the next call on."""
        await self.async_put_settings(replace(self.settings, **fields))

    async def async_put_settings(self, settings: Settings) -> None:
        """Replace the settings."""
        self.settings = settings
        self._tie_callers()
        self._tie()
        await self._async_save()

    async def async_always_allow(self, rule: Rule, about: str) -> None:
        """Add an "always allow", once. It follows the entities that `about` names."""
        rules = self.settings.rules
        if not any(
            it.is_consent and not it.expired
            for it in rules
            if (it.fingerprint, it.clients) == (rule.fingerprint, rule.clients)
        ):
            await self.async_update_settings(rules=(*rules, self._with_entities(rule, about)))

    def client(self, client_id: str) -> Client:
        """Look up a client."""
        if client_id not in self.clients:
            raise StewardError(Code.NOT_FOUND, Text("error.no_client"))
        return self.clients[client_id]

    def by_webhook(self, webhook_id: str) -> Client | None:
        """Find the client of a webhook id, comparing in constant time."""
        given = webhook_id.encode(errors="replace")
        return next(
            (
                it
                for it in self.clients.values()
                if it.webhook_id and secrets.compare_digest(it.webhook_id.encode(), given)
            ),
            None,
        )

    def by_user(self, user_id: str | None) -> Client | None:
        """Find the client that a Home Assistant user was made for."""
        return next((it for it in self.clients.values() if it.user_id == user_id), None)

    def by_key(self, key: str) -> Client | None:
        """Find the client that a bearer key belongs to."""
        wanted = hashed(key)
        found = (
            self.clients.get(client_id)
            for client_id, it in self.credentials.items()
            if it.secret_hash == wanted
        )
        return next((it for it in found if it and it.auth == "key"), None)

    def former_holder(self, secret: str) -> Client | None:
        """Find the client that a refused URL, key or token was made for. This proves nothing."""
        return next((it for it in self.clients.values() if has_mark(secret, it.id)), None)

    async def async_create_client(self, name: str, profile: Profile, **fields: Any) -> Client:
        """Add a client, with a user that has no way to sign in."""
        client_id, auth = secrets.token_hex(6), fields.get("auth", "webhook")
        client = Client(
            id=client_id,
            name=name,
            profile=profile,
            webhook_id=new_secret(client_id)[0] if auth == "webhook" else "",
            user_id=await self._async_new_user(name, profile),
            created=time.time(),
            **fields,
        )
        try:
            return await self._async_put(client)
        except NotSavedError as err:
            # Nobody will be told its secret.
            with suppress(NotSavedError):
                await self.async_revoke(client.id)
            message = Text("error.no_client_made", cause=str(err.__cause__))
            raise NotSavedError(err.code, message) from err

    async def async_update_client(self, client_id: str, **fields: Any) -> Client:
        """Change a client, and its user to match."""
        client = replace(self.client(client_id), **fields)
        try:
            return await self._async_put(client)
        finally:
            if user := await self.hass.auth.async_get_user(client.user_id):
                await self.hass.auth.async_update_user(
                    user, name=_user_name(client.name), group_ids=[_GROUPS[client.profile]]
                )

    async def async_rotate(self, client_id: str) -> tuple[Client, str | None]:
        """Revoke all of a client's credentials, and give it a new URL, key or secret if it had one."""
        client = self.client(client_id)
        self._retire(client)
        if known := self.credentials.get(client_id):
            return client, await self.async_new_secret(client_id, known.redirect_uris)
        return await self._async_put(
            replace(client, webhook_id=client.webhook_id and new_secret(client_id)[0])
        ), None

    async def async_new_secret(self, client_id: str, redirect_uris: tuple[str, ...]) -> str:
        """Give a client a bearer key, or a preset OAuth client its secret."""
        secret, secret_hash = new_secret(client_id)
        self.credentials = {
            **self.credentials,
            client_id: Credential(secret_hash=secret_hash, redirect_uris=redirect_uris),
        }
        await self._async_save()
        return secret

    async def async_put_grant(self, grant: Grant) -> None:
        """Keep a sign-in's new tokens, and forget the sign-ins that have run out."""
        alive = {
            key: it for key, it in self.grants.items() if it.issued + REFRESH_SECONDS > time.time()
        }
        self.grants = alive | {grant.id: grant}
        # The old token is spent, so withholding the new ones would end the sign-in at once.
        with suppress(NotSavedError):
            await self._async_save()

    async def async_drop_grants(self, grant_ids: Container[str]) -> None:
        """End sign-ins."""
        self.grants = {key: it for key, it in self.grants.items() if key not in grant_ids}
        await self._async_save()

    async def async_revoke(self, client_id: str) -> None:
        """Remove a client and its user."""
        client = self.client(client_id)
        self._retire(client)
        self.clients = {key: it for key, it in self.clients.items() if key != client_id}
        self.credentials = {key: it for key, it in self.credentials.items() if key != client_id}
        try:
            await self._async_save()
        finally:
            if user := await self.hass.auth.async_get_user(client.user_id):
                await self.hass.auth.async_remove_user(user)

    async def async_remove(self) -> None:
        """Remove the store, and the clients' users, which a damaged one no longer names."""
        for user in await self.hass.auth.async_get_users():
            if user.system_generated and (user.name or "").endswith(_user_name("")):
                await self.hass.auth.async_remove_user(user)
        await self._store.async_remove()
        await self.hass.async_add_executor_job(remove_with_copies, Path(self._store.path))

    async def async_mend_users(self) -> None:
        """Recreate the clients' users that are missing, as after a crash before Home Assistant saved them."""
        for client in list(self.clients.values()):
            if await self.hass.auth.async_get_user(client.user_id) is None:
                user_id = await self._async_new_user(client.name, client.profile)
                with suppress(NotSavedError):
                    await self._async_put(replace(client, user_id=user_id))

    async def _async_new_user(self, name: str, profile: Profile) -> str:
        user = await self.hass.auth.async_create_system_user(
            _user_name(name), group_ids=[_GROUPS[profile]]
        )
        return user.id

    async def _async_put(self, client: Client) -> Client:
        self.clients = {**self.clients, client.id: client}
        self._tie_callers()
        self._tie()
        await self._async_save()
        return client

    def _retire(self, client: Client) -> None:
        self.grants = {key: it for key, it in self.grants.items() if it.client_id != client.id}
        if client.webhook_id:
            self.retired = (*self.retired, client.webhook_id)[-_RETIRED_KEPT:]


def _user_name(name: str) -> str:
    return f"{name} ({NAME})"
