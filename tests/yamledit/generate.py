"""Random data, written as YAML in many styles, and random edits to it."""

from copy import deepcopy
from datetime import date
import json
from random import Random

from custom_components.mcp_steward.yamledit import Tagged

KEYS = ["id", "alias", "to", "data", "mode", "at", "on", "名前", "a b", "x: y", 7, "<<", "-"]
TEXTS = [
    *["light.desk", "two words", "off", "17:30", "0123", "1e3", "null", "", " lead", "trail "],
    *["Свет 🌙", "客厅灯", "it's", 'say "hi"', "a: b", "a #b", "- x", "{{ states('a.b') }}", "a,b"],
    *["one\ntwo", "one\ntwo\n", "line\n", "a\n\n b\n\n", " deep\nless\n", "\nlate", "# not\n# one"],
    *["tab\there", "bell\x07", "cr\r\n", "back\\slash", "---", "=", "a\u2028b", "a\n  \n", "\n"],
    *["some longer words to fold", "some other words to fold", "some longer words to fold\n"],
]
OTHERS = [None, True, False, 0, 1, -3, 1.0, 0.5, 1e20, date(2026, 5, 4), Tagged("!input", "lamp")]
BARE = {
    "id",
    "alias",
    "to",
    "data",
    "mode",
    "at",
    "名前",
    "a b",
    "light.desk",
    "two words",
    "客厅灯",
}


def value(rng: Random, depth: int):
    roll = rng.random()
    if depth <= 0 or roll < 0.35:
        return rng.choice(TEXTS if rng.random() < 0.7 else OTHERS)
    count = rng.choice([0, 1, 1, 2, 2, 3, 4])
    if roll < 0.65:
        return [value(rng, depth - 1) for _ in range(count)]
    return {key: value(rng, depth - 1) for key in rng.sample(KEYS, count)}


def paths(data, path=()):
    yield path, data
    if isinstance(data, dict | list):
        for step, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from paths(item, (*path, step))


def unshared(data):
    if isinstance(data, dict):
        return {key: unshared(item) for key, item in data.items()}
    return [unshared(item) for item in data] if isinstance(data, list) else data


def mutated(rng: Random, data):
    """Return a copy with a few differences anywhere inside."""
    if rng.random() < 0.1:
        return rng.choice([value(rng, 2), [deepcopy(data), value(rng, 1)]])
    if isinstance(data, dict):
        pairs = [(k, mutated(rng, v) if rng.random() < 0.4 else v) for k, v in data.items()]
        pairs = [pair for pair in pairs if rng.random() < 0.8]
        if rng.random() < 0.4:
            pairs.insert(rng.randint(0, len(pairs)), (rng.choice(KEYS), value(rng, 2)))
        return dict(pairs)
    if isinstance(data, list):
        items = [mutated(rng, v) if rng.random() < 0.4 else v for v in data if rng.random() < 0.8]
        if rng.random() < 0.4:
            items.insert(rng.randint(0, len(items)), value(rng, 2))
        if rng.random() < 0.2:
            rng.shuffle(items)
        return items
    return value(rng, 1)


def edit(rng: Random, data):
    """Return a method's name, its arguments, and the data that should result."""
    context = [unshared(data)]
    path, old = rng.choice(list(paths(context[0])))
    parent, step = context, 0
    for following in path:
        parent, step = parent[step], following
    roll = rng.random()
    if roll < 0.2 and path:
        del parent[step]
        return "delete", (path,), context[0]
    if roll < 0.3 and isinstance(parent, dict) and (key := rng.choice(KEYS)) not in parent:
        parent[key] = parent.pop(step)
        return "rename", (path, key), context[0]
    new = value(rng, 2)
    if roll < 0.6 and isinstance(old, list):
        old.insert(index := rng.randint(0, len(old)), new)
        return "insert", ((*path, index), new), context[0]
    if roll < 0.6 and isinstance(old, dict):
        old[key := rng.choice(KEYS)] = new
        return "set", ((*path, key), new), context[0]
    parent[step] = mutated(rng, old)
    return "set", (path, parent[step]), context[0]


