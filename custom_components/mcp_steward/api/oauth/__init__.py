"""A small OAuth 2.1 server, whose tokens open this MCP server and nothing else."""

from homeassistant.core import HomeAssistant, callback

from .metadata import ResourceView, ServerView
from .sign_ins import async_get_sign_ins


@callback
def async_register(hass: HomeAssistant) -> None:
    """Register the views. They cannot be removed, so each request looks up the loaded entry."""
    # They serve MCP through the same code that asks this package about tokens.
    from .views import AuthorizeView, McpView, RegisterView, RevokeView, TokenView  # noqa: PLC0415

    for view in (ResourceView, ServerView, McpView):
        hass.http.register_view(view)
    for step in (RegisterView, AuthorizeView, TokenView, RevokeView):
        hass.http.register_view(step(async_get_sign_ins(hass)))
