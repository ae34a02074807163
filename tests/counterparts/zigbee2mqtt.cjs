// Runs Zigbee2MQTT itself, with a simulated radio in the place of its adapter.
// A device joins when the network is open and the file `waiting` in the data folder names it.
// Each command that reaches a device is added to the file `commands` there.
const fs = require("node:fs");
const path = require("node:path");
const { Adapter } = require("zigbee-herdsman/dist/adapter/adapter");
const { Zcl, Zdo } = require("zigbee-herdsman");

const file = (name) => path.join(process.env.ZIGBEE2MQTT_DATA, name);
const lines = (name) => (fs.existsSync(file(name)) ? fs.readFileSync(file(name), "utf8").split("\n") : []);

const COORDINATOR = { ieee: "0x00124b0000000001", clusters: [0] };
const LOCK = { modelId: "YRD226 TSDB", manufacturerName: "Yale", clusters: [0, 1, 4, 257] };
const BULB = { modelId: "LWB010", manufacturerName: "Philips", clusters: [0, 3, 4, 6, 8] };
const DEVICES = [
  COORDINATOR,
  { ieee: "0x000d6f0000000001", ...LOCK },
  { ieee: "0x0017880000000002", ...BULB },
  { ieee: "0x0017880000000003", ...BULB },
].map((it, address) => ({ ...it, address, powerSource: 1, groups: new Set() }));

class Radio extends Adapter {
  start = async () => "resumed";
  stop = async () => {};
  supportsBackup = async () => false;
  getCoordinatorIEEE = async () => COORDINATOR.ieee;
  getCoordinatorVersion = async () => ({ type: "Simulated", meta: { revision: 1 } });
  sendZclFrameToAll = async () => {};

  async getNetworkParameters() {
    const { panID, channelList } = this.networkOptions;
    return { panID, extendedPanID: "0xdddddddddddddddd", channel: channelList[0], nwkUpdateID: 0 };
  }

  async permitJoin(seconds) {
    const waiting = seconds ? DEVICES.filter((it) => lines("waiting").includes(it.ieee)) : [];
    fs.rmSync(file("waiting"), { force: true });
    for (const it of waiting) {
      setTimeout(() => this.emit("deviceJoined", { networkAddress: it.address, ieeeAddr: it.ieee }), 100);
    }
  }

  device(address) {
    if (lines("asleep").includes(DEVICES[address].ieee)) throw new Error("The device does not answer");
    return DEVICES[address];
  }

  async sendZdo(_ieee, address, request) {
    const { clusters } = this.device(address);
    const answers = {
      [Zdo.ClusterId.NODE_DESCRIPTOR_REQUEST]: {
        logicalType: 1,
        manufacturerCode: 4107,
        serverMask: { stackComplianceRevision: 23 },
      },
      [Zdo.ClusterId.ACTIVE_ENDPOINTS_REQUEST]: { endpointList: [1] },
      [Zdo.ClusterId.SIMPLE_DESCRIPTOR_REQUEST]: {
        profileId: 260,
        deviceId: 1,
        inClusterList: clusters,
        outClusterList: [],
      },
    };
    return [Zdo.Status.SUCCESS, answers[request]];
  }

  async sendZclFrameToGroup(group, frame) {
    for (const it of DEVICES) if (it.groups.has(group)) this.command(it, frame);
  }

  async sendZclFrameToEndpoint(_ieee, address, _endpoint, frame) {
    const device = this.device(address);
    if (frame.header.isSpecific) return this.command(device, frame);
    if (frame.command.name !== "read") return undefined;
    const values = frame.payload.map(({ attrId }) => {
      const { name, type } = Zcl.Utils.getClusterAttribute(frame.cluster, attrId) ?? {};
      const attrData = device[name] ?? (type === Zcl.DataType.CHAR_STR ? "1" : 1);
      return { attrId, status: 0, dataType: type ?? Zcl.DataType.UINT8, attrData };
    });
    return this.message(device, "readRsp", frame.cluster.ID, values);
  }

  command(device, { cluster, command, payload }) {
    if (!device.clusters.includes(cluster.ID)) return;
    fs.appendFileSync(file("commands"), `${device.ieee} ${command.name}\n`);
    if (cluster.name === "genGroups") {
      device.groups.add(payload.groupid);
      return this.message(device, "addRsp", cluster.ID, { status: 0, groupid: payload.groupid }, 1);
    }
    if (["lockDoor", "unlockDoor"].includes(command.name)) {
      device.lockState = command.name === "lockDoor" ? 1 : 2;
      const report = [{ attrId: 0, dataType: Zcl.DataType.ENUM8, attrData: device.lockState }];
      this.emit("zclPayload", this.message(device, "report", cluster.ID, report));
    }
  }

  message(device, command, clusterID, payload, frameType = 0) {
    this.sequence = ((this.sequence ?? 0) + 1) % 256;
    const frame = Zcl.Frame.create(frameType, 1, true, undefined, this.sequence, command, clusterID, payload, {});
    const from = { address: device.address, endpoint: 1, linkquality: 200, groupID: 0, destinationEndpoint: 1 };
    return { clusterID, header: frame.header, data: frame.toBuffer(), wasBroadcast: false, ...from };
  }
}

Adapter.create = async (...options) => new Radio(...options);

const { Controller } = require("zigbee2mqtt/dist/controller");

const controller = new Controller(
  () => process.exit(1),
  (code) => process.exit(code),
);
process.on("SIGTERM", () => controller.stop(false));
// The tests wait for a port, which is opened when the bridge takes requests.
controller.start().then(() => require("node:net").createServer().listen(Number(process.argv[2]), "127.0.0.1"));
