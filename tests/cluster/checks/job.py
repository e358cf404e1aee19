"""Starts jobs in a scratch folder, and judges how they end."""

import contextlib
import functools
import json
import os
import shlex
import shutil
import signal
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from testbed.install import CACHE, REPOSITORY, quietly
from testbed.sites import Site
from testbed.waiting import eventually

LIMIT_SECONDS = 75


class Failure(Exception):
    """A check did not hold."""


def expect(holds: object, complaint: str) -> None:
    if not holds:
        raise Failure(complaint)


def expect_equal(found: object, wanted: object) -> None:
    expect(found == wanted, f"found  {found!r}\nwanted {wanted!r}")


@dataclass(frozen=True)
class Ended:
    status: int
    stdout: str
    stderr: str
    peak_bytes: int = 0
    """Of the largest process that the launcher waited for."""

    def check(self, holds: object, wish: str) -> Self:
        expect(holds, f"wanted {wish}; status {self.status}\n{self.stderr}{self.stdout[:2000]}")
        return self

    def exits(self, *statuses: int) -> Self:
        return self.check(self.status in statuses, f"status {' or '.join(map(str, statuses))}")

    def prints(self, words: str) -> Self:
        return self.check(words in self.stdout, f"{words!r} in the output")

    def prints_lines(self, lines: list[str]) -> Self:
        return self.check(sorted(self.stdout.splitlines()) == sorted(lines), f"the lines {lines}")

    def says(self, words: str) -> Self:
        return self.check(words in self.stderr, f"{words!r} among the errors")

    def says_once(self, words: str) -> Self:
        return self.check(self.stderr.count(words) == 1, f"{words!r} once among the errors")

    def never_says(self, words: str) -> Self:
        return self.check(words not in self.stderr, f"no {words!r} among the errors")


class Running:
    def __init__(self, command: list[str], folder: Path, text: str) -> None:
        self._folder = folder
        (folder / "stdin").write_text(text)
        with (
            (folder / "stdin").open() as stdin,
            (folder / "stdout").open("w") as stdout,
            (folder / "stderr").open("w") as stderr,
        ):
            self.launcher = subprocess.Popen(
                command, cwd=folder, stdin=stdin, stdout=stdout, stderr=stderr, process_group=0
            )

    def await_output(self, words: str) -> None:
        eventually(lambda: words in self._read("stdout") or self._has_ended(), LIMIT_SECONDS)
        expect(words in self._read("stdout"), f"it never printed {words!r}\n{self._read('stderr')}")

    def wait(self) -> Ended:
        """Also checks that no process is left."""
        has_ended = eventually(self._has_ended, LIMIT_SECONDS)
        expect(has_ended, f"it did not end in {LIMIT_SECONDS} s\n{self._read('stderr')}")
        _, status, usage = os.wait4(self.launcher.pid, 0)
        self.launcher.returncode = os.waitstatus_to_exitcode(status)
        outputs = self._read("stdout"), self._read("stderr")
        ended = Ended(self.launcher.returncode, *outputs, usage.ru_maxrss << 10)
        return ended.check(
            eventually(lambda: not _processes_in(self._folder), 10), "no process left"
        )

    def _has_ended(self) -> bool:
        flags = os.WEXITED | os.WNOHANG | os.WNOWAIT
        return os.waitid(os.P_PID, self.launcher.pid, flags) is not None

    def _read(self, name: str) -> str:
        return (self._folder / name).read_text(errors="replace")


@dataclass(frozen=True)
class Job:
    """One check's folder and launcher. A script runs in each process, where `$K` is the process's
    number and `"$@"` is the command."""

    wasmpi: Path
    site: Site
    processes: int
    folder: Path
    flags: tuple[str, ...] = ()
    """For the launcher."""

    def of(self, source: str | Path) -> Self:
        """Puts a program from `tests` into the folder, as `p.wasm`."""
        shutil.copy(_built(self.wasmpi, REPOSITORY / "tests" / source), self.folder / "p.wasm")
        return self

    def launched_with(self, *flags: str) -> Self:
        return replace(self, flags=flags)

    def through(self, *launcher: str) -> Self:
        return replace(self, site=replace(self.site, launcher=list(launcher)))

    def start(self, words: str, script: str = "", text: str = "", verb: str = "run") -> Running:
        shell = ["sh", "-c", f"K=${self.site.process_variable}; {script}", "sh"] if script else []
        options = [] if "--mpi-library" in words or verb != "run" else self.site.options
        command = [*shell, str(self.wasmpi), verb, *options, *shlex.split(words)]
        return Running(
            [*self.site.launch(self.processes, *self.flags), *command], self.folder, text
        )

    def run(self, words: str, script: str = "", text: str = "", verb: str = "run") -> Ended:
        return self.start(words, script, text, verb).wait()

    def run_apart(self, words: str) -> Ended:
        """The first process's own end, without the launcher's words. The others must have its
        status, and be silent."""
        self.run(words, script='"$@" >$K.stdout 2>$K.stderr; echo $? >$K.status').exits(0)
        first, *others = (
            Ended(int(self.read(f"{k}.status")), self.read(f"{k}.stdout"), self.read(f"{k}.stderr"))
            for k in range(self.processes)
        )
        expect_equal(others, [Ended(first.status, "", "")] * len(others))
        return first

    def run_alone(self, words: str) -> Ended:
        """In one process, without the launcher."""
        return Running([str(self.wasmpi), "run", *shlex.split(words)], self.folder, "").wait()

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def read_json(self, name: str) -> Any:
        return json.loads(self.read(name))

    def end_what_is_left(self) -> None:
        for process in _processes_in(self.folder):
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)


def _processes_in(folder: Path) -> list[int]:
    """Only what a check started works in its folder, whoever its parent is by now."""
    found = []
    for link in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (link / "cwd").readlink() == folder:
                found.append(int(link.name))
    return found


@functools.cache
def _built(wasmpi: Path, source: Path) -> Path:
    module = CACHE / "modules" / source.relative_to(REPOSITORY).with_suffix(".wasm")
    module.parent.mkdir(parents=True, exist_ok=True)
    quietly(wasmpi, "cc", "-O2", "-g", source, "-o", module)
    return module
