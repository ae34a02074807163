"""The owner's settings and clients, with the schemas that read them from JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
import math
import secrets
from typing import Any

import probatio

from homeassistant.helpers import config_validation as cv
from homeassistant.util import dt as dt_util

from ..model.caller import Caller, Profile
from ..model.text import Text

_TEXTS = probatio.All(cv.ensure_list, [str], probatio.Coerce(tuple))
_NAME = probatio.All(str, str.strip, probatio.Length(min=1, max=64))
_PROFILE = probatio.Coerce(Profile)
_HOST = probatio.Match(r"(?a)([\w:%-]{1,63}(\.[\w:%-]{1,63})*)?\Z", msg=Text("invalid.host"))
_YEAR_10000 = 253_402_300_800


def _moment(value: Any) -> float | None:
    """Read a timestamp or an ISO time, which is home time if it has no offset."""
    if value is None:
        return None
    if not isinstance(value, (int, float)):
        when = cv.datetime(value)
        value = when.replace(tzinfo=when.tzinfo or dt_util.get_default_time_zone()).timestamp()
    if isinstance(value, bool) or not 0 <= value < _YEAR_10000:
        raise probatio.Invalid(Text("invalid.moment"))
    return float(value)


def is_past(moment: float | None) -> bool:
    """Tell whether an expiry has come. None stands for never."""
    return moment is not None and moment <= dt_util.utcnow().timestamp()


def _finite(value: float) -> float:
    """Refuse infinity and NaN, which JSON lacks, so that the store would not load again."""
    if not math.isfinite(value):
        raise probatio.Invalid(Text("invalid.number"))
    return value


def _folder(value: Any) -> str:
    folder = cv.string(value).strip().rstrip("/")
    if any(not part or part.startswith(".") for part in folder.split("/")):
        raise probatio.Invalid(Text("invalid.folder"))
    return folder


def _record[T](cls: type[T], fields: dict[Any, Any]) -> Any:
    return probatio.All(probatio.Schema(fields), lambda data: cls(**data))


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Entities by id (with `*` as a wildcard), area, label or category.

    A category is one that the owner made, or the entity category `diagnostic` or `config`.
    """

    entities: tuple[str, ...] = ()
    areas: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.entities or self.areas or self.labels or self.categories)


@dataclass(frozen=True, kw_only=True)
class Visibility:
    """Which entities exist for a caller."""

    hide: Selection = Selection()
    allow: Selection = Selection()
    """If not empty, all others are hidden."""
    exposed_only: bool = False

    @property
    def hides(self) -> bool:
        """Whether it can hide anything."""
        return bool(self.hide or self.allow or self.exposed_only)


@dataclass(frozen=True, kw_only=True)
class ToolSource:
    """How far the tools of another integration are open."""

    access: str = "read"
    """`none`, `read`, or `control`, which adds the tools that may write."""
    read_tools: tuple[str, ...] = ()
    """Read-only on the owner's word, though the source does not mark them so."""
    despite_hiding: bool = False
    """Whether a client with a `hide` list gets its tools, on the owner's word that they keep to it."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A rule of the owner's: allow, ask or deny whatever matches all of its filled fields."""

    id: str = field(default_factory=lambda: secrets.token_hex(6))
    decision: str
    name: str = ""
    clients: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    services: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    areas: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    argument: Mapping[str, Any] | None = None
    fingerprint: str | None = None
    """Set by "always allow": one plan, down to the scripts that it runs."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """For each entity id in that plan, the id that the entity has now."""
    until: float | None = None

    @property
    def is_consent(self) -> bool:
        """Whether it is an "always allow". The owner may have edited one into an ask or a deny."""
        return bool(self.fingerprint) and self.decision == "allow"

    @property
    def is_always_ask(self) -> bool:
        """Whether it is a tool's "always ask", which adds a question and lifts no refusal."""
        narrower = (self.kinds, self.services, self.entities, self.areas, self.labels)
        is_narrower = any((*narrower, self.argument, self.fingerprint))
        return self.decision == "ask" and bool(self.tools) and not is_narrower

    def is_switch_of(self, tool: str) -> bool:
        """Tell whether it is the "always ask" of just this tool, for all clients and with no expiry."""
        return self.is_always_ask and self.tools == (tool,) and not (self.clients or self.until)

    @property
    def has_empty_range(self) -> bool:
        """Whether no number can be both above and below what it asks for."""
        test = self.argument or {}
        return bool(test.get("above", -math.inf) >= test.get("below", math.inf))

    @property
    def expired(self) -> bool:
        """Whether its time is over."""
        return is_past(self.until)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings that apply to all clients."""

    read_only: bool = False
    ask_always: bool = False
    local_only: bool = False
    lan_enabled: bool = False
    lan_host: str = ""
    """Empty for all interfaces."""
    lan_port: int = 9584
    llm_api: bool = True
    llm_republish: bool = False
    llm_profiles: Mapping[str, Profile] = field(default_factory=dict)
    """Raised profiles for LLM API callers, by user id or device id."""
    disabled_tools: tuple[str, ...] = ()
    pinned_tools: tuple[str, ...] = ()
    voiceless_tools: tuple[str, ...] = ()
    """Withheld from conversation agents."""
    tool_sources: Mapping[str, ToolSource] = field(default_factory=dict)
    instructions: str = ""
    phones: tuple[str, ...] = ()
    """The companion app's notify services that hear of a waiting change."""
    protected: Selection = Selection()
    marked_openings: tuple[str, ...] = ()
    """Outside calls that open something: a service, or `mqtt.publish` and a topic."""
    visibility: Visibility = Visibility()
    unlisted: Selection = Selection()
    """Left out of searches and lists, but reachable by name."""
    unlist_hidden: bool = False
    """Whether the entities that are hidden in Home Assistant's own interface are unlisted too."""
    rules: tuple[Rule, ...] = ()
    retention_days: int = 90
    file_roots: tuple[str, ...] = ()
    """More folders, inside the configuration folder, whose files are open."""
    git_commits: bool = False
    git_history: bool = False
    """Whether clients may read the git history even if their edits are not committed."""
    screenshot_url: str = ""
    """A service that answers as the Puppet app does. Empty for that app itself."""
    audit_hours: int = 0
    """The hours between scheduled audits, or 0 for none."""
    suggest_habits: bool = False
    reviewed: bool = False
    """Whether the owner has closed the panel's first review of the home."""

    def tools_off(self, caller: Caller) -> set[str]:
        """Return the tools that the owner withholds from a caller."""
        is_agent = caller.id.startswith(("user:", "device:"))
        withheld = {*self.disabled_tools, *(self.voiceless_tools if is_agent else ())}
        return set() if caller.in_panel else withheld


