"""Where blueprints live."""

from pathlib import Path, PurePosixPath

from ...model.errors import Code, StewardError
from ..base import Workspace

DOMAINS = ("automation", "script")


def blueprint_file(blueprint_id: str) -> str:
    """Return the file of a blueprint such as `automation/author/name.yaml`."""
    parts = PurePosixPath(blueprint_id).parts
    if (
        len(parts) < 2
        or parts[0] not in DOMAINS
        or ".." in parts
        or not blueprint_id.endswith(".yaml")
    ):
        raise StewardError(
            Code.INVALID,
            f"'{blueprint_id}' is no blueprint path such as automation/author/name.yaml.",
        )
    return "/".join(("blueprints", *parts))


def blueprint_paths(workspace: Workspace, domain: str) -> list[str]:
    """List the ids of a domain's blueprints."""
    root = Path(workspace.hass.config.path("blueprints"))
    return sorted(path.relative_to(root).as_posix() for path in (root / domain).glob("**/*.yaml"))
