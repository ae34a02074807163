"""Masking by name and by shape hides the secret, and leaves the source around it."""

import pytest

from custom_components.mcp_steward.const import MASK
from custom_components.mcp_steward.policy.redaction.data import mask_field
from custom_components.mcp_steward.policy.redaction.files import mask_named
from custom_components.mcp_steward.policy.redaction.text import mask_assignments, mask_shapes

SECRET = "s3same-77x"


def shown_in_file(text):
    return mask_shapes(mask_named("a.yaml", text))


@pytest.mark.parametrize(
    "text",
    [
        "url: http://cam.invalid/x?token={{ state_attr('camera.a', 'access_token') }}&size=2",
        "url: \"http://cam.invalid/{{ name }}?token={{state_attr( 'camera.' ~ name, 'access_token')}}\"",
        "url: \"{{ base ~ '?token=' ~ token ~ '&a=1' }}\"",
        "url: rtsp://{{ user }}:{{ word }}@cam.invalid/x",
        "url: http://ha.invalid/api/webhook/{{ hook }}",
        "url: http://panel.invalid/?cmd=set&key=darkMode&value=2",
        'Authorization: "Bearer {{ token }}"',
        "password: \"{{ states('input_text.wifi') }}\"",
        "password: '{{ states(''input_text.wifi'') | trim }}'",
        "usercode: \"{{ trigger.json['otp'] }}\"",
        "code: >-\n  {% if mode == 'guest' %}\n    {{ guest_code }}\n  {% else %}\n    {{ own }}\n  {% endif %}",
        "data: {code: \"{{ pin | default('') }}\", a: 1}",
        "state: >\n  {% set code = states('sensor.weather_code') | int(0) %}\n  {{ code + 1 }}",
        "payload: >\n  {{ {'token': token, 'pin': pin} | to_json }}",
        "code: |\n  const lamp = hass.states['light.a'];\n  return lamp.state;",
        "code: \"[[[ return states['input_text.pin'].state ]]]\"",
        "webhook_id: !input hook",
        "alarm_code: input_text.alarm",
        "private_key: /config/keys/id.pem",
        "fields:\n  code:\n    description: What to type\n    selector:\n      text:\n        type: password",
    ],
)
def test_source_is_left_whole(text):
    assert shown_in_file(text) == text


@pytest.mark.parametrize(
    "form",
    [
        "url: http://cam.invalid/{{ name }}?token=@&size={{ size }}",
        "text: See ![it](http://cam.invalid/x?token=@) now",
        "url: \"{{ base ~ '?api_key=@&a=' ~ a }}\"",
        "url: http://cam.invalid/x?token={{ '@' }}",
        "url: rtsp://{{ user }}:@\0cam.invalid/x",
        "value: \"{{ 'Bearer @' if home else other }}\"",
        "password: \"{{ '@' if guest else states('input_text.wifi') }}\"",
        "password: '{{ word | default(''@'') }}'",
        'password: "@{{ suffix }}"',
        "code: >\n  {% if guest %}\n    @\n  {% else %}\n    {{ own }}\n  {% endif %}",
        "code: >\n  {% set own = '@' %}\n  {{ own }}",
        "fields:\n  code:\n    description: What to type\n    default: @",
    ],
)
def test_a_literal_in_source_is_masked_alone(form):
    text, wanted = (form.replace("@", it).replace("\0", "@") for it in (SECRET, MASK))
    assert shown_in_file(text) == wanted
    assert shown_in_file(wanted) == wanted


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("code", 1234, MASK),
        ("code", "12 34", MASK),
        ("code", "{{ 1234 if guest else own }}", f"{{{{ {MASK} if guest else own }}}}"),
        ("code", "show(1);\nlet token = 'abc';", f"show(1);\nlet token = {MASK};"),
        ("password", "a(b);c=d", MASK),
        ("password", "!env_var WORD fallback", MASK),
        ("credentials", {"user": "!secret a", "word": "b"}, {"user": "!secret a", "word": MASK}),
        ("credentials", {"word": "b", "description": "c"}, MASK),
        ("pin", {"name": "PIN", "default": "0000"}, {"name": "PIN", "default": MASK}),
    ],
)
def test_fields(name, value, shown):
    assert mask_field(name, value) == shown


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("Login failed: password='a b', user=me", f"Login failed: password={MASK}, user=me"),
        ("Authorization: Basic abc\nnext", f"Authorization: {MASK}\nnext"),
        ("Cannot render token={{ a | b }} now", None),
        ("status code: 404", None),
    ],
)
def test_log_lines(line, shown):
    assert mask_assignments(line) == (shown or line)
