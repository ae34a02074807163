"""Simulated speakers and televisions."""

from typing import Any

from homeassistant.components.media_player import (
    MediaPlayerEntity,
    MediaPlayerEntityFeature as Feature,
    MediaPlayerState as State,
)

from .entity import Sets, SimEntity, command
from .simulation import platform_setup


class SimMediaPlayer(SimEntity, MediaPlayerEntity):
    """A player that plays whatever it is given."""

    _attr_supported_features = (
        Feature.TURN_ON
        | Feature.TURN_OFF
        | Feature.PLAY
        | Feature.PAUSE
        | Feature.STOP
        | Feature.NEXT_TRACK
        | Feature.PLAY_MEDIA
        | Feature.VOLUME_SET
        | Feature.VOLUME_MUTE
    )
    _attr_state = State.IDLE
    _attr_volume_level = 0.3
    _attr_is_volume_muted = False

    async_turn_on = Sets(state=State.IDLE)
    async_turn_off = Sets(state=State.OFF)
    async_media_play = Sets(state=State.PLAYING)
    async_media_pause = Sets(state=State.PAUSED)
    async_media_stop = Sets(state=State.IDLE)
    async_media_next_track = Sets()

    @command
    def async_play_media(self, media_type: str, media_id: str, **_: Any) -> dict[str, Any]:
        return {
            "state": State.PLAYING,
            "media_content_type": media_type,
            "media_content_id": media_id,
        }

    @command
    def async_set_volume_level(self, volume: float) -> dict[str, Any]:
        return {"volume_level": volume}

    @command
    def async_mute_volume(self, mute: bool) -> dict[str, Any]:  # noqa: FBT001
        return {"is_volume_muted": mute}


async_setup_entry = platform_setup(SimMediaPlayer)
