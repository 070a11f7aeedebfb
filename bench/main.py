"""Measures Bezzel beside its peers, checks that the answers agree, and prints a Markdown table."""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import cliffs
import first_build
import lasting
import lattices
import machine
import optima
import package
import planner
import reach
import results
import table
from build import build_bezzel
from measure import Meter, RunError
from model import Row
from rows import ROWS


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help="run the rows whose names hold any of these"
    )
    parser.add_argument("--full", action="store_true", help="include the slow rows")
    parser.add_argument("--list", action="store_true", help="name the rows, and run nothing")
    parser.add_argument("--bin", type=Path, metavar="PATH", help="measure this binary; no build")
    parser.add_argument("--reach", action="store_true", help="find each family's largest n instead")
    parser.add_argument("--planner", action="store_true", help="audit the planner instead")
    parser.add_argument("--cliffs", action="store_true", help="look for slow neighbours instead")
    parser.add_argument("--optima", action="store_true", help="time proofs of optima instead")
    parser.add_argument("--lattices", action="store_true", help="time counts on lattices instead")
    parser.add_argument("--package", action="store_true", help="time the Python package instead")
    parser.add_argument(
        "--lasting", action="store_true", help="time checkpoints and shards instead"
    )
    parser.add_argument("--build", action="store_true", help="time a first build instead")
    parser.add_argument("--results", action="store_true", help="make the b-files again instead")
    parser.add_argument("--confirm", action="store_true", help="with --results: by both methods")
    parser.add_argument("--write", action="store_true", help="with --confirm: store the b-files")
    options = parser.parse_intermixed_args()
    if (options.confirm and not options.results) or (options.write and not options.confirm):
        parser.error("--write needs --confirm, and --confirm needs --results")
    for word in options.words if options.results else []:
        if not results.select([word]):
            parser.error(f"no sequence matches {word!r}; see bench/results.toml")
    surveys = ["reach", "planner", "lasting", "cliffs", "optima", "lattices", "results"]
    options.surveys = any(getattr(options, survey) for survey in surveys)
    for word in [] if options.surveys or options.build else options.words:
        if not select([word], options.full):
            hint = "add --full" if select([word], full=True) else "see --list"
            parser.error(f"no row matches {word!r}; {hint}")
    return options


def select(words: list[str], full: bool) -> list[Row]:
    return [
        row
        for row in ROWS
        if (full or not row.slow)
        and (not words or any(word.lower() in row.name.lower() for word in words))
    ]


def remark(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run_row(row: Row, meter: Meter) -> tuple[str, bool]:
    """The row's line of the table, and whether its answers hold."""
    try:
        ours = meter.measure(row.work)
        theirs = meter.measure(row.peer) if row.peer else None
    except RunError as error:
        remark(f"error: {error}")
        return table.failed(row), False
    if theirs is None or not row.same_question:
        return table.measured(row, ours, theirs, "not compared"), True
    agree = ours.answer == theirs.answer
    if not agree:
        remark(f"error: Bezzel answers {ours.answer}, and the peer {theirs.answer}")
    return table.measured(row, ours, theirs, "agree" if agree else "**differ**"), agree


def run_rows(rows: list[Row], bezzel: Path) -> bool:
    """Print the table, and say whether every answer holds."""
    heading = machine.describe(bezzel)
    lines = []
    with tempfile.TemporaryDirectory() as scratch:
        meter = Meter(bezzel, Path(scratch))
        for number, row in enumerate(rows, 1):
            remark(f"[{number}/{len(rows)}] {row.name}")
            if row.cpu_flag and not machine.has_flag(row.cpu_flag):
                remark(f"skipped: the processor does not report {row.cpu_flag}")
            else:
                lines.append(run_row(row, meter))
    print(heading, "", table.header(), *(line for line, _ in lines), sep="\n")
    return all(holds for _, holds in lines)


def run_survey(options: argparse.Namespace, bezzel: Path) -> bool:
    say = partial(print, flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        meter = Meter(bezzel, Path(scratch))
        if options.reach:
            reach.survey(meter, options.words, say)
        if options.cliffs:
            cliffs.survey(meter, options.words, say)
        if options.lasting:
            lasting.survey(meter, options.words, say)
        if options.optima and not optima.survey(meter, options.words, options.full, say):
            return False
        if options.lattices and not lattices.survey(meter, options.words, say):
            return False
        if options.results and not results.survey(
            meter, options.words, options.confirm, options.write, say
        ):
            return False
        return not options.planner or planner.audit(meter, options.words, say)


def main() -> int:
    options = parse_options()
    rows = select(options.words, options.full)
    if options.list:
        print(*(row.name for row in rows), sep="\n")
        return 0
    try:
        if options.build:
            first_build.survey(options.words, partial(print, flush=True))
            return 0
        if options.package:
            return 0 if package.compare(partial(print, flush=True)) else 1
        bezzel = options.bin.resolve() if options.bin else build_bezzel()
        if options.surveys:
            return 0 if run_survey(options, bezzel) else 1
        return 0 if run_rows(rows, bezzel) else 1
    except (OSError, RunError, subprocess.CalledProcessError) as error:
        remark(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
