"""Radios that hold each message to the real command's schema, and answer as its handler would."""

import probatio

from homeassistant.components import websocket_api
from homeassistant.config_entries import ConfigEntry, ConfigEntryState
from homeassistant.helpers import device_registry as dr, entity_registry as er

from . import sources

KEY = "5a6967426565416c6c69616e63653039"
DEVICES = {
    "Bulb": ("zha", "light"),
    "Remote": ("zha", "sensor"),
    "Zigbee Bolt": ("zha", "lock"),
    "Dimmer": ("zwave_js", "light"),
    "Deadbolt": ("zwave_js", "lock"),
    "Plug": ("matter", "switch"),
    "Actuator": ("knx", "switch"),
}
SILENT = (
    "zha/devices/reconfigure zha/devices/bind zha/devices/unbind zha/groups/bind zha/groups/unbind "
    "zwave_js/refresh_node_info zwave_js/grant_security_classes matter/interview_node "
    "zwave_js/validate_dsk_and_enter_pin thread/delete_dataset "
    "thread/set_preferred_dataset knx/delete_entity"
)
AGREEING = (
    "zwave_js/stop_inclusion zwave_js/stop_exclusion zwave_js/begin_rebuilding_routes "
    "zwave_js/rebuild_node_routes zwave_js/remove_node"
)


def parameter(number, label, value):
    place = {"property": number, "property_key": None, "endpoint": 0}
    about = {"label": label, "writeable": True, "min": 0, "max": 9999}
    return place | {"value": value, "metadata": about}


