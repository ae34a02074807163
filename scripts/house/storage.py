"""Write the `.storage` files that make Home Assistant boot already onboarded, on loopback."""

import base64
import json
from pathlib import Path
import secrets
from typing import Any

import bcrypt

from homeassistant.components.http import config as http_config

from . import dashboard
from .devices import Spec
from .family import LATITUDE, LONGITUDE, TIME_ZONE

ADMIN, USER = "alex", "sam"
USER_IDS = {ADMIN: "a1e0" * 8, USER: "5a30" * 8}
HOST = "127.0.0.1"

# Home Assistant allows a config entry 10,000 entities, and a device here has up to five.
_DEVICES_PER_HUB = 2000


def write(folder: Path, key: str, data: Any, version: int = 1, minor_version: int = 1) -> None:
    """Write one store."""
    path = folder / ".storage" / key
    path.parent.mkdir(mode=0o700, exist_ok=True)
    store = {"version": version, "minor_version": minor_version, "key": key, "data": data}
    path.write_text(json.dumps(store))


def read(folder: Path, key: str) -> Any:
    """Return the data of one store."""
    return json.loads((folder / ".storage" / key).read_text())["data"]


def write_address(folder: Path, port: int) -> None:
    """Bind to loopback. An `http:` block in YAML would only be a trial that reverts."""
    stable = http_config.HTTP_STORAGE_SCHEMA({"server_host": [HOST], "server_port": port})
    stable |= {"created_at": "2026-01-01T00:00:00+00:00", "error": None, "error_message": None}
    write(
        folder,
        "http",
        {"stable": stable, "pending": None, "yaml_migration_done": True},
        http_config.STORAGE_VERSION,
        http_config.STORAGE_MINOR_VERSION,
    )
    core = {
        "location_name": "Home",
        "latitude": LATITUDE,
        "longitude": LONGITUDE,
        "elevation": 5,
        "radius": 100,
        "unit_system_v2": "metric",
        "time_zone": TIME_ZONE,
        "country": "NL",
        "currency": "EUR",
        "language": "en",
    }
    if (folder / ".storage/core.config").exists():
        core = read(folder, "core.config")
    write(folder, "core.config", core | {"internal_url": f"http://{HOST}:{port}"}, 1, 4)


def write_people(folder: Path) -> None:
    """Create an owner and a plain user, who share a random password, and their persons."""
    password = secrets.token_urlsafe(9)
    # The cheapest cost that bcrypt allows: tests write hundreds of houses.
    hashed = base64.b64encode(bcrypt.hashpw(password.encode(), bcrypt.gensalt(4))).decode()
    users, credentials, persons = [], [], []
    for name, user_id in USER_IDS.items():
        users.append(
            {
                "id": user_id,
                "name": name.title(),
                "group_ids": ["system-admin" if name == ADMIN else "system-users"],
                "is_owner": name == ADMIN,
                "is_active": True,
                "system_generated": False,
            }
        )
        credentials.append(
            {
                "id": user_id[::-1],
                "user_id": user_id,
                "auth_provider_type": "homeassistant",
                "auth_provider_id": None,
                "data": {"username": name},
            }
        )
        persons.append(
            {
                "id": name,
                "name": name.title(),
                "user_id": user_id,
                "device_trackers": [f"device_tracker.{name}_phone"],
            }
        )
    # Given no groups, Home Assistant would make every user an admin.
    groups = [
        {"id": "system-admin", "name": "Administrators"},
        {"id": "system-users", "name": "Users"},
    ]
    auth = {"users": users, "groups": groups, "credentials": credentials, "refresh_tokens": []}
    logins = [{"username": name, "password": hashed} for name in USER_IDS]
    write(folder, "auth", auth)
    write(folder, "auth_provider.homeassistant", {"users": logins})
    write(folder, "house_sim.login", {"password": password})
    write(folder, "person", {"items": persons}, 2)
    write(folder, "onboarding", {"done": ["user", "core_config", "analytics", "integration"]}, 4)


def write_entries(folder: Path, devices: int) -> None:
    """Add the simulation's hubs, and keep the Marketplace from fetching its catalog."""
    entries = [
        {
            "entry_id": f"house_sim_{number}",
            "domain": "house_sim",
            "title": f"Simulated hub {number}",
            "data": {"devices": [start, start + _DEVICES_PER_HUB]},
        }
        for number, start in enumerate(range(0, devices, _DEVICES_PER_HUB), 1)
    ]
    entries.append(
        {
            "entry_id": "marketplace",
            "domain": "marketplace",
            "title": "Marketplace",
            "data": {},
            "disabled_by": "user",
        }
    )
    entries = [{"version": 1, "source": "user", **entry} for entry in entries]
    # The oldest format needs the fewest fields, and Home Assistant migrates it.
    write(folder, "core.config_entries", {"entries": entries})


def write_dashboard(folder: Path, config: Spec) -> None:
    """Add a dashboard that is edited in the UI."""
    item = {
        "id": "family_home",
        "url_path": dashboard.URL_PATH,
        "title": config["title"],
        "icon": "mdi:home-heart",
        "mode": "storage",
        "require_admin": False,
        "show_in_sidebar": True,
    }
    write(folder, "lovelace_dashboards", {"items": [item]})
    write(folder, "lovelace.family_home", {"config": config})
