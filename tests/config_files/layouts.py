"""Random configuration folders, split over files in every way that Home Assistant allows."""

import posixpath
from random import Random

from custom_components.mcp_steward.yamledit import Tagged, dump


class Splitter:
    """Each method returns a value to be written in a file of the folder `here`."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.files = {"secrets.yaml": "word: hush\n"}
        self.count = 0

    def build(self) -> dict[str, str]:
        main = self.section("", main=True)
        if self.rng.random() < 0.8:
            main["homeassistant"] = self.maybe_included("", self.core)
        self.files["configuration.yaml"] = dump(main)
        return self.files

    def name(self) -> str:
        self.count += 1
        return f"n{self.count}"

    def some(self) -> range:
        return range(self.rng.choice([0, 1, 2, 3]))

    def maybe_included(self, here, make, chance=0.3):
        if self.rng.random() > chance:
            return make(here)
        folder = self.rng.choice(["", "shared"])
        file = posixpath.join(folder, f"{self.name()}.yaml")
        self.files[file] = dump(self.maybe_included(folder, make, 0.1))
        return Tagged("!include", posixpath.relpath(file, here or "."))

    def folder(self, here, tag, make):
        top = self.name()
        for _ in self.some():
            folder = self.rng.choice([top, top, f"{top}/sub"])
            self.files[f"{folder}/{self.name()}.yaml"] = dump(
                self.maybe_included(folder, make, 0.1)
            )
        self.files[f"{top}/{self.rng.choice(['.old.yaml', 'a.yml', '.git/a.yaml'])}"] = "- id: no\n"
        if "merge" in tag or "list" in tag:
            self.files[f"{top}/empty.yaml"] = "# Nothing yet\n"
        return Tagged(tag, posixpath.relpath(top, here or ".") + self.rng.choice(["", "/"]))

    def body(self, here):
        extra = self.maybe_included(here, lambda _: ["x"], 0.1)
        return {"name": self.name(), "word": Tagged("!secret", "word"), "extra": extra}

    def item(self, here):
        return self.body(here) | ({"id": self.name()} if self.rng.random() < 0.8 else {})

    def scene(self, here):
        if self.rng.random() < 0.7:
            return self.item(here)
        platform = self.rng.choice(["homeassistant", "homeassistant", "other"])
        return {"platform": platform, "states": self.listed(here, self.item)}

    def listed(self, here, make):
        def literal(there):
            return [self.maybe_included(there, make, 0.15) for _ in self.some()]

        return self.rng.choice(
            [
                lambda: self.maybe_included(here, literal, 0.5),
                lambda: self.maybe_included(here, literal, 0.5),
                lambda: self.maybe_included(here, make),
                lambda: self.folder(here, "!include_dir_list", make),
                lambda: self.folder(here, "!include_dir_merge_list", literal),
            ]
        )()

    def named(self, here, make):
        def literal(there):
            return {self.name(): self.maybe_included(there, make, 0.15) for _ in self.some()}

        return self.rng.choice(
            [
                lambda: self.maybe_included(here, literal, 0.5),
                lambda: self.folder(here, "!include_dir_named", make),
                lambda: self.folder(here, "!include_dir_merge_named", literal),
            ]
        )()

    def section(self, here, *, main=False):
        makers = {
            "automation": lambda: self.listed(here, self.item),
            "scene": lambda: self.listed(here, self.scene),
            "script": lambda: self.named(here, self.body),
            "input_boolean": lambda: self.named(here, self.body),
        }
        section = {
            domain + label: make() if self.rng.random() < 0.9 else None
            for domain, make in makers.items()
            for label, chance in (("", 0.6 if main else 0.3), (" more", 0.15))
            if self.rng.random() < chance
        }
        if main and self.rng.random() < 0.1:
            section["script"] = self.listed(here, lambda there: {self.name(): self.body(there)})
        if not main and self.rng.random() < 0.05:
            section["sun"] = "not a mapping"
        return section

    def core(self, here):
        return {"packages": self.named(here, self.section)}