class Author:
    """Writes a random file with one person's habits. Every comment is different."""

    def __init__(self, rng: Random, *, anchors: bool) -> None:
        self.rng = rng
        self.indent = rng.choice([2, 2, 3, 4])
        self.list_indent = rng.choice([0, self.indent])
        self.dash = rng.choice([2, 2, 2, 4])
        self.chatty = rng.choice([0, 0.15, 0.4])
        self.spaced = rng.random() < 0.4
        self.sharing = 0.2 if anchors else 0
        self.anchors: list[tuple[str, bool]] = []
        self.count = 0

    def file(self) -> str:
        rng = self.rng
        items = [value(rng, 3) for _ in range(rng.choice([0, 1, 2, 3, 5, 7]))]
        data = items if rng.random() < 0.5 else dict(zip(rng.sample(KEYS, 7), items, strict=False))
        lines = rng.choice([[], [], ["---"], [self.comment(), ""], [self.comment(), "---"]])
        if data and rng.random() < 0.95:
            lines += self.block(data, rng.choice([0, 0, 0, 2]), top=True)
        elif data or rng.random() < 0.5:
            lines.append(self.flow(data, 0) + self.note())
        lines += rng.choice([[], [], [], [self.comment()], ["", ""], ["..."] if data else []])
        text = "\n".join(lines) + rng.choice(["\n", "\n", "\n", ""])
        return rng.choice(["", "", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\n", "\r\n"]))

    def comment(self) -> str:
        self.count += 1
        return f"# c{self.count}; - a: [🌙"

    def note(self) -> str:
        return "  " + self.comment() if self.rng.random() < self.chatty else ""

    def block(self, data, column: int, *, top: bool = False) -> list[str]:
        rng, pad, lines = self.rng, " " * column, []
        mappings = [name for name, is_mapping in self.anchors if is_mapping]
        if isinstance(data, dict) and mappings and rng.random() < 0.3:
            names = [f"*{name}" for name in rng.sample(mappings, min(2, len(mappings)))]
            lines.append(f"{pad}<<: " + rng.choice([names[0], f"[{', '.join(names)}]"]))
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            if lines and top and self.spaced:
                lines.append("")
            if rng.random() < self.chatty:
                lines.append(" " * rng.choice([0, column]) + self.comment())
            if isinstance(data, dict) and rng.random() < self.sharing / 8:
                lines.append(f"{pad}{self.scalar(key)}: shadowed")
            lead = self.scalar(key) + ":" if isinstance(data, dict) else "-"
            first, *rest = self.after(item, column, dash=isinstance(data, list))
            lines += [pad + lead + first, *rest]
            if not rest and not first.lstrip().startswith(("|", ">")) and rng.random() < 0.05:
                lines += [*rng.choice([[], [""]]), pad + "      " + self.comment()]
        return lines

    def after(self, data, column: int, *, dash: bool) -> list[str]:
        rng = self.rng
        if self.anchors and rng.random() < self.sharing:
            return [f" *{rng.choice(self.anchors)[0]}{self.note()}"]
        self.count += 1
        name = f"n{self.count}" if rng.random() < self.sharing else None
        anchor = f" &{name}" if name else ""
        pad = " " * (column + self.indent)
        if isinstance(data, dict | list) and data and rng.random() < 0.75:
            step = self.list_indent if isinstance(data, list) else self.indent
            lines = self.block(data, column + (self.dash if dash else step))
            if dash and not name and not lines[0].lstrip().startswith("#") and rng.random() < 0.9:
                lines[0] = lines[0][column + 1 :]
            else:
                lines.insert(0, anchor + self.note())
        elif isinstance(data, str) and data[:1].isalpha() and data.isascii() and rng.random() < 0.3:
            words = "".join(filter(lambda c: c >= " " or c == "\n", data)).replace(" to ", " to\n")
            header = rng.choice(["|", ">", "|-", ">-", "|+", f"|{self.indent}"])
            lines = [f"{anchor} {header}{self.note()}", *(pad + w for w in words.split("\n"))]
        elif isinstance(data, str) and data.endswith("fold"):
            quote = rng.choice(["", "'", '"'])
            lines = f"{anchor} {quote}{data}{quote}".replace(" to", f"\n{pad}to").split("\n")
        elif data is None and rng.random() < 0.6:
            lines = [anchor + self.note()]
        else:
            gap = f"\n{pad}" if rng.random() < 0.05 else " "
            lines = f"{anchor}{gap}{self.flow(data, len(pad))}{self.note()}".split("\n")
        if name:
            self.anchors.append((name, isinstance(data, dict)))
        return lines

    def flow(self, data, column: int) -> str:
        rng = self.rng
        if not isinstance(data, dict | list):
            return self.scalar(data)
        items = []
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            shared = self.anchors and rng.random() < self.sharing
            written = f"*{rng.choice(self.anchors)[0]}" if shared else self.flow(item, column + 2)
            items.append(f"{self.scalar(key)}: {written}" if isinstance(data, dict) else written)
        opening, closing = "{}" if isinstance(data, dict) else "[]"
        if not items or rng.random() < 0.7:
            pad = rng.choice(["", " "])
            return opening + pad + rng.choice([", ", ","]).join(items) + pad + closing
        commas = [","] * (len(items) - 1) + [rng.choice(["", ","])]
        pad = "\n" + " " * column
        rows = (
            f"{pad}  {item}{comma}{self.note()}" for item, comma in zip(items, commas, strict=True)
        )
        return opening + "".join(rows) + pad + closing

    def scalar(self, data) -> str:
        if isinstance(data, Tagged):
            return f"{data.tag} {data.value}"
        if not isinstance(data, str):
            spellings = {"None": ["~", "null"], "True": ["true", "on"], "1e+20": ["1.0e+20"]}
            return self.rng.choice(spellings.get(str(data), [str(data)]))
        if data in BARE and self.rng.random() < 0.8:
            return data
        if data.isprintable() and self.rng.random() < 0.5:
            return "'" + data.replace("'", "''") + "'"
        return json.dumps(data, ensure_ascii=not data.isprintable())
