"""Declaring what we use of Home Assistant's private interfaces, and checking that it is there.

A module of `compat` declares each private at its top, with the feature that depends on it:

    _SCENES = Private(Feature.AUTOMATIONS, "components.homeassistant.scene", "SceneConfig")
    _LOGBOOK = PrivateData(Feature.HISTORY, "logbook", "logbook", "external_events")

`_SCENES.SceneConfig` and `_LOGBOOK(hass)` then give the thing itself, or raise an error that says
which feature is switched off. Nothing is imported until it is probed or used.

What a probe finds is a fact about the code in this process, so it is kept here and not in `hass`.
"""

from annotationlib import Format, get_annotations
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cached_property
from importlib import import_module
from operator import attrgetter
from typing import Any

from homeassistant.core import HomeAssistant

from ..model.errors import Code, StewardError


class Feature(StrEnum):
    """A group of functions that is switched off together.

    Each has a Repair, `<name>_off` in the translations.
    """

    POLICY = "tracing what a change can reach"
    MASKING = "masking the ids of webhooks"
    EXPOSURE = "reading what is exposed to voice assistants"
    SAVING = "saving registries and helpers at once"
    AUTOMATIONS = "editing automations, scripts and scenes"
    EDITOR_LOCK = "taking turns with Home Assistant's editors"
    AUTHORS = "telling who made a change in Home Assistant"
    BLUEPRINTS = "working with blueprints"
    HELPERS = "working with helpers, zones, people and tags"
    REGISTRIES = "editing entities, areas, floors, labels and categories"
    INTEGRATIONS = "setting up integrations and reading their diagnostics"
    DASHBOARDS = "working with dashboards and themes"
    FILES = "checking configuration files"
    SETTINGS = "working with the general, energy and voice settings"
    BACKUPS = "managing backups"
    CALENDARS = "editing repeating calendar events"
    COMMANDS = "using the commands of Home Assistant's frontend"
    HISTORY = "reading history and statistics"
    TRACES = "reading traces"
    LOGS = "reading logs"
    TEMPLATES = "evaluating templates and backtests"
    APPS = "managing apps"
    PACKAGES = "managing Marketplace packages"
    CLOUDHOOKS = "noticing a client's URL that became a cloudhook"


class SwitchedOffError(StewardError):
    """Something does not work with this version of Home Assistant."""

    def __init__(self, what: str) -> None:
        super().__init__(
            Code.UNAVAILABLE,
            f"Switched off, since it does not work with this version of Home Assistant: {what}.",
            next="The owner should update MCP Steward. Repairs in Home Assistant has the cause.",
        )


PROBES: list[Probe] = []


class Probe:
    """A check that a private is as we expect. It waits for its integration to be loaded."""

    def __init__(self, feature: Feature, name: str, integration: str | None) -> None:
        self.feature = feature
        self.name = name
        self.integration = integration
        self.missing: Sequence[str] = []
        PROBES.append(self)

    def run(self, hass: HomeAssistant) -> None:
        """Set `missing`. Only reads, so it is safe on any thread."""
        raise NotImplementedError

    def forget(self) -> None:
        """Drop what an earlier run found."""
        self.missing = []

    @property
    def works(self) -> bool:
        """Whether nothing is known to be missing."""
        return not self.missing

    def require(self) -> None:
        """Raise if something is missing."""
        if not self.works:
            raise SwitchedOffError(self.feature)


class Private(Probe):
    """Declares private names in a module under `homeassistant`.

    `Class.name` may be an attribute of its instances.

    A module of an integration waits for that integration, or for the one named in `loaded`.
    """

    def __init__(
        self, feature: Feature, module: str, *names: str, loaded: str | None = None
    ) -> None:
        package, _, rest = module.partition(".")
        own = rest.partition(".")[0] if package == "components" else None
        super().__init__(feature, module, loaded or own)
        self.names = names
        self._has_run = False

    def run(self, hass: HomeAssistant | None = None) -> None:  # noqa: ARG002
        """Import the module, which blocks, and look for each name."""
        try:
            module = import_module(f"homeassistant.{self.name}")
        except Exception as err:  # noqa: BLE001
            self.missing = [f"{self.name} ({err!r})"]
        else:
            self.missing = [f"{self.name}.{it}" for it in self.names if not _has(module, it)]
        self._has_run = True

    def forget(self) -> None:
        """Have the next use probe again."""
        self.missing, self._has_run = [], False

    @property
    def works(self) -> bool:
        """Whether all the names exist. If the probe has not run yet, it runs now."""
        if not self._has_run:
            self.run()
        return not self.missing

    @cached_property
    def _module(self) -> Any:
        return import_module(f"homeassistant.{self.name}")

    @cached_property
    def _declared(self) -> set[str]:
        return {it.partition(".")[0] for it in self.names}

    def __getattr__(self, name: str) -> Any:
        """Return one of the declared names from the module."""
        if name not in self._declared:
            raise AttributeError(f"{self.name}.{name} is not declared")
        self.require()
        return getattr(self._module, name)


def _has(module: Any, path: str) -> bool:
    first, _, name = path.partition(".")
    if not hasattr(module, first):
        return False
    owner = getattr(module, first)
    if not name or hasattr(owner, name):
        return True
    # Python lists the names that a class's methods assign to `self`.
    classes = getattr(owner, "__mro__", ())
    return any(name in vars(it).get("__static_attributes__", ()) for it in classes) or any(
        name in get_annotations(it, format=Format.FORWARDREF) for it in classes
    )


class PrivateData(Probe):
    """What an integration keeps in `hass.data` once it is loaded, and the attributes that we read."""

    def __init__(self, feature: Feature, integration: str, key: str, *names: str) -> None:
        super().__init__(feature, f"hass.data[{key}]", integration)
        self.key = key
        self.names = names

    def run(self, hass: HomeAssistant) -> None:
        """Look for the key and for each attribute."""
        if self.key not in hass.data:
            self.missing = [self.name]
            return
        missing = []
        for name in self.names:
            try:
                attrgetter(name)(hass.data[self.key])
            except AttributeError:
                missing.append(f"{self.name}.{name}")
        self.missing = missing

    def __call__(self, hass: HomeAssistant) -> Any:
        """Return it, or None while the integration is not loaded."""
        self.require()
        return hass.data.get(self.key)


class PrivateBehavior(Probe):
    """Declares how something private behaves, where its name does not tell. `holds` tries it out."""

    def __init__(
        self,
        feature: Feature,
        name: str,
        holds: Callable[[HomeAssistant], object],
        *,
        loaded: str | None = None,
    ) -> None:
        super().__init__(feature, name, loaded)
        self._holds = holds

    def run(self, hass: HomeAssistant) -> None:
        """Run the trial.

        Any error counts as a failure, since a changed private can fail in any way.
        """
        try:
            self.missing = [] if self._holds(hass) else [self.name]
        except Exception as err:  # noqa: BLE001
            self.missing = [f"{self.name} ({err!r})"]


def missing(feature: Feature) -> list[str]:
    """Name the privates that a feature lacks. An empty list means that it works."""
    return [name for it in PROBES if it.feature is feature for name in it.missing]


def require(*features: Feature) -> None:
    """Raise if one of the features is switched off."""
    for feature in features:
        if missing(feature):
            raise SwitchedOffError(feature)
