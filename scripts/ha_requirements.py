"""Print the requirements of the Home Assistant components that the demo and the tests load.

They come from the installed manifests, so they follow the pinned version of Home Assistant.
"""

import ast
from collections.abc import Iterable
from importlib.util import find_spec
import json
from pathlib import Path
import sys
import tomllib

PYPROJECT = Path(__file__).parents[1] / "pyproject.toml"


def _package_folder() -> Path:
    spec = find_spec("homeassistant")
    if spec is None or spec.origin is None:
        sys.exit("homeassistant is not installed")
    return Path(spec.origin).parent


def _always_loaded(package: Path) -> set[str]:
    """Return what every boot sets up. Importing bootstrap would need these very requirements."""
    from homeassistant.const import BASE_PLATFORMS  # noqa: PLC0415

    names = {str(platform) for platform in BASE_PLATFORMS}
    for node in ast.parse((package / "bootstrap.py").read_text()).body:
        match node:
            case ast.Assign(targets=[ast.Name(id="DEFAULT_INTEGRATIONS")], value=ast.Set(items)):
                return names | {item.value for item in items if isinstance(item, ast.Constant)}
    sys.exit("bootstrap.py no longer defines DEFAULT_INTEGRATIONS")


def _requirements(package: Path, domains: Iterable[str]) -> set[str]:
    found: set[str] = set()
    seen: set[str] = set()
    queue = list(domains)
    while queue:
        if (domain := queue.pop()) in seen:
            continue
        seen.add(domain)
        manifest = json.loads((package / "components" / domain / "manifest.json").read_text())
        found.update(manifest.get("requirements", ()))
        queue += manifest.get("dependencies", []) + manifest.get("after_dependencies", [])
    return found


def main() -> None:
    """Print one requirement a line, or with --constraints the path of core's constraints.

    With --counterparts, add what the tests against real servers and clients need.
    """
    package = _package_folder()
    if "--constraints" in sys.argv:
        print(package / "package_constraints.txt")
        return
    project = tomllib.loads(PYPROJECT.read_text())
    settings = project["tool"]["mcp-steward"]
    domains = _always_loaded(package) | set(settings["ha-components"])
    libraries: set[str] = set()
    if "--counterparts" in sys.argv:
        domains.update(settings["counterpart-components"])
        libraries.update(project["dependency-groups"]["counterparts"])
    print(*sorted(_requirements(package, domains) | libraries), sep="\n")


if __name__ == "__main__":
    main()
