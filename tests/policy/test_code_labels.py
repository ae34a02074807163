"""Which of a device's settings hold a code, by their labels."""

import pytest

from custom_components.mcp_steward.model.secret_names import labels_a_code


@pytest.mark.parametrize(
    "label", ["Master Code 1", "Duress code", "Service PIN", "userCode", "Code 2: Digit 3"]
)
def test_a_code_is_recognised(label):
    assert labels_a_code(label)


@pytest.mark.parametrize(
    "label",
    [
        *("Wrong Code Lockout Time", "User Code 12 Type", "Service PIN Mode", "Code Length"),
        *("Current Error Code", "Current Error Sub Code", "Learn IR Code", "Ramp rate"),
    ],
)
def test_a_setting_that_only_mentions_a_code_is_shown(label):
    assert not labels_a_code(label)
