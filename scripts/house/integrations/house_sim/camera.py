"""Simulated cameras."""

from io import BytesIO
from typing import Any

from PIL import Image, ImageDraw

from homeassistant.components.camera import Camera, CameraEntityFeature

from .entity import Sets, SimEntity
from .simulation import platform_setup


class SimCamera(SimEntity, Camera):
    """A camera that always sees the same driveway."""

    _attr_supported_features = CameraEntityFeature.ON_OFF

    async_turn_on = Sets(is_on=True)
    async_turn_off = Sets(is_on=False)
    async_enable_motion_detection = Sets(motion_detection_enabled=True)
    async_disable_motion_detection = Sets(motion_detection_enabled=False)

    def camera_image(self, *_: Any, **__: Any) -> bytes:
        image = Image.new("RGB", (1280, 720), "lightsteelblue")
        draw = ImageDraw.Draw(image)
        draw.rectangle((0, 380, 1280, 720), "darkolivegreen")
        draw.polygon(((560, 380), (720, 380), (1000, 720), (280, 720)), "gray")
        image.save(jpeg := BytesIO(), "JPEG")
        return jpeg.getvalue()


async_setup_entry = platform_setup(SimCamera)
