"""ha_eval_template: rendering a template, or testing a condition, against the home as it is now."""

from typing import Any

from ..model import limits
from ..model.arguments import Arg
from ..model.errors import Code, StewardError
from ..model.replies import Clean
from ..model.values import drop_empty
from .base import Call, Tool


async def _run(call: Call) -> Clean:
    arguments, sandbox = call.arguments, call.context.sandbox
    if ("template" in arguments) == ("condition" in arguments):
        raise StewardError(
            Code.INVALID,
            "Give either a template or a condition.",
            example={"template": "{{ states('sun.sun') }}"},
        )
    variables = arguments.get("variables", {})
    if "template" in arguments:
        rendered = await sandbox.render(call.scope, arguments["template"], variables)
    else:
        condition = arguments["condition"]
        # A template or a list arrives under this one key.
        bare = condition["condition"] if list(condition) == ["condition"] else condition
        rendered = await sandbox.check(call.scope, bare, variables)
    reply: dict[str, Any] = {"result": rendered.result}
    return Clean(reply | drop_empty(details=rendered.details, warnings=rendered.warnings))


TOOL = Tool(
    name="ha_eval_template",
    title="Evaluate a template",
    description=(
        "Render a Jinja template, or test an automation condition, against the home as it is now."
    ),
    arguments={
        "template": Arg("string", max_size=limits.TEMPLATE_CHARACTERS),
        "condition": Arg("object", "As in an automation", shorthand="condition"),
        "variables": Arg("object"),
    },
    run=_run,
)
