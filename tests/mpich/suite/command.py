"""The command line, and the report."""

import argparse
import contextlib
import os
import re
import shlex
import textwrap
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .build import Builder, BuildError
from .execute import complaint_about
from .lists import Listing
from .source import fetch
from .testlist import Test, read_tests

TARGET = Path(__file__).resolve().parents[3] / "target"
CACHE = TARGET / "mpich"
SHOWN_LINES = 12
COLUMNS = ("passed", "expected failures", "failed", "left out")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Builds MPICH's test suite with wasmpi, and runs it."
    )
    parser.add_argument("--quick", action="store_true", help="run the part that quick.txt lists")
    parser.add_argument(
        "--only", metavar="REGEX", default="", help="run the tests whose names match"
    )
    parser.add_argument("--wasmpi", metavar="PATH", type=Path, default=TARGET / "release/wasmpi")
    parser.add_argument("--workers", metavar="N", help="pass this to `wasmpi run`")
    parser.add_argument("--mpi-library", metavar="PATH", help="pass this to `wasmpi run`")
    parser.add_argument(
        "--launcher", metavar="'PREFIX WORDS'", default="", help="start wasmpi through this"
    )
    parser.add_argument("--verbose", action="store_true", help="print every test, with its time")
    return parser.parse_args()


def _build_all(builder: Builder, tests: list[Test]) -> None:
    def build(program: tuple[str, str]) -> None:
        # The error is reported when the test's turn comes.
        with contextlib.suppress(BuildError):
            builder.program(*program)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(build, dict.fromkeys((test.directory, test.program) for test in tests)))


def _run(
    test: Test, builder: Builder, launch: list[str], expected_failures: Listing
) -> tuple[str, str]:
    """The test's column in the table, and the details."""
    try:
        complaint = complaint_about(test, builder.program(test.directory, test.program), launch)
    except BuildError as error:
        complaint = f"it does not build\n{error}"
    if test not in expected_failures:
        return ("passed", "") if complaint is None else ("failed", complaint)
    if complaint is None:
        return "failed", "it passed, but expected-failures.txt lists it"
    return "expected failures", expected_failures.reasons[test]


def _print_table(counts: dict[str, Counter[str]]) -> None:
    print(f"\n{'':10}", *COLUMNS, sep="  ")
    for directory, row in counts.items():
        print(f"{directory:10}", *(f"{row[column]:{len(column)}}" for column in COLUMNS), sep="  ")


def main() -> int:
    options = _options()
    wasmpi, suite = options.wasmpi.resolve(), fetch(CACHE)
    every_test = read_tests(suite)
    quick, left_out, expected_failures = (
        Listing(name, every_test) for name in ("quick.txt", "left-out.txt", "expected-failures.txt")
    )
    tests = [
        test
        for test in every_test
        if re.search(options.only, test.name) and (test in quick or not options.quick)
    ]
    if not tests:
        raise SystemExit("no test has such a name")
    builder = Builder(wasmpi, suite, CACHE)
    _build_all(builder, [test for test in tests if test not in left_out])

    workers = ["--workers", options.workers] if options.workers else []
    library = ["--mpi-library", options.mpi_library] if options.mpi_library else []
    launch = [*shlex.split(options.launcher), str(wasmpi), "run", *workers, *library]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for test in tests:
        started = time.monotonic()
        column, details = (
            ("left out", left_out.reasons[test])
            if test in left_out
            else _run(test, builder, launch, expected_failures)
        )
        counts[test.directory.split("/")[0]][column] += 1
        if column == "failed" or options.verbose:
            print(f"{column}: {test.name} ({time.monotonic() - started:.1f} s)")
            shown = "".join(f"{line}\n" for line in details.splitlines()[:SHOWN_LINES])
            print(textwrap.indent(shown, "    "), end="", flush=True)

    total = counts["all"] = sum(counts.values(), Counter[str]())
    _print_table(counts)
    ran = total.total() - total["left out"]
    print(f"\n{total['passed'] / max(ran, 1):.1%} of the {ran} tests that ran conform.")
    print(f"{total['passed']} passed, {total['failed']} failed")
    return 1 if total["failed"] else 0
