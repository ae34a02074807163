"""Takes a private away as a release that renames it would: gone for us, there for Home Assistant."""

from annotationlib import Format, get_annotations
from contextlib import ExitStack, contextmanager
from importlib import import_module
from operator import attrgetter
import sys
from unittest.mock import patch

_ABSENT = object()


def _is_our_call():
    return sys._getframe(2).f_globals["__name__"].startswith("custom_components.mcp_steward")


class _Hidden:
    """Stands for an attribute of a class or of its instances."""

    def __init__(self, name, original):
        self.name, self.original = name, original

    def __get__(self, instance, owner=None):
        if not _is_our_call():
            own = getattr(instance, "__dict__", {})
            if self.name in own and not hasattr(self.original, "__set__"):
                return own[self.name]
            if hasattr(self.original, "__get__"):
                return self.original.__get__(instance, owner)
            if self.original is not _ABSENT:
                return self.original
        raise AttributeError(self.name)

    def __set__(self, instance, value):
        if hasattr(self.original, "__set__"):
            self.original.__set__(instance, value)
        else:
            vars(instance)[self.name] = value

    def __delete__(self, instance):
        del vars(instance)[self.name]


@contextmanager
def _replaced(owner, name, value):
    """Goes around the metaclasses of enums and database tables, which refuse this."""
    before = vars(owner).get(name, _ABSENT)
    type.__setattr__(owner, name, value)
    try:
        yield
    finally:
        if before is _ABSENT:
            type.__delattr__(owner, name)
        else:
            type.__setattr__(owner, name, before)


@contextmanager
def hidden_attribute(owner, name):
    original = next((vars(it)[name] for it in owner.__mro__ if name in vars(it)), _ABSENT)
    with ExitStack() as stack:
        stack.enter_context(_replaced(owner, name, _Hidden(name, original)))
        for it in owner.__mro__:
            if name in (assigned := vars(it).get("__static_attributes__", ())):
                rest = tuple(set(assigned) - {name})
                stack.enter_context(_replaced(it, "__static_attributes__", rest))
            if name in (annotated := get_annotations(it, format=Format.FORWARDREF)):
                stack.callback(type.__setattr__, it, "__annotations__", annotated)
                rest = {key: value for key, value in annotated.items() if key != name}
                type.__setattr__(it, "__annotations__", rest)
        yield


@contextmanager
def hidden_name(module_name, path):
    """Hide `name` or `Class.name` in a module under `homeassistant`."""
    module = import_module(f"homeassistant.{module_name}")
    first, _, attribute = path.partition(".")
    if attribute:
        with hidden_attribute(getattr(module, first), attribute):
            yield
        return
    before = type(module)
    module.__class__ = type("Module", (before,), {first: _Hidden(first, _ABSENT)})
    try:
        yield
    finally:
        module.__class__ = before


@contextmanager
def hidden_data(hass, key, path=None):
    """Hide a key of `hass.data`, or an attribute at a dotted path from its value."""
    if path:
        *way, name = path.split(".")
        owner = attrgetter(".".join(way))(hass.data[key]) if way else hass.data[key]
        with hidden_attribute(type(owner), name):
            yield
        return

    class Data(dict):
        def __contains__(self, name):
            return not (name == key and _is_our_call()) and super().__contains__(name)

        def __getitem__(self, name):
            return {}[name] if name == key and _is_our_call() else super().__getitem__(name)

        def get(self, name, default=None):
            return default if name == key and _is_our_call() else super().get(name, default)

    before = hass.data
    with patch.object(hass, "data", Data(before)):
        try:
            yield
        finally:
            before.clear()
            before.update(hass.data)
