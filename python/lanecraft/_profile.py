"""Where the time of a function goes."""

import json
from typing import Any


class Profile:
    """The time of one call by the payload's ops. It prints as a table, and shows as a chart."""

    #: The least time that a call took.
    seconds: float
    #: Slowest first, each with the fields that `lanecraft profile --json` gives it.
    rows: list[dict[str, Any]]

    def __init__(self, table: str, html: str, data: str) -> None:
        self._table, self._html = table, html
        fields = json.loads(data)
        self.seconds, self.rows = fields["seconds"], fields["ops"]

    def __repr__(self) -> str:
        return self._table.rstrip()

    def _repr_html_(self) -> str:
        return self._html
