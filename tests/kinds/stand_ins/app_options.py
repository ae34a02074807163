"""What a Supervisor does with an app's options, given the `schema` of the app's config.yaml."""

import probatio

# Each type's check, and how it appears in the schema that the Supervisor hands out.
TYPES = {
    "str": (str, {"type": "string"}),
    "password": (str, {"type": "string", "format": "password"}),
    "match": (probatio.Coerce(str), {"type": "string"}),
    "int": (probatio.Coerce(int), {"type": "integer"}),
    "port": (probatio.All(probatio.Coerce(int), probatio.Range(1, 65535)), {"type": "integer"}),
    "float": (probatio.Coerce(float), {"type": "float"}),
    "bool": (probatio.Boolean(), {"type": "boolean"}),
}


def _type(declared):
    name, _, inside = declared.removesuffix("?").removesuffix(")").partition("(")
    if name != "list":
        return TYPES[name]
    choices = inside.split("|")
    check = probatio.All(probatio.Coerce(str), probatio.In(choices))
    return check, {"type": "select", "options": choices}


def ui_schema(declares):
    return [{"name": name, **_field(it)} for name, it in declares.items()]


def _field(declared):
    if isinstance(declared, list):
        return _field(declared[0]) | {"multiple": True}
    if isinstance(declared, dict):
        return {
            "type": "schema",
            "optional": True,
            "multiple": False,
            "schema": ui_schema(declared),
        }
    return _type(declared)[1] | {"optional" if declared.endswith("?") else "required": True}


def validated(declared, value, secrets):
    """Return what gets stored: known keys only, in their types, with secrets in plain text."""
    declared = declared or {}
    if isinstance(declared, str):
        if str(value).startswith("!secret "):
            value = secrets.get(value.removeprefix("!secret "))
        if value is None:
            raise probatio.Invalid("A value or a secret is missing")
        return probatio.Schema(_type(declared)[0])(value)
    if type(value) is not type(declared):
        raise probatio.Invalid(f"Not a {type(declared).__name__}")
    if isinstance(declared, list):
        return [validated(declared[0], it, secrets) for it in value]
    for name in declared.keys() - value.keys():
        one = declared[name][0] if isinstance(declared[name], list) else declared[name]
        if not (isinstance(one, str) and one.endswith("?")):
            raise probatio.Invalid(f"{name} is missing")
    known = {key: it for key, it in value.items() if key in declared}
    return {key: validated(declared[key], it, secrets) for key, it in known.items()}


def merged(defaults, stored):
    """Return what gets read: the stored options laid over the app's own."""
    if not (isinstance(defaults, dict) and isinstance(stored, dict)):
        return stored
    return defaults | {key: merged(defaults.get(key), it) for key, it in stored.items()}
