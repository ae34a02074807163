// A virtual Matter device. Arguments: light or lock, its Matter port, its passcode, an HTTP port and a folder.
// The HTTP port tells the device's own state, so that tests need not believe Home Assistant.
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout } from "node:timers/promises";
import { Environment, ServerNode } from "@matter/main";
import { DoorLock } from "@matter/main/clusters/door-lock";
import { DoorLockDevice } from "@matter/main/devices/door-lock";
import { OnOffLightDevice } from "@matter/main/devices/on-off-light";
import { TestCert_PAA_NoVID_Cert } from "@matter/main/protocol";

const [sort, port, passcode, httpPort, folder] = process.argv.slice(2);
Environment.default.vars.set("storage.path", `${folder}/${sort}`);
// The server trusts a device only if it has the root certificate, which it would otherwise download.
writeFileSync(`${folder}/roots/test.der`, TestCert_PAA_NoVID_Cert);

const node = await ServerNode.create({
  id: sort,
  network: { port: Number(port) },
  commissioning: { passcode: Number(passcode), discriminator: sort === "lock" ? 0x100 : 0x200 },
  basicInformation: { vendorId: 0xfff1, productId: 0x8000, productName: sort, nodeLabel: `Virtual ${sort}` },
});
const doorLock = {
  lockState: DoorLock.LockState.Locked,
  lockType: DoorLock.LockType.DeadBolt,
  actuatorEnabled: true,
  operatingMode: DoorLock.OperatingMode.Normal,
};
const part = await (sort === "lock" ? node.add(DoorLockDevice, { doorLock }) : node.add(OnOffLightDevice));
await node.start();

createServer(async (_, response) => {
  // A device that has left its last fabric resets itself, and has no state meanwhile.
  while (!node.lifecycle.isOnline) await setTimeout(50);
  const { commissioning, operationalCredentials, administratorCommissioning } = node.state;
  response.setHeader("content-type", "application/json");
  response.end(
    JSON.stringify({
      code: commissioning.pairingCodes.manualPairingCode,
      qr_code: commissioning.pairingCodes.qrPairingCode,
      fabrics: operationalCredentials.fabrics.map((it) => it.fabricIndex),
      shared: administratorCommissioning.windowStatus !== 0,
      on: part.state.onOff?.onOff,
      locked: part.state.doorLock && part.state.doorLock.lockState === DoorLock.LockState.Locked,
    }),
  );
}).listen(Number(httpPort), "127.0.0.1").unref();