@dataclass(frozen=True, kw_only=True)
class Client:
    """An MCP client with its own credential and Home Assistant user."""

    id: str
    name: str
    profile: Profile
    auth: str = "webhook"
    """How it authenticates: `webhook`, `key` or `oauth`. The last two have no webhook id."""
    webhook_id: str
    user_id: str
    created: float
    expires: float | None = None
    compact: bool = False
    cameras: bool = False
    code: bool = False
    visibility: Visibility = Visibility()
    app: str = ""
    """The app whose set-up steps the panel shows."""
    oauth_app: str = ""
    """The OAuth `client_id` under which it last signed in, by which the app is known again."""

    @property
    def expired(self) -> bool:
        """Whether its time is over."""
        return is_past(self.expires)

    def as_caller(self) -> Caller:
        """Return the identity under which its calls run."""
        return Caller(
            id=self.id,
            name=self.name,
            profile=self.profile,
            user_id=self.user_id,
            cameras=self.cameras,
            code=self.code,
            compact=self.compact,
        )

    def public(self) -> dict[str, Any]:
        """Return its fields without the credential."""
        return {
            key: it for key, it in asdict(self).items() if key not in ("webhook_id", "oauth_app")
        }


_SELECTION = _record(
    Selection, dict.fromkeys(("entities", "areas", "labels", "categories"), _TEXTS)
)
_VISIBILITY = _record(Visibility, {"hide": _SELECTION, "allow": _SELECTION, "exposed_only": bool})
_TOOL_SOURCE = _record(
    ToolSource,
    {
        "access": probatio.In(("none", "read", "control")),
        "read_tools": _TEXTS,
        "despite_hiding": bool,
    },
)
_ARGUMENT: dict[Any, Any] = {
    probatio.Required("path"): str,
    "equals": object,
    "contains": str,
    **dict.fromkeys(("above", "below"), probatio.All(probatio.Coerce(float), _finite)),
}
RULE = _record(
    Rule,
    {
        "id": probatio.All(str, probatio.Length(min=1, max=64)),
        probatio.Required("decision"): probatio.In(("allow", "ask", "deny")),
        "name": str,
        **dict.fromkeys(
            ("clients", "tools", "kinds", "services", "entities", "areas", "labels"), _TEXTS
        ),
        "argument": probatio.Maybe(_ARGUMENT),
        "fingerprint": probatio.Maybe(str),
        "renamed": {str: str},
        "until": _moment,
    },
)
SETTINGS_FIELDS = probatio.Schema(
    {
        **dict.fromkeys(
            ("read_only", "ask_always", "local_only", "lan_enabled", "llm_api", "llm_republish"),
            bool,
        ),
        **dict.fromkeys(("git_commits", "git_history", "suggest_habits", "unlist_hidden"), bool),
        "reviewed": bool,
        "screenshot_url": probatio.Any("", cv.url),
        "file_roots": probatio.All(cv.ensure_list, [_folder], probatio.Coerce(tuple)),
        "lan_host": probatio.All(str, _HOST),
        "lan_port": cv.port,
        "llm_profiles": {str: _PROFILE},
        "disabled_tools": _TEXTS,
        "pinned_tools": _TEXTS,
        "voiceless_tools": _TEXTS,
        "tool_sources": {str: _TOOL_SOURCE},
        "instructions": probatio.All(str, probatio.Length(max=1000)),
        "audit_hours": probatio.All(int, probatio.Range(min=0, max=720)),
        "phones": probatio.All([probatio.Match(r"mobile_app_\w+\Z")], probatio.Coerce(tuple)),
        "protected": _SELECTION,
        "unlisted": _SELECTION,
        "marked_openings": _TEXTS,
        "visibility": _VISIBILITY,
        "rules": probatio.All([RULE], probatio.Coerce(tuple)),
        "retention_days": probatio.All(int, probatio.Range(min=1, max=3650)),
    }
)
CLIENT_OPTIONS: dict[Any, Any] = {
    "name": _NAME,
    "profile": _PROFILE,
    "expires": _moment,
    "compact": bool,
    "cameras": bool,
    "code": bool,
    "visibility": _VISIBILITY,
    "app": probatio.All(str, probatio.Length(max=32)),
}
STORED_CLIENT = _record(
    Client,
    {
        **CLIENT_OPTIONS,
        "id": str,
        "auth": str,
        "oauth_app": str,
        "webhook_id": str,
        "user_id": str,
        "created": _moment,
    },
)
