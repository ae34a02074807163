"""Automations, scripts and scenes as people write them. Every comment is different."""

from itertools import count

LAMP = "light.porch_light"
MOTION = "binary_sensor.hallway_motion"


def indent(lines, width):
    return [" " * width + line if line else line for line in lines]


class Writer:
    """Writes the files of one home."""

    def __init__(self, rng):
        self.rng = rng
        self.numbers = count()
        self.anchors = []
        self.step = 2

    def chance(self, share):
        return self.rng.random() < share

    def comment(self):
        return f"# c{next(self.numbers)}; {self.rng.choice(['why', 'old: [x', LAMP + ' once'])}"

    def mapping(self, *entries):
        """Each entry is a key with a text, or with lines."""
        lines = []
        for key, value in entries:
            if self.chance(0.2):
                lines.append(self.comment())
            note = f"  {self.comment()}" if self.chance(0.3) else ""
            if isinstance(value, str):
                lines.append(f"{key}: {value}{note}")
            else:
                is_list = next(it for it in value if it[:1] not in ("", "#")).startswith("-")
                width = self.rng.choice([0, self.step]) if is_list else self.step
                lines += [f"{key}:{note}", *indent(value, width)]
        return lines + [self.comment()] * self.chance(0.1)

    def listing(self, items):
        lines = []
        for first, *rest in items:
            lines += [""] * self.chance(0.2) + [self.comment()] * self.chance(0.25)
            lines += [f"- {first}", *indent(rest, 2)]
        return lines

    def one_or_more(self, make):
        if self.chance(0.35):
            return make(lone=True)
        return self.listing([make() for _ in range(self.rng.randint(1, 3))])

    def action(self, *, lone=False):
        roll = self.rng.random()
        if roll < 0.15 and self.anchors and not lone:
            return [f"*{self.rng.choice(self.anchors)}"]
        if roll < 0.3:
            return [f"{{action: light.toggle, entity_id: {LAMP}}}"]
        if roll < 0.45:
            text = ["  {{ states('" + LAMP + "') }} # no comment", "  second line"]
            return [
                "variables:",
                *indent([f"Mixed_Case: >-  {self.comment()}", *text], 2),
                "alias: Set",
            ]
        quote = self.rng.choice(["", "'", '"'])
        entity = ("entity_id", f"{quote}{LAMP}{quote}")
        lines = self.mapping(
            (self.rng.choice(["service", "action"]), "light.turn_on"),
            self.rng.choice([entity, ("target", self.mapping(entity))]),
        )
        if roll > 0.85 and not lone:
            self.anchors.append(f"step{next(self.numbers)}")
            return [f"&{self.anchors[-1]}", *lines]
        return lines

    def trigger(self, *, lone=False):
        key = self.rng.choice(["platform", "trigger"])
        return self.mapping((key, "state"), ("entity_id", MOTION), ("to", "'on'"))

    def identity(self, name_key):
        key = self.rng.choice([None, "'7'", "'7'", f"own{next(self.numbers)}"])
        name = self.rng.choice(["Same", f"Name {next(self.numbers)}"])
        return [("id", key)] * bool(key) + [(name_key, name)]

    def automation(self):
        plural = self.rng.choice(["", "s"])
        return self.mapping(
            *self.identity("alias"),
            (f"trigger{plural}", self.one_or_more(self.trigger)),
            (f"action{plural}", self.one_or_more(self.action)),
        )

    def automations(self):
        return self.listing([self.automation() for _ in range(self.rng.randint(1, 3))])

    def scenes(self):
        scenes = (
            self.mapping(*self.identity("name"), ("entities", self.mapping((LAMP, state))))
            for state in ("'on'", "off")
        )
        return self.listing(list(scenes))

    def scripts(self):
        keys = [self.rng.choice(["twice", f"own{next(self.numbers)}"]) for _ in range(2)]
        bodies = (
            self.mapping(("alias", "Script"), ("sequence", self.one_or_more(self.action)))
            for _ in keys
        )
        return self.mapping(*zip(keys, bodies, strict=True))

    def package(self):
        return self.mapping(
            ("automation", self.automations()),
            ("script", self.scripts()),
            ("homeassistant", self.mapping(("customize", self.mapping((LAMP, "{My_Note: x}"))))),
        )

    def file(self, make):
        self.anchors, self.step = [], self.rng.choice([2, 4])
        text = "\n".join(make()) + self.rng.choice(["\n", "\n", ""])
        return self.rng.choice(["", "\ufeff"]) + text.replace("\n", self.rng.choice(["\n", "\r\n"]))

    def home(self):
        makers = {
            "automations.yaml": self.automations,
            "scripts.yaml": self.scripts,
            "scenes.yaml": self.scenes,
            "packages/messy.yaml": self.package,
        }
        return {name: self.file(make) for name, make in makers.items()}
