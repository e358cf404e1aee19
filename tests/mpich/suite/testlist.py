"""Reads the tests from the suite's `testlist` files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# The session tests of this version are in `init`.
DIRECTORIES = [
    *("pt2pt", "coll", "comm", "group", "datatype", "attr", "topo", "info", "init", "errhan"),
    *("rma", "io", "part", "errors/attr", "errors/coll", "errors/comm", "errors/datatype"),
    *("errors/faults", "errors/group", "errors/io", "errors/pt2pt", "errors/rma", "errors/spawn"),
    "errors/topo",
]
DEFAULT_LIMIT_SECONDS = 180


@dataclass(frozen=True)
class Test:
    directory: str
    program: str
    ranks: int
    arguments: tuple[str, ...]
    limit_seconds: int
    must_fail: bool
    """Whether a failing exit status is what the test is about."""

    @property
    def name(self) -> str:
        return " ".join([f"{self.directory}/{self.program}", str(self.ranks), *self.arguments])


def read_tests(suite: Path) -> list[Test]:
    """Lines that differ only in MPICH's own tuning variables are one test."""
    tests = (
        _parse(directory, line) for directory in DIRECTORIES for line in _lines(suite / directory)
    )
    return list({test.name: test for test in tests}.values())


def _lines(folder: Path) -> Iterator[str]:
    for path in (folder / name for name in ("testlist", "testlist.in", "testlist.dtp")):
        for line in path.read_text().splitlines() if path.exists() else []:
            # With a prefix such as @largetest@, configure could comment a line out.
            if entry := re.sub(r"^@\w+@|#.*", "", line).strip():
                yield entry


def _parse(directory: str, line: str) -> Test:
    program, ranks, *words = line.split()
    pairs = [(key, value) for key, _, value in (word.partition("=") for word in words)]
    settings = dict(pairs)
    return Test(
        directory=directory,
        program=program,
        ranks=int(ranks),
        arguments=tuple(value for key, value in pairs if key == "arg"),
        limit_seconds=int(settings.get("timeLimit", DEFAULT_LIMIT_SECONDS)),
        must_fail=settings.get("resultTest") in ("TestStatus", "TestErrFatal"),
    )
