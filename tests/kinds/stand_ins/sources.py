"""The radios' command schemas, read from the installed source: their libraries are too heavy."""

import ast
from functools import cache
from pathlib import Path

import homeassistant

ROOT = Path(homeassistant.__file__).parent
FILES = {
    "zha": ("websocket_api.py", "helpers.py", "services.py", "const.py"),
    "zwave_js": ("api.py", "const.py"),
    "matter": ("api.py",),
    "thread": ("websocket_api.py",),
    "otbr": ("websocket_api.py",),
    "knx": ("websocket.py", "storage/entity_store_schema.py", "storage/const.py", "telegrams.py"),
    "config": ("device_registry.py",),
}
TYPES = {"int": int, "str": str, "bool": bool, "dict": dict, "list": list}


class Source:
    def __init__(self, domain):
        paths = (ROOT / "const.py", *(ROOT / "components" / domain / it for it in FILES[domain]))
        self.nodes, self.names = [], {}
        for path in paths:
            tree = ast.parse(path.read_text())
            self.nodes += ast.walk(tree) if path.parent != ROOT else ()
            for node in tree.body:
                if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
                    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                    self.names[ast.unparse(target)] = node.value

    def text(self, node):
        """Return a key's value. One from a library is taken to be spelled as it is named."""
        if isinstance(node, ast.Constant):
            return node.value
        name = ast.unparse(node)
        if name in self.names:
            return self.text(self.names[name])
        return name.rpartition(".")[2].removeprefix("ATTR_").removeprefix("CONF_").lower()

    def fields(self, node):
        """Return each key of a schema with whether it is required, and its value's node."""
        while not isinstance(node, ast.Dict):
            node = node.args[0] if isinstance(node, ast.Call) else self.names[node.id]
        found = {}
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                found |= self.fields(value)
            elif isinstance(key, ast.Call):
                found[self.text(key.args[0])] = (key.func.attr == "Required", value)
            else:
                found[self.text(key)] = (False, value)
        return found

    def faults(self, fields, message):
        """Compare a message's keys, its plain types and its nested objects with a schema."""
        faults = [f"unknown {it}" for it in message if it not in fields]
        for key, (required, node) in fields.items():
            value = message.get(key)
            if value is None:
                faults += [f"missing {key}"] * required
            elif isinstance(value, list) and isinstance(value[0], dict):
                inner = next(it for it in ast.walk(node) if isinstance(it, ast.List)).elts[0]
                faults += self.faults(self.fields(inner), value[0])
            elif not isinstance(value, TYPES.get(ast.unparse(node), object)):
                faults.append(f"{key} is no {ast.unparse(node)}")
        return faults

    @property
    def commands(self):
        calls = (it for it in self.nodes if isinstance(it, ast.Call))
        declared = (it for it in calls if ast.unparse(it.func).endswith("websocket_command"))
        schemas = [self.fields(it.args[0]) for it in declared]
        return {self.text(it.pop("type")[1]): it for it in schemas}

    @property
    def words(self):
        """All that could be a field's name."""
        named = (it for it in self.nodes if isinstance(it, ast.Name) and it.id.isupper())
        texts = (it for it in self.nodes if isinstance(it, ast.Constant))
        return {*map(self.text, named), *(it.value for it in texts)} | {
            it.arg for it in self.nodes if isinstance(it, ast.keyword)
        }


source = cache(Source)


@cache
def commands(domain):
    return source(domain).commands


def faults(command, message):
    domain = command.partition("/")[0]
    return source(domain).faults(commands(domain)[command], message)
