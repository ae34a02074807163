"""Where pictures come from: cameras, image entities and a browser that someone else runs."""

from importlib import import_module

from yarl import URL

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ..model.errors import Code, StewardError
from .hop import run_on
from .logs import has_supervisor
from .supervisor import ask
from .web import fetch

PUPPET_PORT = 10000
_MOST_BYTES = 16 * 1024 * 1024


async def frame(hass: HomeAssistant, entity_id: str) -> bytes:
    """Return what a camera or image entity shows, whole: given a size, it is scaled on HA's loop."""
    component = import_module(f"homeassistant.components.{entity_id.partition('.')[0]}")

    async def read() -> bytes:
        try:
            return bytes((await component.async_get_image(hass, entity_id)).content)
        except HomeAssistantError as err:
            raise StewardError(Code.UNAVAILABLE, f"{entity_id} gave no picture. {err}") from err

    return await run_on(hass.loop, read())


async def _puppet(hass: HomeAssistant) -> URL:
    apps = await ask(hass, lambda it: it.addons.list()) if has_supervisor(hass) else []
    slug = next(
        (it.slug for it in apps if it.slug.endswith("_puppet") and it.state == "started"), ""
    )
    if not slug:
        raise StewardError(
            Code.UNAVAILABLE,
            "Screenshots need the Puppet app running, or a screenshot URL in the owner's settings.",
        )
    app = await ask(hass, lambda it: it.addons.addon_info(slug))
    return URL.build(scheme="http", host=str(app.ip_address), port=PUPPET_PORT)


async def screenshot(
    hass: HomeAssistant, service: str, page: list[str], query: dict[str, str]
) -> bytes:
    """Have the service at the owner's URL, or else the Puppet app, open a page."""
    base = URL(service) if service else await _puppet(hass)
    url = base.joinpath(*page).with_query({**base.query, **query})
    answer = await fetch("GET", url, most=_MOST_BYTES)
    if answer.status != 200:
        raise StewardError(
            Code.FAILED, f"The screenshot service answered {answer.status}. Its log says why."
        )
    return answer.body
