"""A bridge that announces itself and answers as Zigbee2MQTT 2 does. The counterparts have the real one."""

import json

KEY = "the-network-key"


class Bridge:
    """`devices` maps an IEEE address to a name and a domain, and `groups` a name to addresses."""

    def __init__(self, broker, base, number, devices, groups=None):
        self.broker, self.base, self.devices, self.groups = broker, base, devices, groups or {}
        self.id, self.joining, self.error = f"bridge_0x{number:016x}", {}, None
        broker.on_message.append(self._answer)
        self.online("online")
        self._publish("bridge/info", _INFO, retain=True)
        self._announce(
            "binary_sensor",
            self.id,
            "connection_state",
            state_topic=f"{base}/bridge/state",
            value_template="{{ value_json.state }}",
            payload_on="online",
            payload_off="offline",
        )
        topic = f"{base}/bridge/request/permit_join"
        self._announce("switch", self.id, "permit_join", command_topic=topic)
        self.list_all()

    def online(self, state):
        self._publish("bridge/state", {"state": state}, retain=True)

    def list_all(self):
        for ieee, (name, domain) in self.devices.items():
            topic = f"{self.base}/{name}"
            self._announce(domain, ieee, domain, state_topic=topic, command_topic=f"{topic}/set")
        devices = [
            {"ieee_address": ieee, "friendly_name": name, "type": "Router", "endpoints": {}}
            for ieee, (name, _) in self.devices.items()
        ]
        groups = [
            {"id": n, "friendly_name": name, "members": [{"ieee_address": it} for it in members]}
            for n, (name, members) in enumerate(self.groups.items(), 1)
        ]
        self._publish("bridge/devices", devices, retain=True)
        self._publish("bridge/groups", groups, retain=True)

    def _publish(self, topic, payload, **options):
        self.broker.publish(f"{self.base}/{topic}", payload, **options)

    def _announce(self, domain, owner, part, **config):
        device = {"identifiers": [f"zigbee2mqtt_{owner}"], "name": f"{self.base} bridge"}
        config |= {"unique_id": f"{owner}_{part}_{self.base}", "device": device}
        if owner != self.id:
            device |= {"name": self.devices[owner][0], "via_device": f"zigbee2mqtt_{self.id}"}
            template = "{{ value_json.state }}"
            config["availability"] = [
                {"topic": f"{self.base}/bridge/state", "value_template": template}
            ]
        config["name"] = part if owner == self.id else None
        self.broker.publish(f"homeassistant/{domain}/{owner}/{part}/config", config, retain=True)

    def _answer(self, topic, payload):
        if (name := topic.removeprefix(f"{self.base}/bridge/request/")) == topic:
            return
        request = json.loads(payload)
        # Another program's request is answered on the same topic.
        self._publish(f"bridge/response/{name}", {"status": "error", "error": "Not yours"})
        if not self.error:
            self._carry_out(name, request)
        response = {"status": "error", "error": self.error} if self.error else {"status": "ok"}
        response |= {"data": {}, "transaction": request.get("transaction")}
        self._publish(f"bridge/response/{name}", response)

    def _carry_out(self, name, request):
        if name == "permit_join" and request["time"]:
            self.devices |= self.joining
        elif name == "device/rename":
            self.devices[request["from"]] = request["to"], self.devices[request["from"]][1]
        elif name == "device/remove":
            domain = self.devices.pop(request["id"])[1]
            topic = f"homeassistant/{domain}/{request['id']}/{domain}/config"
            self.broker.publish(topic, "", retain=True)
        self.list_all()


_INFO = {
    "version": "2.14.1",
    "coordinator": {"type": "EmberZNet"},
    "network": {"channel": 15, "pan_id": 6754},
    "permit_join": False,
    # The real bridge leaves these out, which nothing here relies on.
    "config": {"advanced": {"network_key": KEY}, "mqtt": {"password": KEY}},
}
