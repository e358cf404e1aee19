"""The command line, and the report."""

import argparse
import os
import re
import textwrap
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from testbed import sites
from testbed.hosts import network
from testbed.install import REPOSITORY
from testbed.slurm import slurm

from .job import Failure, Job
from .plan import Case, plan

LIBRARIES = (sites.mpich, sites.mpich_standard_abi, sites.open_mpi)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Runs jobs over several processes, under real launchers and MPI libraries."
    )
    parser.add_argument("--quick", action="store_true", help="run each check in one setup")
    parser.add_argument(
        "--only", metavar="REGEX", default="", help="run those whose SITE/PROCESSES/CHECK matches"
    )
    default = REPOSITORY / "target/release/wasmpi"
    parser.add_argument("--wasmpi", metavar="PATH", type=Path, default=default)
    parser.add_argument("--verbose", action="store_true", help="print every check, with its time")
    return parser.parse_args()


def _complaint_about(case: Case, wasmpi: Path) -> str | None:
    with TemporaryDirectory() as folder:
        job = Job(wasmpi, case.site, case.processes, Path(folder).resolve())
        try:
            case.check(job)
        except (Failure, OSError, ValueError, LookupError) as error:
            return str(error) if isinstance(error, Failure) else repr(error)
        finally:
            job.end_what_is_left()
    return None


def _run(cases: list[Case], wasmpi: Path, is_verbose: bool) -> int:
    failed = 0
    for case in cases:
        started = time.monotonic()
        complaint = _complaint_about(case, wasmpi)
        failed += complaint is not None
        if complaint or is_verbose:
            verdict = "failed" if complaint else "passed"
            print(f"{verdict}: {case.name} ({time.monotonic() - started:.1f} s)")
            print(
                textwrap.indent(f"{complaint}\n" if complaint else "", "    "), end="", flush=True
            )
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


def main() -> int:
    options = _options()
    local, tcp, srun = [library(None) for library in LIBRARIES], [], []
    with ExitStack() as stack:
        if os.geteuid() == 0:
            hosts = stack.enter_context(network())
            head = stack.enter_context(slurm(hosts))
            tcp = [library(hosts) for library in LIBRARIES]
            srun = [sites.srun(head, "pmi2", tcp[0]), sites.srun(head, "pmix", tcp[-1])]
        else:
            print("Skipping TCP between network namespaces, and Slurm: they need root.")
        cases = [
            c for c in plan(local, tcp, srun, options.quick) if re.search(options.only, c.name)
        ]
        if not cases:
            raise SystemExit("no check has such a name")
        return _run(cases, options.wasmpi.resolve(), options.verbose)