class Radios:
    def __init__(self, hass):
        self.hass, self.entries, self.ids, self.sent = hass, {}, {}, []
        self.asleep, self.newcomer, self.members = False, None, []
        # A device keeps fabric 3, as one does that the command did not reach.
        self.fabrics = {1, 2, 3}
        self.reported, self.attribute, self.is_complete = 1, "1", True
        self.parameters = {
            "a": parameter(3, "Ramp rate", 1),
            "b": parameter(9, "Master Code", 4711),
        }

    def add_device(self, name, radio, domain):
        entry = self.entries[radio]
        device = dr.async_get(self.hass).async_get_or_create(
            config_entry_id=entry.entry_id, identifiers={(radio, f"ieee:{name}")}, name=name
        )
        self.ids[name] = device.id
        entity = er.async_get(self.hass).async_get_or_create(
            domain,
            radio,
            name,
            config_entry=self.entries[radio],
            device_id=self.ids[name],
            suggested_object_id=name,
        )
        self.hass.states.async_set(entity.entity_id, "off")

    def zigbee(self, ieee):
        name = ieee.removeprefix("ieee:")
        return {"ieee": ieee, "name": name, "device_reg_id": self.ids[name], "lqi": 200}

    def group(self, _=None):
        members = [{"endpoint_id": 1, "device": self.zigbee(it)} for it in self.members]
        return {"group_id": 2, "name": "Hall", "members": members}

    def pair(self, message):
        assert ("qr_code_string" in message) == (message.get("inclusion_strategy") == 4)
        if self.newcomer and message.get("duration") != 0:
            self.add_device(self.newcomer, message["type"].partition("/")[0], "sensor")
        return True

    def set_parameter(self, message):
        # The list has the new value whatever the device makes of it.
        self.parameters["a"]["value"] = message["value"]
        if not self.asleep:
            self.reported = message["value"]
        return {"status": "queued" if self.asleep else "accepted"}

    def answers(self):
        network = {"channel": 15, "network_key": {"key": KEY}, "tc_link_key": {"key": KEY}}
        backup = {"backup_time": "2026-12-01T10:00:00+00:00", "network_info": network}
        time = {
            "name": "on_time",
            "type": "integer",
            "valueMin": 0,
            "valueMax": 9,
            "required": True,
        }
        dataset = {"dataset_id": "d1", "network_name": "home", "preferred": True}
        return {
            **dict.fromkeys(SILENT.split()),
            **dict.fromkeys(AGREEING.split(), True),
            **dict.fromkeys(
                ("zha/devices/permit", "zwave_js/add_node", "matter/commission"), self.pair
            ),
            "zha/network/settings": {"radio_type": "ezsp", "settings": {"network_info": network}},
            "zha/device": lambda it: self.zigbee(it["ieee"]),
            "zha/devices/bindable": lambda _: [self.zigbee("ieee:Bulb")],
            "zha/devices/clusters": [{"type": "in", "id": 6, "name": "OnOff", "endpoint_id": 1}],
            "zha/devices/clusters/attributes": [{"id": 16387, "name": "start_up_on_off"}],
            "zha/devices/clusters/attributes/value": self.attribute,
            "zha/devices/clusters/commands": [
                {"type": "client", "id": 0, "name": "response", "schema": []},
                {"type": "server", "id": 66, "name": "on_with_timed_off", "schema": [time]},
            ],
            "zha/network/backups/list": [backup],
            "zha/network/backups/create": {"backup": backup, "is_complete": self.is_complete},
            "zha/groups": lambda _: [self.group()],
            "zha/group": self.group,
            "zha/group/add": self.group,
            "zha/group/remove": [],
            "zha/group/members/add": lambda it: self.group(
                self.members.append(it["members"][0]["ieee"])
            ),
            "zha/group/members/remove": lambda it: self.group(
                self.members.remove(it["members"][0]["ieee"])
            ),
            "zwave_js/network_status": {
                "client": {"state": "connected"},
                "controller": {"inclusion_state": 0},
            },
            "zwave_js/node_status": {
                "node_id": 4,
                "status": 4,
                "ready": True,
                "highest_security_class": 2,
            },
            "zwave_js/get_config_parameters": lambda _: self.parameters,
            "zwave_js/get_raw_config_parameter": {"value": self.reported},
            "zwave_js/set_config_parameter": self.set_parameter,
            "zwave_js/remove_failed_node": lambda it: dr.async_get(self.hass).async_remove_device(
                it["device_id"]
            ),
            "matter/node_diagnostics": {
                "node_id": 1,
                "active_fabrics": [{"fabric_index": it} for it in sorted(self.fabrics)],
                "active_fabric_index": 1,
            },
            "matter/remove_matter_fabric": lambda it: self.fabrics.difference_update(
                {it["fabric_index"]} - {3}
            ),
            "matter/ping_node": {"fd00::1": True},
            "thread/list_datasets": {
                "datasets": [dataset, dataset | {"dataset_id": "d2", "preferred": False}]
            },
            "otbr/info": {"aa": {"extended_address": "aa", "active_dataset_tlvs": KEY}},
            "otbr/set_channel": {"delay": 300},
            "knx/get_base_data": {"connection_info": {"connected": True}, "project_info": None},
            "knx/get_knx_project": {"group_addresses": {"1/2/3": {"name": "Hall", "key": KEY}}},
            "knx/get_entities_by_group": {
                "1/2/3": [{"platform": "switch", "unique_id": "Actuator"}]
            },
            "knx/query_telegrams": {
                "telegrams": [{"destination": "1/2/3", "value": None, "payload": 1}]
            },
            "knx/create_entity": lambda it: (
                {"success": True, "entity_id": "switch.new"}
                if it["data"].get("knx")
                else {"success": False, "errors": ["knx is required"]}
            ),
        }

    def handle(self, _, connection, message):
        command = message["type"]
        fields = {key: it for key, it in message.items() if key not in ("id", "type")}
        assert not sources.faults(command, fields), (command, sources.faults(command, fields))
        self.sent.append((command, fields))
        answer = self.answers()[command]
        connection.send_result(message["id"], answer(message) if callable(answer) else answer)


async def add_radios(house):
    hass = house.hass
    house.radios = radios = Radios(hass)
    for domain in ("zha", "zwave_js", "matter", "thread", "knx"):
        radios.entries[domain] = entry = ConfigEntry(
            domain=domain,
            title=f"My {domain}",
            state=ConfigEntryState.LOADED,
            source="user",
            version=1,
            minor_version=1,
            unique_id=None,
            **dict.fromkeys(("data", "options", "discovery_keys", "subentries_data"), {}),  # noqa: RUF024
        )
        hass.config_entries._entries[entry.entry_id] = entry
    for name, (radio, domain) in DEVICES.items():
        radios.add_device(name, radio, domain)
    for domain in sources.FILES:
        await hass.async_add_executor_job(sources.commands, domain)
    anything = probatio.Schema({}, extra=probatio.ALLOW_EXTRA)
    for command in radios.answers():
        websocket_api.async_register_command(hass, command, radios.handle, anything)
    await hass.async_block_till_done()
    return radios
