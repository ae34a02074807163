"""Home Assistant's ZHA integration and its libraries, on a simulated coordinator."""

from functools import partial

import pytest
from zha.application.const import RadioType
import zigpy.config
from zigpy.types import KeyData

from custom_components.mcp_steward.kinds.networks import operations
from homeassistant.components.zha.helpers import get_zha_gateway
from homeassistant.config_entries import ConfigEntry
from homeassistant.helpers import device_registry as dr
from tests.harness import boot, until

from .radios import LOOPBACK, approve, device_of, shown_of_changes
from .zigbee_network import (
    GROUPS,
    LINK_KEY,
    LOCK,
    NETWORK_KEY,
    ON_OFF,
    SEED,
    START_UP,
    Coordinator,
    Device,
    bulb,
)

BULB, LAMP = bulb("Bulb", 1), bulb("Lamp", 2)
REMOTE = Device("Remote", 3, 0x0000, [], commands=[ON_OFF, LOCK])
BOLT = Device("Bolt", 4, 0x000A, [GROUPS, LOCK], values={(LOCK, 0): 1})
SWITCHING = {"endpoint": 1, "cluster": ON_OFF}
LOCKING = {"endpoint": 1, "cluster": LOCK}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zha")
    port = {"path": str(folder / "radio"), "baudrate": 115200, "flow_control": None}
    entry = ConfigEntry(
        domain="zha",
        title="Zigbee",
        source="user",
        version=5,
        minor_version=2,
        unique_id=None,
        data={"radio_type": "znp", "device": port},
        options={},
        discovery_keys={},
        subentries_data=(),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(RadioType.znp, "_ctrl_cls", Coordinator)
        # ZHA's diagnostics import this name, which the installed zigpy does not have yet.
        patch.setattr(zigpy.config, "CONF_BLOCKED_DEVICES", "blocked_devices", raising=False)
        patch.setattr(operations, "SETTLE_SECONDS", 1.5)
        async with boot(folder, components=["diagnostics"], files=LOOPBACK) as house:
            await house.hass.config_entries.async_add(entry)
            house.coordinator = get_zha_gateway(house.hass).application_controller
            for device in (REMOTE, BULB, LAMP, BOLT):
                house.coordinator.join(device)
            for entity_id in ("light.acme_bulb", "light.acme_lamp", "lock.acme_bolt"):
                await until(partial(house.hass.states.get, entity_id))
            await house.hass.async_block_till_done()
            yield house


def keys_in(text):
    spellings = [SEED]
    for key in (NETWORK_KEY, LINK_KEY):
        spellings += [str(key), bytes(key).hex(), ", ".join(str(int(it)) for it in key)]
    return [it for it in spellings if it in text]


async def test_the_network_and_its_devices_are_read(home, read):
    assert (await read("zha", "status"))["channel"] == 15
    assert (await read("Acme Bulb", "status"))["ieee"] == str(BULB.ieee)
    assert [it["name"] for it in await read("Acme Bulb", "clusters")] == [
        "Basic",
        "Groups",
        "OnOff",
    ]
    assert (await read("light.acme_bulb/1/6", "attributes"))["start_up_on_off"] == START_UP
    assert await read("light.acme_bulb/1/6/0x4003", "value") == "StartUpOnOff.Off"
    bindable = [it["device_reg_id"] for it in await read("Acme Remote", "bindable")]
    assert device_of(home, "light.acme_bulb") in bindable
    commands = await read("light.acme_bulb/1/6", "commands")
    assert commands["toggle"] == {}
    assert commands["off_with_effect"] == {
        "effect_id": {"type": "select", "options": ["Delayed All Off", "Dying Light"]},
        "effect_variant": {"type": "integer", "min": 0, "max": 255},
    }


@pytest.mark.parametrize(
    ("address", "path", "cause"),
    [
        ("1/8", "attributes", "no endpoint and cluster 1/8"),
        ("2/6", "commands", "no endpoint and cluster 2/6"),
        ("1/6/119", "value", "no attribute 119"),
        ("1/6/0x4001", "value", "no value"),
    ],
)
async def test_what_a_device_lacks_is_named(client, address, path, cause):
    error = await client.fail("ha_get", kind="radio", id=f"light.acme_bulb/{address}", path=path)
    assert cause in error["error"]


@pytest.mark.parametrize(
    ("change", "status", "stored"),
    [
        ({"parameter": START_UP, "option": "Toggle"}, "applied", 2),
        ({"parameter": START_UP, "option": "Sideways"}, "failed", 2),
        ({"parameter": START_UP, "value": 1}, "outcome_unknown", 1),
        ({"parameter": 0, "value": 1}, "outcome_unknown", 1),
    ],
)
async def test_an_attribute_is_applied_only_if_it_reads_back(waits, change, status, stored):
    _, done = await waits(id="Acme Bulb", operation="set_parameter", data=SWITCHING | change)
    assert done["status"] == status
    assert done.get("error_code") != "internal"
    assert (BULB.values[ON_OFF, START_UP], BULB.values[ON_OFF, 0]) == (stored, 0)


async def test_a_command_waits_and_reaches_the_device(home, client, goes):
    params = {"on_off_control": 0, "on_time": 50, "off_wait_time": 0}
    data = SWITCHING | {"command": "on_with_timed_off", "params": params}
    BULB.received.clear()
    asked = await goes(id="Acme Bulb", operation="send_command", data=data)
    assert not BULB.received
    assert "on_with_timed_off" in str(await home.ws("mcp_steward/changes/waiting"))
    assert (await approve(home, client, asked))["status"] == "applied"
    assert BULB.received == [("on_with_timed_off", params)]


async def test_a_command_that_is_refused_or_unanswered_is_not_applied(waits, monkeypatch):
    send = partial(waits, id="Acme Lamp", operation="send_command")
    _, refused = await send(data=SWITCHING | {"command": "toggle"})
    assert (refused["status"], "UNSUP" in refused["error"]) == ("failed", True)
    monkeypatch.setattr(LAMP, "silent", True)
    asked = (await send(data=SWITCHING | {"command": "on"}))[1]
    assert (asked["status"], LAMP.values[ON_OFF, 0]) == ("outcome_unknown", True)


async def test_a_locks_commands_wait_and_their_codes_are_not_shown(home, client, waits):
    send = partial(waits, id="Acme Bolt", operation="send_command")
    asked, _ = await send(data=LOCKING | {"command": "unlock_door"})
    assert "a lock" in str(asked["needs_approval"])
    assert BOLT.values[LOCK, 0] == 2
    user = {"user_id": 1, "user_status": "Enabled", "user_type": "Unrestricted"}
    await send(data=LOCKING | {"command": "set_pin_code", "params": user | {"pin_code": "864213"}})
    assert BOLT.received[-1][1]["pin_code"] == "864213"
    assert "864213" not in await shown_of_changes(home, client)


async def test_bindings_reach_the_device_and_wait_for_a_lock(goes, waits):
    await goes(id="Acme Remote", operation="bind", data={"target": "Acme Bulb"})
    assert (ON_OFF, BULB.ieee) in REMOTE.bindings
    await goes(id="Acme Remote", operation="unbind", data={"target": "Acme Bulb"})
    assert (ON_OFF, BULB.ieee) not in REMOTE.bindings
    await waits(id="Acme Remote", operation="bind", data={"target": "Acme Bolt"})


async def test_groups(client, goes, waits, read):
    group = (await goes(id="zha", operation="add_group", data={"name": "Hall"}))["group_id"]
    member = {"group_id": group, "endpoint": 1}
    for name in ("Acme Bulb", "Acme Lamp"):
        assert (await goes(id=name, operation="join_group", data=member))["status"] == "applied"
    assert BULB.groups == LAMP.groups == {group}
    assert len((await read("zha", "groups"))[0]["members"]) == 2
    assert "Hall" not in str(await client.call("ha_list", kind="radio"))
    binding = {"id": "Acme Remote", "data": member | SWITCHING}
    await goes(operation="bind_group", **binding)
    assert (ON_OFF, group) in REMOTE.bindings
    await goes(operation="unbind_group", **binding)
    assert (ON_OFF, group) not in REMOTE.bindings
    await waits(id="Acme Bolt", operation="join_group", data=member)
    await waits(operation="bind_group", **binding)
    assert (await waits(id="Acme Bolt", operation="leave_group", data=member))[1][
        "status"
    ] == "applied"
    assert not BOLT.groups
    _, done = await waits(id="zha", operation="remove_group", data={"group_id": group})
    assert (done["status"], BULB.groups, await read("zha", "groups")) == ("applied", set(), [])


async def test_a_backup_is_kept_by_zha_and_its_keys_stay_there(home, client, waits, read):
    _, done = await waits(id="zha", operation="backup")
    kept = home.coordinator.backups.most_recent_backup()
    assert kept.network_info.key_table
    assert (done["status"], done["backup_time"]) == ("applied", kept.backup_time.isoformat())
    listed = await read("zha", "backups")
    assert [it["backup_time"] for it in listed] == [done["backup_time"]]
    state = await client.call(
        "ha_get", kind="integration", id="zha", path="/diagnostics/application_state/network_info"
    )
    assert "stack_specific" in str(state)
    assert not keys_in(f"{listed} {state} {await shown_of_changes(home, client)}")
    for file in (
        it for it in home.config_dir.rglob("*") if "mcp_steward" in str(it) and it.is_file()
    ):
        assert not keys_in(file.read_text("latin-1"))


async def test_an_incomplete_backup_fails(home, waits, monkeypatch):
    before = home.coordinator.backups.most_recent_backup()
    monkeypatch.setattr(home.coordinator, "network_key", KeyData.UNKNOWN)
    _, done = await waits(id="zha", operation="backup")
    assert (done["status"], "kept none" in str(done)) == ("failed", True)
    assert home.coordinator.backups.most_recent_backup() is before


async def test_pairing_takes_a_qr_code(home, client, waits):
    install_code = "83FED3407A939723A5C639B26916D505C3B5"
    code = f"Z:0000000000000009$I:{install_code}"
    _, done = await waits(id="zha", operation="pair", data={"code": code, "seconds": 1})
    assert done["status"] == "outcome_unknown"
    assert list(map(str, home.coordinator.permits[-2:])) == ["00:00:00:00:00:00:00:09", "0"]
    assert install_code not in await shown_of_changes(home, client)


async def test_a_device_joins_is_interviewed_and_leaves(home, goes, waits):
    new = bulb("Spot", 5)
    home.coordinator.waiting.append(new)
    _, done = await waits(id="zha", operation="pair", data={"seconds": 30})
    await until(partial(home.hass.states.get, "light.acme_spot"))
    device_id = device_of(home, "light.acme_spot")
    assert (done["joined"], home.coordinator.permits[-2:]) == ([device_id], [30, 0])
    assert (await goes(id=device_id, operation="interview"))["status"] == "outcome_unknown"
    await until(lambda: new.interviews == 2)
    await home.hass.async_block_till_done()
    assert (await waits(id=device_id, operation="remove"))[1]["left"] == [device_id]
    assert "leave" in new.received
    assert dr.async_get(home.hass).async_get(device_id) is None
