// The real Z-Wave JS driver and server, on the mock controller and mock nodes of zwave-js.
// Arguments: the server's port, the port on which a test handles the devices, a folder, the keys.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import {
  EntryControlCCNotification,
  EntryControlDataTypes,
  EntryControlEventTypes,
} from "@zwave-js/cc";
import {
  CommandClasses as CC,
  SecurityClass,
  dskToString,
  generateECDHKeyPair,
} from "@zwave-js/core";
import { FunctionType } from "@zwave-js/serial";
import { ZwavejsServer } from "@zwave-js/server";
import {
  MockController,
  MockNode,
  createMockZWaveRequestFrame,
  getDefaultSupportedFunctionTypes,
} from "@zwave-js/testing";
import {
  createAndStartDriverWithMockPort,
  createDefaultMockControllerBehaviors,
  createDefaultMockNodeBehaviors,
} from "zwave-js/Testing";

const [serverPort, handsPort, cacheDir, keys] = process.argv.slice(2);
// The driver would ask the project's own service for new firmware.
process.env.ZWAVEJS_FW_SERVICE_URL = `http://127.0.0.1:${handsPort}`;
const securityKeys = Object.fromEntries(
  Object.entries(JSON.parse(keys)).map(([name, hex]) => [name, Buffer.from(hex, "hex")]),
);

const parameter = (number, name, maxValue, defaultValue) => ({
  "#": number,
  name,
  valueSize: 4,
  format: 1,
  minValue: 0,
  maxValue,
  defaultValue,
});
const configuration = (...parameters) => ({ ccId: CC.Configuration, version: 4, parameters });
const device = (name, genericDeviceClass, specificDeviceClass, ...own) => ({
  genericDeviceClass,
  specificDeviceClass,
  commandClasses: [CC.Version, { ccId: CC["Node Naming and Location"], name }, ...own],
});
const plug = (name, ...own) =>
  device(name, 0x10, 1, { ccId: CC["Binary Switch"], defaultValue: false }, ...own);
const NODES = {
  2: device(
    "Deadbolt",
    0x40,
    3,
    { ccId: CC["Door Lock"], version: 4 },
    { ccId: CC["User Code"], version: 2, numUsers: 3 },
    configuration(parameter(1, "Volume", 3, 1), parameter(9, "Master Code", 999999, 0)),
  ),
  3: device(
    "Dimmer",
    0x11,
    1,
    { ccId: CC["Multilevel Switch"], version: 4, defaultValue: 0 },
    configuration(parameter(3, "Ramp rate", 99, 1), parameter(4, "Minimum level", 99, 1)),
  ),
  4: plug("Old plug"),
  5: plug("Spare plug"),
  6: plug(
    "Heater",
    CC.Supervision,
    configuration(parameter(3, "Delay", 99, 1), parameter(4, "Limit", 99, 1)),
  ),
  10: {
    ...plug("Sleeper", CC["Wake Up"], configuration(parameter(3, "Interval", 99, 1))),
    isListening: false,
  },
};

const [REQUEST, RESPONSE] = [0, 1];
function send(type, command, ...payload) {
  const body = [payload.length + 3, type, command, ...payload];
  return controller.sendToHost(
    Uint8Array.from([1, ...body, body.reduce((sum, it) => sum ^ it, 0xff)]),
  );
}

const routed = [];
let exclusion;
const confirmed = async (command, payload) => {
  await send(RESPONSE, command, 1);
  await send(REQUEST, command, payload.at(-1), 0);
};
// The mock controller lacks these commands of the Serial API. A request ends with its callback's id.
const FIRMWARE = {
  [FunctionType.AssignReturnRoute]: confirmed,
  [FunctionType.DeleteReturnRoute]: confirmed,
  [FunctionType.GetRoutingInfo]: (command) => send(RESPONSE, command, 1, ...Array(28).fill(0)),
  async [FunctionType.RequestNodeNeighborUpdate](command, payload) {
    routed.push(payload[0]);
    await send(REQUEST, command, payload.at(-1), 0x22);
  },
  async [FunctionType.RemoveFailedNode](command, payload) {
    controller.removeNode(controller.nodes.get(payload[0]));
    await send(RESPONSE, command, 0);
    await send(REQUEST, command, payload.at(-1), 1);
  },
};

