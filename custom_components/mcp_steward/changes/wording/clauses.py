"""Words for triggers and conditions. Each is a clause that can follow "when" or "if"."""

from collections.abc import Mapping
import re
from typing import Any

from ...automation.behavior import Behavior, Condition, Trigger, is_dynamic, trigger_id_in
from ...model.text import Text, any_of, from_core
from ...model.values import as_list
from .names import Names, duration, spaced, word

type Config = Mapping[str, Any]

_PRESENT = ("person.", "device_tracker.")
_NO_TIME = re.compile(r"[-+]?[0:]*")


def trigger_ids(condition: Condition) -> list[str] | None:
    """Return the ids that a condition on the trigger asks for. None for any other condition."""
    if condition.kind == "trigger":
        return [str(it) for it in as_list(condition.config.get("id"))]
    found = trigger_id_in(condition.config.get("value_template"))
    return None if found is None else [found]


class Clauses:
    """Words the triggers and conditions of one automation or script."""

    def __init__(self, names: Names, behavior: Behavior) -> None:
        self._names = names
        self._triggers = behavior.triggers

    def trigger(self, trigger: Trigger) -> str:
        """Word a trigger, or else name its type."""
        config = {**trigger.config, **_options(trigger.config)}
        words = self._happening(trigger.platform, config)
        return _lasting(words, config.get("for"))

    def _happening(self, platform: str, config: Config) -> str:  # noqa: C901, PLR0911
        names = self._names
        match platform:
            case "state":
                return self._state_change(config)
            case "numeric_state":
                subject = self._subject(config, any_of(names.things(config.get("entity_id"))))
                return Text("when.numeric", subject=subject, range=self._range(config))
            case "time":
                times = any_of([self._time(it) for it in as_list(config.get("at"))])
                return self._on_days(Text("when.time", time=times), config)
            case "time_pattern":
                return _pattern(config)
            case "sun" if _NO_TIME.fullmatch(str(config.get("offset", ""))):
                return word("when", config.get("event"))
            case "sun":
                return Text("when.time", time=_sun(config.get("event"), config["offset"]))
            case "zone":
                who = any_of(names.things(config.get("entity_id")))
                key = "when.leaves" if config.get("event") == "leave" else "when.enters"
                return Text(key, who=who, zone=names.things(config.get("zone")))
            case "homeassistant":
                return Text("when.stop" if config.get("event") == "shutdown" else "when.start")
            case "calendar":
                key = "when.event_ends" if config.get("event") == "end" else "when.event_begins"
                words = Text(key, calendar=names.things(config.get("entity_id")))
                return self._detailed(words, config, "offset")
            case "template":
                return self.template(config.get("value_template"))
            case "device":
                return self._device("when.device", config)
        return self._message(platform, config) or self._other("when", platform, config)

    def _message(self, platform: str, config: Config) -> str | None:
        """Word the triggers that wait for a message of some sort."""

        def each(key: str) -> str:
            return any_of([self._names.value(it) for it in as_list(config.get(key))])

        match platform:
            case "event":
                words = Text("when.event", event=each("event_type"))
                return self._detailed(words, config, "event_data")
            case "mqtt":
                return self._detailed(Text("when.mqtt", topic=each("topic")), config, "payload")
            case "conversation":
                return Text("when.said", sentence=each("command"))
            case "webhook":
                is_local = config.get("local_only", True)
                return Text("when.webhook") if is_local else Text("when.public_webhook")
        return Text("when.tag") if platform == "tag" else None

    def _state_change(self, config: Config) -> str:
        ids = as_list(config.get("entity_id"))
        subject = self._subject(config, any_of(self._names.things(config.get("entity_id"))))
        old, new = (self._states(config, it) for it in ("from", "to"))
        if ids and all(str(it).startswith(_PRESENT) for it in ids) and "attribute" not in config:
            route = config.get("from"), config.get("to")
            if route in ((None, "home"), ("not_home", "home")):
                return Text("when.comes_home", who=subject)
            if route in (("home", None), ("home", "not_home")):
                return Text("when.leaves_home", who=subject)
        if old and new:
            words = Text("when.from_to", subject=subject, old=old, new=new)
        elif new:
            words = Text("when.to", subject=subject, new=new)
        elif old:
            words = Text("when.from", subject=subject, old=old)
        else:
            words = Text("when.changes", subject=subject)
        return self._detailed(words, config, "not_from", "not_to")

    def condition(self, condition: Condition) -> str:  # noqa: PLR0911
        """Word a condition, or else name its type."""
        names, config = self._names, {**condition.config, **_options(condition.config)}
        if (ids := trigger_ids(condition)) is not None:
            started = [self.trigger(it) for it in self._triggers if it.id in ids]
            return Text("if.trigger", triggers=any_of(started)) if started else Text("if.never")
        match condition.kind:
            case "and" | "or" | "not":
                return self._logic(condition)
            case "state":
                return self._state(config)
            case "numeric_state":
                things = names.things(config.get("entity_id"))
                subject = self._subject(config, Text("list.and", items=things))
                return Text(
                    "if.state", count=len(things), subject=subject, state=self._range(config)
                )
            case "zone":
                who = names.things(config.get("entity_id"))
                zones = any_of(names.things(config.get("zone")))
                return Text("if.zone", count=len(who), who=who, zone=zones)
            case "time":
                limits = {
                    it: self._time(config[it]) for it in ("after", "before") if config.get(it)
                }
                return self._on_days(_between(limits), config)
            case "sun":
                sides = (it for it in ("after", "before") if config.get(it))
                return _between({it: _sun(config[it], config.get(f"{it}_offset")) for it in sides})
            case "template":
                return self.template(config.get("value_template"))
            case "device":
                return self._device("if.device", config)
        return self._other("if", condition.kind, config)

    def _logic(self, condition: Condition) -> str:
        inner = condition.inner
        if condition.kind == "not" and len(inner) == 1 and inner[0].kind == "state":
            config = inner[0].config
            if len(as_list(config.get("entity_id"))) == 1 and not config.get("for"):
                subject = self._subject(config, self._names.things(config["entity_id"]))
                return Text("if.not_state", subject=subject, state=self._states(config, "state"))
        parts = [self.condition(it) for it in inner]
        joined = Text("list.and", items=parts) if condition.kind == "and" else any_of(parts)
        grouped = Text("value.group", values=joined) if len(parts) > 1 else joined
        return Text("if.not", clause=grouped) if condition.kind == "not" else grouped

    def _state(self, config: Config) -> str:
        things, is_any = self._names.things(config.get("entity_id")), config.get("match") == "any"
        subject = self._subject(config, any_of(things) if is_any else things)
        count = 1 if is_any else len(things)
        words = Text("if.state", count=count, subject=subject, state=self._states(config, "state"))
        return _lasting(words, config.get("for"))

    def _subject(self, config: Config, things: Any) -> Any:
        if "value_template" in config:
            return Text("name.computed", things=things)
        if "attribute" in config:
            return Text("name.attribute", attribute=spaced(config["attribute"]), things=things)
        return things

    def _states(self, config: Config, key: str) -> str:
        """Word the states under a key. Empty if there are none."""
        entity_id = next(iter(as_list(config.get("entity_id"))), "")
        values, names = as_list(config.get(key)), self._names
        if "attribute" in config:
            return any_of([names.value(it) for it in values])
        return any_of([names.state(entity_id, it) for it in values])

    def _range(self, config: Config) -> str:
        above, below = (config.get(it) for it in ("above", "below"))
        low, high = (self._names.find(str(it)) or str(it) for it in (above, below))
        if above is not None and below is not None:
            return Text("value.between", low=low, high=high)
        return Text("value.below", high=high) if above is None else Text("value.above", low=low)

    def _time(self, value: Any) -> str:
        if isinstance(value, Mapping):
            return self._detailed(self._time(value.get("entity_id")), value, "offset")
        if is_dynamic(value):
            return Text("duration.template")
        if name := self._names.find(str(value)):
            return Text("name.time_of", entity=name)
        return re.sub(r"^(\d+:\d+):00$", r"\1", str(value))

    def _on_days(self, words: str, config: Config) -> str:
        days = [word("weekday", it) for it in as_list(config.get("weekday"))]
        if not days:
            return words
        today = Text("when.day", days=any_of(days))
        return Text("list.and", items=[words, today]) if words else today

    def template(self, template: Any) -> str:
        """Word a template by what it mentions. The diff shows what it says."""
        read = self._names.read_by(template)
        return Text("if.template_on", things=read) if read else Text("if.template")

    def _device(self, key: str, config: Config) -> str:
        subject = self._names.thing(config.get("entity_id") or config.get("device_id"))
        what = " ".join(spaced(config[it]) for it in ("type", "subtype") if it in config)
        return self._detailed(Text(key, subject=subject, what=what), config, "above", "below")

    def _other(self, group: str, platform: str, config: Config) -> str:
        """Word an integration's own trigger or condition by the name that it gives it."""
        domain, _, name = platform.partition(".")
        section = "triggers" if group == "when" else "conditions"
        what = from_core(
            f"{domain}.{section}.{name or '_'}.name", spaced(platform.replace(".", " "))
        )
        target = config.get("target")
        if targets := self._names.targets(target if isinstance(target, Mapping) else config):
            words = Text(f"{group}.other_on", what=what, targets=targets)
        else:
            words = Text(f"{group}.other", what=what)
        return self._detailed(words, config, *(it for it in _options(config) if it != "for"))

    def _detailed(self, words: str, config: Config, *keys: str) -> str:
        """Add the options that narrow a clause, as they are written."""
        pairs = [self._names.pair(spaced(it), config[it], it) for it in keys if it in config]
        if not pairs:
            return words
        return Text("call.with", call=words, fields=Text("list.comma", items=pairs))


