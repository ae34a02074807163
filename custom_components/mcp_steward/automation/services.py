"""What is known about a service apart from the entities it acts on."""

from fnmatch import translate
from functools import lru_cache
import re

from homeassistant.core import HomeAssistant

from ..compat import lookups
from ..const import DOMAIN
from ..index.registries import RegistryIndex
from ..index.targets import TARGET_KEYS
from ..model.effects import ANY, ANY_SERVICE, INSTALL, Effect, Hazard
from .templates.values import Pattern, Value, texts_in


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns.split())))


_HAZARDS = {
    Hazard.FORBIDDEN: _any_of(f"{DOMAIN}.* auth.*"),
    Hazard.CAMERA: _any_of("camera.snapshot camera.record camera.play_stream image.snapshot"),
    Hazard.CODE: _any_of(
        "shell_command.* python_script.* pyscript.* command_line.reload hassio.addon_stdin "
        "hassio.app_stdin"
    ),
    Hazard.DISRUPTIVE: _any_of(
        "homeassistant.restart homeassistant.stop homeassistant.set_location update.install "
        "recorder.purge* recorder.disable hassio.restore_* hassio.host_*"
    ),
    # Free text and raw commands can say anything to anything, whatever their target.
    Hazard.UNRESOLVED: _any_of(
        "conversation.process ai_task.* assist_satellite.start_conversation mqtt.publish "
        "zha.* zwave_js.* matter.* knx.* deconz.* modbus.write_* rflink.send_command"
    ),
}
# It comes with a radio, but is an ordinary command to its target.
_NOT_RAW = ("matter.water_heater_boost",)
_HARMLESS = _any_of(
    "notify.* persistent_notification.* *.reload logbook.log system_log.write logger.set_* "
    "homeassistant.update_entity homeassistant.check_config homeassistant.reload_* "
    "homeassistant.save_persistent_states frontend.set_theme frontend.reload_themes "
    "lovelace.reload_resources shopping_list.* recorder.enable recorder.get_statistics "
    "backup.create tts.clear_cache weather.get_forecasts "
    "calendar.get_events todo.get_items schedule.get_schedule zwave_js.ping zwave_js.refresh_value "
    # Messengers that have services of their own.
    "*.send_message *.send_sms *.send_photo *.send_image *.send_notification ntfy.publish "
    "telegram_bot.send_* telegram_bot.edit_* telegram_bot.delete_message "
    "telegram_bot.answer_callback_query telegram_bot.set_message_reaction"
)
# Our own, which only read, and only what every client may see.
_REPORTS = (f"{DOMAIN}.audit", f"{DOMAIN}.brief")
_WRITES_FILES = _any_of("camera.snapshot camera.record image.snapshot downloader.download_file")
# These act on the entities in their data and on nothing else.
_BY_DATA = _any_of("tts.*_say scene.apply scene.create")
_KINDS = {
    "update": _any_of("update.*"),
    "backup": _any_of("backup.* hassio.backup_* hassio.restore_*"),
    "system": _any_of(
        "homeassistant.restart homeassistant.stop homeassistant.reload_all "
        "homeassistant.reload_core_config hassio.host_*"
    ),
}

_EVENTS = {
    "logbook_entry": _any_of("logbook.log"),
    "system_log_event": _any_of("system_log.write"),
    "persistent_notification": _any_of("persistent_notification.* notify.persistent_notification"),
    "shopping_list_updated": _any_of("shopping_list.*"),
    "themes_updated": _any_of("frontend.set_theme frontend.reload_themes"),
}
_RAW_REMOTE = re.compile(r"^b64:|garage|gate|door|lock|alarm", re.IGNORECASE)

READS = frozenset(
    {
        *("calendar.get_events", "schedule.get_schedule", "timer_list.get_timers"),
        *("todo.get_items", "weather.get_forecasts"),
        *("media_player.browse_media", "media_player.search_media"),
    }
)
"""These only read. That a service gives a response does not say so: some that do also act."""
GENERIC = frozenset({"homeassistant.turn_on", "homeassistant.turn_off", "homeassistant.toggle"})
"""These call the service of the same name in each entity's own domain."""


@lru_cache(maxsize=1024)
def is_harmless(service: str) -> bool:
    """Tell whether the service controls no device, whatever its target and data."""
    if service in _REPORTS:
        return True
    return _HARMLESS.match(service) is not None and hazard_of(service) in (None, Hazard.UNRESOLVED)


@lru_cache(maxsize=1024)
def hazard_of(service: str) -> Hazard | None:
    """Return the danger that the service has in itself."""
    if service.endswith(".reload") and service.startswith(("shell_command.", "python_script.")):
        return None
    if service in _NOT_RAW:
        return None
    return next((hazard for hazard, names in _HAZARDS.items() if names.match(service)), None)


@lru_cache(maxsize=1024)
def kind_of(service: str) -> str | None:
    """Return the kind whose operation the service is, so that rules on that kind apply."""
    return next((kind for kind, names in _KINDS.items() if names.match(service)), None)


def updates_system(registries: RegistryIndex, effect: Effect) -> bool:
    """Tell whether the effect installs Core, the OS or the Supervisor, or could turn out to."""
    if effect.action not in (INSTALL, ANY_SERVICE):
        return effect.hazard is Hazard.SYSTEM
    target = effect.entity_id or ""
    is_open = effect.action == ANY_SERVICE or target.endswith(ANY)
    candidates = registries.by_domain["update"] if is_open else (target,)
    return any(_is_system_update(registries.hass, it) for it in candidates)


def hazard_in_data(service: str, data: Value) -> Hazard | None:
    """Return the danger of a service that is ordinary with other data."""
    is_raw = service == "remote.send_command" and any(
        isinstance(it, Pattern) or _RAW_REMOTE.search(it.value)
        for it in texts_in(data, TARGET_KEYS)
    )
    return Hazard.UNRESOLVED if is_raw else None


@lru_cache(maxsize=1024)
def events_of(service: str) -> tuple[str, ...]:
    """Return the events that a service fires."""
    return tuple(event for event, names in _EVENTS.items() if names.match(service))


def adds_anew(hass: HomeAssistant, platform: str, entity_id: str) -> bool:
    """Tell whether an integration has a reload that can remove an entity and add it again.

    Helpers, automations and the like, whose integration is their domain, stay in place.
    """
    return not entity_id.startswith(f"{platform}.") and "reload" in lookups.services(hass, platform)


def acts_by_data(service: str) -> bool:
    """Tell whether a service without a target reaches only the entities in its data."""
    return _BY_DATA.match(service) is not None


def writes_files(service: str, platform: str | None) -> bool:
    """Tell whether the service writes a file, so that rules on files apply."""
    return platform == "file" or _WRITES_FILES.match(service) is not None


def _is_system_update(hass: HomeAssistant, entity_id: str) -> bool:
    """Tell whether the entity updates Core, the OS or the Supervisor, whatever it is called."""
    entry = lookups.entity(hass, entity_id)
    prefixes = ("home_assistant_core_", "home_assistant_os_", "home_assistant_supervisor_")
    return entry is not None and entry.platform == "hassio" and entry.unique_id.startswith(prefixes)
