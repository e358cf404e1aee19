"""Runs one test, and judges it as the suite's own driver does."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from .testlist import Test

# wasmpi's own `--timeout` ends a test. This is for a wasmpi that hangs.
GRACE_SECONDS = 30
TIMED_OUT = 124
# Ways to fail that no test means: a module that does not load, and a panic.
UNINTENDED_ERRORS = re.compile("cannot load|panicked")


def complaint_about(test: Test, module: Path, launch: list[str]) -> str | None:
    """What went wrong, if the test did not pass."""
    options = ["-n", str(test.ranks), "--timeout", f"{test.limit_seconds}s"]
    options += ["--dir", ".", "--dir", ".::/tmp"]
    with tempfile.TemporaryDirectory() as folder:
        # A test may read its own program.
        shutil.copy(module, folder)
        try:
            done = subprocess.run(
                [*launch, *options, f"./{module.name}", *test.arguments],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=test.limit_seconds + GRACE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return "wasmpi did not end at its timeout"
    output = done.stdout.decode(errors="replace")
    return (
        None
        if _passes(test, done.returncode, output)
        else f"exit status {done.returncode}\n{output}"
    )


def _passes(test: Test, status: int, output: str) -> bool:
    if test.program == "timeout":
        return status == TIMED_OUT
    if test.must_fail:
        # The higher statuses are wasmpi's own: a timeout, a deadlock or a trap.
        return 0 < status < TIMED_OUT and not UNINTENDED_ERRORS.search(output)
    return status == 0 and {line.strip().lower() for line in output.splitlines()} == {"no errors"}
