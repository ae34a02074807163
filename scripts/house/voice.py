"""What a home with voice satellites has beside the family's devices, added to a running house."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from unittest.mock import patch

from homeassistant.components import assist_satellite, intent, media_player, vacuum, weather
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.components.timer_list import InMemoryTimerListEntity
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr, entity_registry as er
from homeassistant.helpers.entity import Entity
from homeassistant.helpers.entity_component import DATA_INSTANCES
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util, slugify

_LIBRARY = ("Harbour Songs", "Evening Jazz")
_DAYS = (("cloudy", 9), ("rainy", 12), ("sunny", 15))


class _Satellite(assist_satellite.AssistSatelliteEntity):
    _attr_supported_features = assist_satellite.AssistSatelliteEntityFeature.ANNOUNCE

    def __init__(self, heard: list[tuple[str, str]]) -> None:
        self._heard = heard

    async def async_internal_announce(self, message: str | None = None, **_: Any) -> None:
        # Home Assistant's own method would need an engine for speech.
        self._heard.append((self.entity_id, message or ""))

    def async_get_configuration(self) -> Any:
        raise NotImplementedError

    async def async_set_configuration(self, config: Any) -> None:
        raise NotImplementedError

    def on_pipeline_event(self, event: Any) -> None:
        raise NotImplementedError


class _Weather(weather.WeatherEntity):
    _attr_supported_features = weather.WeatherEntityFeature.FORECAST_DAILY
    _attr_condition = "cloudy"
    _attr_native_temperature = 8.5
    _attr_native_temperature_unit = "°C"

    async def async_forecast_daily(self) -> list[Any]:
        noon = dt_util.start_of_local_day() + timedelta(hours=12)
        return [
            {
                "datetime": (noon + timedelta(days=day)).isoformat(),
                "condition": condition,
                "native_temperature": high,
            }
            for day, (condition, high) in enumerate(_DAYS)
        ]


class _Vacuum(vacuum.StateVacuumEntity):
    _attr_supported_features = vacuum.VacuumEntityFeature.START | vacuum.VacuumEntityFeature.STATE
    _attr_activity = vacuum.VacuumActivity.DOCKED

    async def async_start(self) -> None:
        self._attr_activity = vacuum.VacuumActivity.CLEANING
        self.async_write_ha_state()


class _Jukebox(media_player.MediaPlayerEntity):
    _attr_supported_features = (
        media_player.MediaPlayerEntityFeature.PLAY_MEDIA
        | media_player.MediaPlayerEntityFeature.SEARCH_MEDIA
    )
    _attr_state = media_player.MediaPlayerState.IDLE

    async def async_search_media(self, query: Any) -> media_player.SearchMedia:
        found = [
            media_player.BrowseMedia(
                media_class="album",
                media_content_id=f"library://{index}",
                media_content_type="album",
                title=title,
                can_play=True,
                can_expand=False,
            )
            for index, title in enumerate(_LIBRARY)
            if query.search_query.lower() in title.lower()
        ]
        return media_player.SearchMedia(result=found)

    async def async_play_media(self, media_id: str, **_: Any) -> None:
        self._attr_state = media_player.MediaPlayerState.PLAYING
        self._attr_media_content_id = media_id
        self._attr_media_title = _LIBRARY[int(media_id.removeprefix("library://"))]
        self.async_write_ha_state()


@dataclass
class Voice:
    """The satellites' device ids by area, and what they were told."""

    satellites: dict[str, str] = field(default_factory=dict)
    announced: list[tuple[str, str]] = field(default_factory=list)
    timer_events: list[tuple[str, intent.TimerInfo]] = field(default_factory=list)


async def add_voice(hass: HomeAssistant) -> Voice:
    """Add satellites, a list, a calendar, the weather, a vacuum and a player with a library.

    The kitchen's satellite has a timer handler, the bedroom's a timer list, and the office's neither.
    """
    voice = Voice()
    # Speech depends on FFmpeg, which nothing here runs.
    with patch("haffmpeg.tools.FFVersion.get_version", return_value="7"):
        for domain in ("assist_satellite", "timer_list", "vacuum", "weather", "llm"):
            assert await async_setup_component(hass, domain, {}), domain
    devices, hub = dr.async_get(hass), hass.config_entries.async_entries("house_sim")[0]
    for area in ("kitchen", "bedroom", "office"):
        name = f"{area.title()} Satellite"
        device = devices.async_get_or_create(
            config_entry_id=hub.entry_id, identifiers={("voice", area)}, name=name
        )
        voice.satellites[area] = device.id
        devices.async_update_device(device.id, area_id=area)
        await _add(hass, "assist_satellite", name, _Satellite(voice.announced), device_id=device.id)
    intent.async_register_timer_handler(
        hass, voice.satellites["kitchen"], lambda *event: voice.timer_events.append(event)
    )
    bedroom = voice.satellites["bedroom"]
    await _add(hass, "timer_list", "Bedroom Timers", InMemoryTimerListEntity(), device_id=bedroom)
    await _add(hass, "weather", "Forecast", _Weather())
    await _add(hass, "vacuum", "Dusty", _Vacuum(), area_id="hallway")
    await _add(hass, "media_player", "Jukebox", _Jukebox(), area_id="kitchen")
    for domain, data in (
        ("local_todo", {"todo_list_name": "Shopping"}),
        ("local_calendar", {"calendar_name": "Family"}),
    ):
        form = await hass.config_entries.flow.async_init(domain, context={"source": "user"})
        await hass.config_entries.flow.async_configure(form["flow_id"], data)
    await hass.async_block_till_done()
    tomorrow = dt_util.start_of_local_day() + timedelta(days=1, hours=10)
    dentist = {"start_date_time": tomorrow, "end_date_time": tomorrow + timedelta(hours=1)}
    for domain, service, data in (
        ("todo", "add_item", {"entity_id": "todo.shopping", "item": "Milk"}),
        ("todo", "add_item", {"entity_id": "todo.shopping", "item": "Apples"}),
        (
            "calendar",
            "create_event",
            {"entity_id": "calendar.family", "summary": "Dentist"} | dentist,
        ),
    ):
        await hass.services.async_call(domain, service, data, blocking=True)
    for entity_id in ("weather.forecast", "calendar.family", "lock.front_door"):
        async_expose_entity(hass, "conversation", entity_id, should_expose=True)
    return voice


async def _add(hass: HomeAssistant, domain: str, name: str, entity: Entity, **place: str) -> None:
    entity.entity_id = f"{domain}.{slugify(name)}"
    entity._attr_name = entity._attr_unique_id = name  # noqa: SLF001
    await hass.data[DATA_INSTANCES][domain].async_add_entities([entity])
    er.async_get(hass).async_update_entity(entity.entity_id, **place)
