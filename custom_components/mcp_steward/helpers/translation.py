"""Loading a language, for showing texts to the owner."""

from functools import partial

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import device_registry as dr, entity_registry as er
from homeassistant.helpers.translation import async_get_translations

from ..const import DOMAIN
from ..model.text import CATEGORY, Translator
from ..model.values import REGISTRY_ID

_BORROWED = ("title", "services", "entity_component", "triggers", "conditions")


async def async_get_translator(
    hass: HomeAssistant, language: str | None = None, *, with_core: bool = False
) -> Translator:
    """Return a translator into a viewer's language, or else into the home's.

    `with_core` adds Home Assistant's own names for actions and states, which changes are worded with.
    """
    # We have no regional variants, and for one that is missing Home Assistant gives English.
    base = (language or hass.config.language).partition("-")[0]
    strings = dict(await async_get_translations(hass, base, CATEGORY, [DOMAIN]))
    for category in _BORROWED if with_core else ():
        strings |= await async_get_translations(hass, base, category)
    return Translator(strings, partial(async_name_of, hass))


@callback
def async_name_of(hass: HomeAssistant, identifier: str) -> str | None:
    """Return the name of the entity or the device that has this id, if there is one."""
    entities = er.async_get(hass)
    if REGISTRY_ID.fullmatch(identifier):
        if device := dr.async_get(hass).async_get(identifier):
            return device.name_by_user or device.name
        identifier = er.async_resolve_entity_id(entities, identifier) or ""
    if "." not in identifier or not identifier.islower():
        return None
    if state := hass.states.get(identifier):
        return state.name
    entry = entities.async_get(identifier)
    return (entry and er.async_get_full_entity_name(hass, entry)) or None
