"""A Zigbee coordinator for zigpy, with simulated devices that answer real frames."""

import asyncio
from dataclasses import dataclass, field

from zigpy import state, types as t
from zigpy.application import ControllerApplication
from zigpy.exceptions import DeliveryError
from zigpy.zcl import Cluster, foundation
from zigpy.zdo import types as zdo

NETWORK_KEY = t.KeyData(bytes.fromhex("0f1e2d3c4b5a69788796a5b4c3d2e1f0"))
LINK_KEY = t.KeyData(bytes.fromhex("102132435465768798a9bacbdcedfe0f"))
SEED = "a0b1c2d3e4f5061728394a5b6c7d8e9f"
BASIC, GROUPS, ON_OFF, LOCK = 0x0000, 0x0004, 0x0006, 0x0101
START_UP = 0x4003
Status, General = foundation.Status, foundation.GeneralCommand


@dataclass
class Device:
    """One endpoint. `values` has its attributes by cluster and id."""

    name: str
    nwk: int
    device_type: int
    serves: list
    commands: list = field(default_factory=list)
    values: dict = field(default_factory=dict)
    groups: set = field(default_factory=set)
    bindings: set = field(default_factory=set)
    received: list = field(default_factory=list)
    interviews: int = 0
    silent: bool = False

    def __post_init__(self):
        self.ieee = t.EUI64(self.nwk.to_bytes(8, "little"))
        self.values |= {(BASIC, 4): "Acme", (BASIC, 5): self.name}

    def manage(self, request, arguments):
        """Return the fields of the answer to a request of the Zigbee device object."""
        match request:
            case zdo.ZDOCmd.Node_Desc_req:
                self.interviews += 1
                router = zdo.NodeDescriptor(1, 64, 142, 0x1234, 82, 82, 0, 82, 0)
                return [zdo.Status.SUCCESS, self.nwk, router]
            case zdo.ZDOCmd.Active_EP_req:
                return [zdo.Status.SUCCESS, self.nwk, [1]]
            case zdo.ZDOCmd.Simple_Desc_req:
                about = (1, 260, self.device_type, 1, [BASIC, *self.serves], self.commands)
                return [zdo.Status.SUCCESS, self.nwk, zdo.SizePrefixedSimpleDescriptor(*about)]
            case zdo.ZDOCmd.Bind_req | zdo.ZDOCmd.Unbind_req:
                _, _, cluster, to = arguments
                change = (
                    self.bindings.add if request == zdo.ZDOCmd.Bind_req else self.bindings.discard
                )
                change((cluster, to.nwk if to.addrmode == 1 else to.ieee))
                return [zdo.Status.SUCCESS]
            case zdo.ZDOCmd.Mgmt_Leave_req:
                self.received.append("leave")
                return [zdo.Status.SUCCESS]
        return [zdo.Status.NOT_SUPPORTED]

    def read(self, cluster, attribute):
        if (cluster, attribute) not in self.values:
            return foundation.ReadAttributeRecord(attribute, Status.UNSUPPORTED_ATTRIBUTE)
        known = Cluster._registry[cluster].attributes[attribute]
        value = foundation.TypeValue(known.zcl_type, known.type(self.values[cluster, attribute]))
        return foundation.ReadAttributeRecord(attribute, Status.SUCCESS, value)

    def write(self, cluster, record):
        if (cluster, record.attrid) != (ON_OFF, START_UP):
            return foundation.WriteAttributesStatusRecord(Status.READ_ONLY, record.attrid)
        self.values[cluster, record.attrid] = record.value.value
        return foundation.WriteAttributesStatusRecord(Status.SUCCESS)

    def answer_general(self, cluster, command, body):
        request, _ = foundation.GENERAL_COMMANDS[command].schema.deserialize(body)
        match command:
            case General.Read_Attributes:
                return General.Read_Attributes_rsp, [self.read(cluster, it) for it in request[0]]
            case General.Write_Attributes:
                return General.Write_Attributes_rsp, [self.write(cluster, it) for it in request[0]]
            case General.Configure_Reporting:
                done = foundation.ConfigureReportingResponseRecord(Status.SUCCESS)
                return General.Configure_Reporting_rsp, [done]
        return General.Default_Response, command, Status.UNSUP_GENERAL_COMMAND

    def obey(self, cluster, command, body):
        """Carry out a cluster's command, and return its status."""
        known = Cluster._registry[cluster].server_commands[command]
        request, _ = known.schema.deserialize(body)
        self.received.append((known.name, request.as_dict(skip_missing=True)))
        match known.name:
            case "on" | "off":
                self.values[ON_OFF, 0] = known.name == "on"
            case "lock_door" | "unlock_door":
                self.values[LOCK, 0] = 1 if known.name == "lock_door" else 2
            case "add":
                self.groups.add(request.group_id)
            case "remove":
                self.groups.discard(request.group_id)
            case "on_with_timed_off" | "set_pin_code":
                pass
            case _:
                return Status.UNSUP_CLUSTER_COMMAND
        return Status.SUCCESS

    def answer(self, packet):
        """Return the cluster and the bytes of the answer to a packet."""
        cluster, data = packet.cluster_id, packet.data.serialize()
        if packet.dst_ep == 0:
            arguments, _ = t.deserialize(data[1:], zdo.CLUSTERS[cluster][1])
            fields = self.manage(cluster, arguments)
            kinds = zdo.CLUSTERS[cluster | 0x8000][1][: len(fields)]
            return cluster | 0x8000, data[:1] + t.serialize(fields, kinds)
        header, body = foundation.ZCLHeader.deserialize(data)
        if header.frame_control.is_general:
            command, *fields = self.answer_general(cluster, header.command_id, body)
        else:
            status = self.obey(cluster, header.command_id, body)
            if cluster == GROUPS:
                return cluster, bytes([0x19, header.tsn, header.command_id, status]) + body[:2]
            command, *fields = General.Default_Response, header.command_id, status
        reply = foundation.GENERAL_COMMANDS[command].schema(*fields)
        return cluster, bytes([0x18, header.tsn, command]) + reply.serialize()


