"""Rendering and compiling templates."""

import gc
import sys
import time
import traceback
from typing import Any

import jinja2

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import TemplateError
from homeassistant.helpers.template import Template

from .guard import TOO_DEEP, Refusal, deadline, is_too_deep

# Home Assistant compiles on its loop, so a template that passes must be quick about it.
_COMPILE_SECONDS = 0.1
_COMPILE_SECONDS_PER_CHARACTER = 0.0001
# Home Assistant compiles from deeper in its stack than this process does.
_SPARE_FRAMES = 200


def render(hass: HomeAssistant, source: str, variables: dict[str, Any]) -> Any:
    """Return the template's parsed result."""
    try:
        return Template(source, hass).async_render(variables)
    except Exception as err:
        if err.__cause__ is None and str(err).startswith("Template output exceeded"):
            raise Refusal("limit", f"{err}.") from err
        message, line = _explain(source, err)
        raise Refusal("invalid", message, line=line) from err


def vet(hass: HomeAssistant, sources: list[str], seconds: float) -> list[str | None]:
    """Compile each template, and return its fault or None."""
    # A collection of the whole replica would be blamed on the template at hand.
    gc.disable()
    sys.setrecursionlimit(sys.getrecursionlimit() - _SPARE_FRAMES)
    try:
        return [_vet(hass, source, seconds) for source in sources]
    finally:
        sys.setrecursionlimit(sys.getrecursionlimit() + _SPARE_FRAMES)
        gc.enable()


def _vet(hass: HomeAssistant, source: str, seconds: float) -> str | None:
    template = Template(source, hass)
    if template.is_static:
        return None
    environment = template._env  # noqa: SLF001
    fault = None
    started = time.process_time()
    try:
        with deadline(seconds):
            # Not `ensure_valid`, whose cache would make a second attempt look quick.
            environment.compile(template.template)
    except Exception as err:
        if is_too_deep(err):
            raise Refusal("invalid", TOO_DEEP, template=source[:200]) from err
        message, line = _explain(source, err)
        fault = f"{message} (line {line})" if line else message
    allowed = min(1, _COMPILE_SECONDS + len(source) * _COMPILE_SECONDS_PER_CHARACTER)
    if time.process_time() - started > allowed:
        raise Refusal(
            "limit", "Compiling a template would stall Home Assistant.", template=source[:200]
        )
    gc.collect(0)
    return fault


def _explain(source: str, error: BaseException) -> tuple[str, int | None]:
    if isinstance(error, TemplateError):
        error = error.__cause__ or error
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == "<template>"
    ]
    text = TOO_DEEP if is_too_deep(error) else str(error)
    if isinstance(error, jinja2.TemplateSyntaxError) and error.name is None:
        lines, text = [error.lineno], error.message or ""
    # Home Assistant strips the template before it counts lines.
    skipped = source[: len(source) - len(source.lstrip())].count("\n")
    return f"{type(error).__name__}: {text[:2000]}", lines[-1] + skipped if lines else None
