"""What a caller is told about a flow that has not ended."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from ...compat.flows import Step
from ...helpers.forms import Field
from ...helpers.urls import settings_handover
from ...policy.scope import CallerScope
from .sessions import Flow


def _visible(scope: CallerScope, field: Field) -> Field:
    """Return a field without hidden values.

    This is done before they are joined into a line, from which they could not be removed.
    """
    return replace(
        field,
        choices=scope.scrub(field.choices),
        default=scope.scrub(field.default),
        suggested=scope.scrub(field.suggested),
        inner=[_visible(scope, it) for it in field.inner],
    )


def waiting(scope: CallerScope, flow: Flow, step: Step, texts: Mapping[str, str]) -> dict[str, Any]:
    """Show a form or a menu."""
    shown = replace(step, fields=[_visible(scope, it) for it in step.fields]).shown(texts)
    data = "data: {next_step_id}" if step.menu else "data" if step.fields else "data: {} to confirm"
    return {
        "flow_id": flow.id,
        **shown,
        "next": f"Not finished. Call again with this flow_id and {data}.",
    }


def handed_over(scope: CallerScope, flow: Flow, needs: str) -> dict[str, Any]:
    """Return a reply that links to the page where the user can do what an assistant may not."""
    domain = quote(flow.domain, safe="")
    pages = {
        "config": f"integrations/dashboard/add?domain={domain}",
        "discovered": "integrations/dashboard",
        "repair": "repairs",
    }
    page = pages.get(flow.sort, f"integrations/integration/{domain}")
    return settings_handover(scope.registries.hass, needs, page)
