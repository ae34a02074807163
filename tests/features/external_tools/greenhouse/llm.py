import probatio

from homeassistant.components.llm import LLMTools
from homeassistant.helpers import intent, llm


class Recording(llm.Tool):
    integration = "greenhouse"

    def __init__(self, name, fields=None, *, read_only=False):
        self.name, self.description = f"greenhouse__{name}", f"The greenhouse's {name}"
        self.parameters = probatio.Schema(fields or {})
        self.annotations = llm.ToolAnnotations(read_only=read_only)

    async def async_call(self, hass, tool_input, llm_context):
        arguments = tool_input.tool_args
        hass.data["greenhouse"].append((self.name, arguments, llm_context.context.user_id))
        if arguments.get("bed") == "flooded":
            raise ValueError("the pump is under water")
        return llm.ToolResult({"got": arguments, "api_key": "k-123456789"})


def async_get_tools(hass, llm_context, api_id):
    if api_id == llm.LLM_API_HOME_ASSISTANT:
        return LLMTools([Recording("wiring", read_only=True)])
    turn_off = next(it for it in intent.async_get(hass) if it.intent_type == "HassTurnOff")
    climate = {"bed": str, "offset": float, "cursor": str, "extra": object}
    return LLMTools(
        [
            Recording("climate", climate, read_only=True),
            Recording("forecast"),
            Recording("water", {probatio.Required("bed"): str, "dry_run": bool}),
            llm.IntentTool(
                "greenhouse__off",
                turn_off,
                integration="greenhouse",
                annotations=llm.ToolAnnotations(read_only=True),
            ),
        ]
    )
