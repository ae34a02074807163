"""ha_describe."""

from collections import Counter
from typing import Any

from ..home.services import ServiceInfo
from ..insight.describe_services import describe_service, descriptions, prose, summary
from ..model.arguments import Arg
from ..model.near import unknown
from .base import Call, Tool


async def _run(call: Call) -> dict[str, Any]:
    view = call.view
    topic = call.arguments.get("topic", "services").lower().removeprefix("service:").strip()
    known = await descriptions(view)
    if topic in ("service", "services"):
        return {"service_domains": Counter(name.partition(".")[0] for name in sorted(known))}
    if topic in known:
        return describe_service(view, topic, known[topic], await prose(view, "services", [topic]))
    if view.has(topic):
        platform = view.mirror.cards[topic].platform
        infos = (ServiceInfo.find(view.mirror.hass, name) for name in known)
        names = [
            str(it) for it in infos if it and it.takes_entities and it.accepts(topic, platform)
        ]
    else:
        names = [name for name in known if topic in name.split(".")]
    if not names and not view.has(topic):
        raise unknown("topic", topic, {*known, *(name.partition(".")[0] for name in known)})
    texts = await prose(view, "services", names)
    return {
        "services": [
            f"{name}: {summary(name, known[name], texts)}".rstrip(": ") for name in sorted(names)
        ]
    }


TOOL = Tool(
    name="ha_describe",
    title="Describe",
    description=(
        "Fields and an example of a service ('light.turn_on'), or the services of a domain or an "
        "entity."
    ),
    arguments={"topic": Arg("string", aliases=("service", "domain", "name"))},
    run=_run,
)