const { driver, continueStartup, mockPort, serial } = await createAndStartDriverWithMockPort({
  securityKeys,
  storage: { cacheDir, lockDir: cacheDir },
  // As the server's own command sets it.
  emitValueUpdateAfterSetValue: true,
  interview: { queryAllUserCodes: true },
  features: { softReset: false },
  testingHooks: { skipFirmwareIdentification: true },
});
const controller = await MockController.create({
  mockPort,
  serial,
  securityKeys,
  capabilities: {
    supportedFunctionTypes: [
      ...getDefaultSupportedFunctionTypes(),
      ...Object.keys(FIRMWARE).map(Number),
    ],
  },
});
controller.defineBehavior(...createDefaultMockControllerBehaviors());
controller.defineBehavior({
  async onHostData(_, data) {
    const [command, payload] = [data[3], [...data.slice(4, -1)]];
    if (command === FunctionType.RemoveNodeFromNetwork) exclusion = payload.at(-1);
    // An inclusion ends with a second stop, without a callback, which the mock takes for a start.
    const isSecondStop = command === FunctionType.AddNodeToNetwork && payload.at(-1) === 0;
    if (!FIRMWARE[command] && !isSecondStop) return false;
    controller.ackHostMessage();
    // This hook holds up the host's acknowledgements, for which the answer waits.
    void FIRMWARE[command]?.(command, payload);
    return true;
  },
});

for (const [id, capabilities] of Object.entries(NODES)) {
  const node = await MockNode.create({ id: Number(id), controller, capabilities });
  node.defineBehavior(...createDefaultMockNodeBehaviors());
  // Each device refuses to change its parameter 4. Only one with Supervision says so.
  node.defineBehavior({
    handleCC: (_, __, cc) =>
      cc.constructor.name === "ConfigurationCCSet" && cc.parameter === 4
        ? { action: "fail" }
        : undefined,
  });
  controller.addNode(node);
}
const lock = controller.nodes.get(2);
lock.state.set("DoorLock_currentMode", 255).set("Configuration_value_9", 471147);
lock.state.set("UserCode_adminCode", "908172");
lock.state.set("UserCode_userIdStatus_1", 1).set("UserCode_userCode_1", "736251");

let server;
function prepareNewcomer(node, keyPair) {
  node.ecdhKeyPair = keyPair;
  node.defineBehavior({
    // A real device repeats its answer until the PIN is entered. The mock sends it only once.
    async handleCC(_, __, cc) {
      if (cc.constructor.name !== "Security2CCPublicKeyReport") return;
      await sleep(100);
      await server.sockets.validateDSKAndEnterPinPromise;
      await sleep(500);
    },
  });
}

// What a person could see of the devices, or do to them.
const HANDS = {
  state: (id) => Object.fromEntries(controller.nodes.get(id).state),
  change: (id, name, value) => void controller.nodes.get(id).state.set(name, value),
  asks() {
    if (server.sockets.validateDSKAndEnterPinPromise) return "validate dsk and enter pin";
    if (server.sockets.grantSecurityClassesPromise) return "grant security classes";
  },
  members: () => [...controller.nodes.keys()],
  routed: () => routed.splice(0),
  security: (id) => SecurityClass[driver.controller.nodes.get(id).getHighestSecurityClass()],
  async offer(id, name, secure) {
    const capabilities = secure
      ? {
          ...plug(name, CC["Security 2"]),
          securityClasses: new Set([SecurityClass.S2_Authenticated]),
        }
      : plug(name);
    const keyPair = await generateECDHKeyPair();
    controller.nodePendingInclusion = {
      id,
      capabilities,
      setup: (node) => prepareNewcomer(node, keyPair),
    };
    return dskToString(keyPair.publicKey.subarray(0, 16));
  },
  async leave(id) {
    controller.removeNode(controller.nodes.get(id));
    // The node is found, is being removed, and is gone.
    for (const status of [[2], [3, id], [6]]) {
      await send(REQUEST, FunctionType.RemoveNodeFromNetwork, exclusion, ...status);
      await sleep(50);
    }
  },
  sleep: (id) => driver.controller.nodes.get(id).markAsAsleep(),
  wake: (id) => driver.controller.nodes.get(id).markAsAwake(),
  unplug(id) {
    controller.nodes.get(id).autoAckControllerFrames = false;
    controller.nodes.get(id).defineBehavior({ handleCC: () => ({ action: "stop" }) });
  },
  async type(id, code) {
    const entry = new EntryControlCCNotification({
      nodeId: controller.ownNodeId,
      sequenceNumber: 1,
      dataType: EntryControlDataTypes.ASCII,
      eventType: EntryControlEventTypes.Enter,
      eventData: code,
    });
    await controller.nodes
      .get(id)
      .sendToController(createMockZWaveRequestFrame(entry, { ackRequested: false }));
  },
};

driver.on("error", console.error);
// The battery device has to be awake for its interview.
const waking = setInterval(() => driver.ready && HANDS.wake(10), 200);
driver.once("all nodes ready", async () => {
  clearInterval(waking);
  const options = { host: "127.0.0.1", port: Number(serverPort), enableDNSServiceDiscovery: false };
  server = new ZwavejsServer(driver, options);
  await server.start(true);
  createServer(async (request, response) => {
    if (request.url.endsWith("/updates")) return response.end("[]");
    const [name, ...values] = await json(request);
    response.end(JSON.stringify((await HANDS[name](...values)) ?? null));
  }).listen(Number(handsPort), "127.0.0.1");
});
continueStartup();
