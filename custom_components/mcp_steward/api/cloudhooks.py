"""Replacing a secret URL that was turned on as a Nabu Casa cloudhook.

Home Assistant offers a cloudhook for every webhook, and `cloud/status` then shows that webhook's
id to all users, administrators or not. The id is all that a client's URL has for a secret.
"""

from contextlib import suppress
from typing import Any

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_when_setup

from ..compat.storage import NotSavedError
from ..compat.webhooks import async_cloudhook_ids, async_listen_cloud
from ..const import DOMAIN
from ..policy.credentials import hashed
from .webhook import async_get_webhooks

_CLOUD = "cloud"
_REPAIR = "cloudhook"


@callback
def async_register(hass: HomeAssistant) -> None:
    """Check now and whenever the cloud's preferences change, if the cloud is ever set up."""

    async def check(_: Any) -> None:
        await async_replace_exposed_urls(hass)

    async def follow(*_: Any) -> None:
        async_listen_cloud(hass, check)
        await check(None)

    async_when_setup(hass, _CLOUD, follow)


async def async_replace_exposed_urls(hass: HomeAssistant) -> None:
    """Give each client that has a cloudhook a new URL, and tell the owner in a Repair."""
    backend, cloudhooks = async_get_webhooks(hass).backend, async_cloudhook_ids(hass)
    if backend is None or cloudhooks is None:
        return
    store, exposed = backend[0], cloudhooks - {""}
    # One at a time, since another check may replace the next while this one is saved.
    while client := next((it for it in store.clients.values() if it.webhook_id in exposed), None):
        ir.async_create_issue(
            hass,
            DOMAIN,
            f"{_REPAIR}_{client.id}",
            data={"webhook": hashed(client.webhook_id)},
            is_fixable=False,
            is_persistent=True,
            severity=ir.IssueSeverity.ERROR,
            translation_key=_REPAIR,
            translation_placeholders={"cause": client.name.replace("`", "'")},
        )
        # The old URL ends even if the disk is full, and the next start would find it again.
        with suppress(NotSavedError):
            await store.async_rotate(client.id)
    still_on = set(map(hashed, async_cloudhook_ids(hass) or ()))
    for (domain, key), issue in list(ir.async_get(hass).issues.items()):
        is_ours = (domain, issue.translation_key) == (DOMAIN, _REPAIR)
        if is_ours and (issue.data or {}).get("webhook") not in still_on:
            ir.async_delete_issue(hass, DOMAIN, key)