def _options(config: Config) -> Config:
    options = config.get("options")
    return options if isinstance(options, Mapping) else {}


def _lasting(words: str, length: Any) -> str:
    """Add for how long something must be so. Home Assistant's editor writes zeros for no time."""
    parts = length.values() if isinstance(length, Mapping) else [length or 0]
    if all(_NO_TIME.fullmatch(str(it)) for it in parts):
        return words
    return Text("when.for", clause=words, duration=duration(length))


def _sun(event: Any, offset: Any) -> str:
    moment = word("name", event)
    if offset is None or _NO_TIME.fullmatch(str(offset)):
        return moment
    parts = offset.values() if isinstance(offset, Mapping) else [offset]
    key = "name.before" if any(str(it).startswith("-") for it in parts) else "name.after"
    return Text(key, duration=duration(offset), moment=moment)


def _between(limits: Mapping[str, str]) -> str:
    """Word a span of the day. Empty if it has no limits."""
    if len(limits) == 2:
        return Text("if.between", after=limits["after"], before=limits["before"])
    return next((Text(f"if.{side}", moment=it) for side, it in limits.items()), "")


def _pattern(config: Config) -> str:
    given = {it: str(config[it]) for it in ("hours", "minutes", "seconds") if it in config}
    for unit, step in given.items():
        if len(given) == 1 and re.fullmatch(r"/\d+", step):
            return Text("when.every", duration=duration({unit: int(step[1:])}))
    shown = ":".join(given.get(it, "*") for it in ("hours", "minutes", "seconds"))
    return Text("when.pattern", pattern=shown)
