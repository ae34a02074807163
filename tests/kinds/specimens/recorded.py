"""What the recorder keeps."""

from tests.features.history.support import add_statistic, hours_ago, stored_unit

from . import Specimen

SPECIMENS = [
    Specimen(
        kind="statistic",
        id="sensor.old_meter",
        update={"unit": "Wh"},
        bad={"unit": 5},
        cause="must be text",
        outside=stored_unit,
        # Deleting one cannot be undone, so it has a test of its own.
        deletes=False,
        boot={"recorder": True},
        prepare=lambda house: add_statistic(
            house, "sensor.old_meter", hours_ago(5), [1, 2], meter=True
        ),
    )
]
