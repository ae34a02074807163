"""The tool for camera frames and screenshots."""

from ..base import Tool
from . import get_image

TOOLS: tuple[Tool, ...] = (get_image.TOOL,)