def bulb(name, nwk):
    return Device(
        name, nwk, 0x0100, [GROUPS, ON_OFF], values={(ON_OFF, 0): 0, (ON_OFF, START_UP): 0}
    )


class Coordinator(ControllerApplication):
    """The devices in `waiting` join when the network is opened."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.simulated, self.waiting, self.permits = {}, [], []
        self.network_key = NETWORK_KEY

    async def _nothing(self, *_, **__):
        pass

    connect = disconnect = force_remove = add_endpoint = _nothing
    write_network_info = reset_network_info = _nothing

    async def load_network_info(self, *, load_devices=False):
        own = t.EUI64.convert("00:12:4b:00:00:00:00:01")
        self.state.node_info = state.NodeInfo(
            t.NWK(0), own, zdo.LogicalType.Coordinator, "Coordinator", "Acme", "1"
        )
        self.state.network_info = state.NetworkInfo(
            extended_pan_id=t.ExtendedPanId.convert("11:22:33:44:55:66:77:88"),
            pan_id=t.PanId(0x1A62),
            channel=15,
            network_key=state.Key(key=self.network_key),
            tc_link_key=state.Key(key=LINK_KEY, partner_ieee=own),
            key_table=[state.Key(key=LINK_KEY, partner_ieee=own)] * load_devices,
            stack_specific={"ezsp": {"hashed_tclk": SEED}},
        )

    async def start_network(self):
        device = self.add_device(self.state.node_info.ieee, 0)
        device.node_desc = zdo.NodeDescriptor(0, 64, 143, 0x1234, 82, 82, 0, 82, 0)
        endpoint = device.add_endpoint(1)
        endpoint.profile_id, endpoint.device_type, endpoint.status = 260, 0x0005, 1
        endpoint.add_input_cluster(BASIC)

    async def energy_scan(self, channels, duration_exp, count):
        return dict.fromkeys(channels, 0)

    async def permit_ncp(self, time_s=60):
        self.permits.append(time_s)
        while time_s and self.waiting:
            self.join(self.waiting.pop())

    async def permit_with_link_key(self, node, link_key, time_s=60):
        self.permits.append(node)

    def join(self, device):
        self.simulated[device.nwk] = device
        self.handle_join(t.NWK(device.nwk), device.ieee, t.NWK(0))

    async def send_packet(self, packet):
        if packet.dst.addr_mode is not t.AddrMode.NWK:
            return
        if (device := self.simulated.get(packet.dst.address)) is None:
            raise DeliveryError("No such device")
        cluster, data = device.answer(packet)
        reply = t.ZigbeePacket(
            src=packet.dst,
            src_ep=packet.dst_ep,
            dst=t.AddrModeAddress(t.AddrMode.NWK, 0),
            dst_ep=packet.src_ep,
            tsn=packet.tsn,
            profile_id=packet.profile_id,
            cluster_id=cluster,
            data=t.SerializableBytes(data),
            lqi=200,
            rssi=-50,
        )
        if device.silent:
            raise TimeoutError
        asyncio.get_running_loop().call_soon(self.packet_received, reply)
