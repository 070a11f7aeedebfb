"""Formats measurements as Markdown."""

import math

from measure import Measurement
from model import Row

COLUMNS = {
    "Work": "---",
    "Peer": "---",
    "Peer, CPU s": "--:",
    "Bezzel, CPU s": "--:",
    "Ratio": "--:",
    "First target": "---",
    "Later target": "---",
    "Peer, MB": "--:",
    "Bezzel, MB": "--:",
    "Answers": "---",
}


def header() -> str:
    return f"{_line(*COLUMNS)}\n|{'|'.join(COLUMNS.values())}|"


def measured(row: Row, ours: Measurement, theirs: Measurement | None, verdict: str) -> str:
    ratio = _seconds(row, theirs) / _seconds(row, ours) if theirs else None
    first = [_speed_target(row.first, ratio), _memory_target(row.most_megabytes, ours)]
    return _line(
        *_names(row),
        _time(row, theirs) if theirs else "",
        _time(row, ours),
        "" if ratio is None else f"{_figure(ratio)}×",
        "; ".join(filter(None, first)),
        _speed_target(row.later, ratio),
        _figure(theirs.megabytes) if theirs else "",
        _figure(ours.megabytes),
        verdict,
    )


def failed(row: Row) -> str:
    return _line(*_names(row), *[""] * (len(COLUMNS) - 3), "**failed**")


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _names(row: Row) -> tuple[str, str]:
    return row.work.name, row.peer.name if row.peer else ""


def _seconds(row: Row, measurement: Measurement) -> float:
    """Never zero, so that a ratio exists; the clocks resolve a microsecond."""
    return max(measurement.wall if row.clock == "wall" else measurement.cpu, 1e-6)


def _time(row: Row, measurement: Measurement) -> str:
    return _figure(_seconds(row, measurement)) + (" (wall)" if row.clock == "wall" else "")


def _speed_target(least: float | None, ratio: float | None) -> str:
    return "" if least is None or ratio is None else _target(f"{least:g}×", ratio >= least)


def _memory_target(most: int | None, ours: Measurement) -> str:
    return "" if most is None else _target(f"{most} MB", ours.megabytes <= most)


def _target(goal: str, met: bool) -> str:
    return f"{goal}, {'met' if met else 'not met'}"


def _figure(value: float) -> str:
    """At least three significant digits, with no exponent."""
    return f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}"
