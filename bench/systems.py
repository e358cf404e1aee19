"""Builds a C program for wasmpi and for native MPI libraries, and runs it under each."""

import argparse
import os
import signal
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CORES = len(os.sched_getaffinity(0))
WASMPI = "wasmpi"

# The peers talk over shared memory only.
PEER_ENV = os.environ | {
    "MPICH_CC": "gcc",
    "OMPI_CC": "gcc",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,sm",
    "UCX_TLS": "self,sm",
    "FI_PROVIDER": "shm",
}

Launcher = Callable[[int], list[str]]


@dataclass
class Run:
    succeeded: bool
    output: str
    errors: str


def option_parser(description: str | None, runs: int) -> argparse.ArgumentParser:
    """The options that choose the systems and the rows."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--wasmpi", type=Path, help="without it, only the peers are timed")
    parser.add_argument("--peer", type=Path, action="append", required=True)
    parser.add_argument("--only", default="", help="rows whose 'case/bytes/ranks' matches this")
    parser.add_argument("--runs", type=int, default=runs)
    return parser


def native(prefix: Path, source: Path, scratch: Path) -> Launcher:
    """Builds the program with a peer, and launches it as that peer runs best."""
    program = str(scratch / prefix.name)
    build = [f"{prefix}/bin/mpicc", "-O3", "-w", f"{source}", "-o", program]
    build.append(f"-Wl,-rpath,{prefix}/lib")
    subprocess.run(build, env=PEER_ENV, check=True)
    open_mpi = (prefix / "bin/ompi_info").exists()

    def launch(ranks: int) -> list[str]:
        crowded = ranks > CORES
        if open_mpi:
            flags = ["--oversubscribe", "--mca", "mpi_yield_when_idle", "1"] if crowded else []
        else:
            flags = ["-localhost", "127.0.0.1", *([] if crowded else ["-bind-to", "core"])]
        return [str(prefix / "bin/mpiexec"), *flags, "-n", str(ranks), program]

    return launch


def sandboxed(wasmpi: Path, source: Path, scratch: Path, options: list[str]) -> Launcher:
    """Builds the program with wasmpi, and launches it with no settings but these."""
    module = str(scratch / "program.wasm")
    subprocess.run([wasmpi, "cc", "-O3", source, "-o", module], check=True)

    def launch(ranks: int) -> list[str]:
        return [str(wasmpi), "run", "-n", str(ranks), *options, module]

    run(launch(2), scratch, 60)  # fills its code cache
    return launch


def build(
    args: argparse.Namespace, source: Path, scratch: Path, wasmpi_options: list[str]
) -> dict[str, Launcher]:
    """Each system that the options name, with wasmpi last."""
    systems = {prefix.name: native(prefix.resolve(), source, scratch) for prefix in args.peer}
    if args.wasmpi:
        systems[WASMPI] = sandboxed(args.wasmpi.resolve(), source, scratch, wasmpi_options)
    return systems


def run(command: list[str], folder: Path, limit_seconds: float) -> Run:
    """Runs a job, and ends it at the time limit."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=PEER_ENV,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as job:
        try:
            output, errors = job.communicate(timeout=limit_seconds)
        except subprocess.TimeoutExpired:
            os.killpg(job.pid, signal.SIGTERM)
            return Run(False, *job.communicate())
    return Run(job.returncode == 0, output, errors)


def lead(times: dict[str, float]) -> float | None:
    """The fastest peer's time over wasmpi's."""
    peers = [time for name, time in times.items() if name != WASMPI]
    return min(peers) / times[WASMPI] if peers and WASMPI in times else None
