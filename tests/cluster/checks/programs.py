"""Programs that pass on one machine pass on several."""

import re
import shlex
import subprocess
from pathlib import Path

from testbed.install import REPOSITORY

from .job import Job, expect

SOURCES = sorted((REPOSITORY / "tests/programs").rglob("*.c"))
# `flood.c` sends 3 GB, which flow control must keep out of every process's memory.
FLOOD_PEAK_BYTES = 256 << 20
BULK_BYTES = 4 << 20


def passes(source: Path, job: Job) -> None:
    ranks = re.findall(r"^/\* ranks: (\d+)", source.read_text())[0]
    ended = job.of(source).run(f"-n {ranks} --dir . p.wasm").exits(0)
    ended.check("ok" in ended.stdout.splitlines(), "the line 'ok'")
    if source.name == "flood.c":
        ended.check(ended.peak_bytes < FLOOD_PEAK_BYTES, f"less than {ended.peak_bytes} bytes")


def mpich_suite_passes(only: str, job: Job) -> None:
    launcher = shlex.join(job.site.launch(job.processes))
    command = [str(REPOSITORY / "tests/mpich/run"), "--quick", "--only", only]
    command += ["--wasmpi", str(job.wasmpi), "--launcher", launcher, *job.site.options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    expect(done.returncode == 0, done.stdout + done.stderr)
    print("   ", done.stdout.splitlines()[-1])


def transfers_bear_what_ranks_do_meanwhile(job: Job) -> None:
    for scenario in ("growth", "changing_buffer", "reentrant_callback"):
        job.of("sandbox/transfers.c").run(f"-n 2 p.wasm {scenario}").exits(0)


def progress_goes_on_while_ranks_compute(job: Job) -> None:
    for scenario in ("cancel_while_peer_computes", "lock_while_peer_computes"):
        job.of("sandbox/transfers.c").run(f"-n 2 p.wasm {scenario}").exits(42)


def bytes_cross_the_link(job: Job) -> None:
    hosts = job.site.network.hosts if job.site.network else []
    before = [host.received_bytes() for host in hosts]
    job.of("cluster/guest.c").run("-n 8 p.wasm bulk").exits(0)
    crossed = [host.received_bytes() - start for host, start in zip(hosts, before, strict=True)]
    # Of the eight messages, those between ranks of one process must stay off the link.
    is_one_message = [BULK_BYTES <= count < 2 * BULK_BYTES for count in crossed]
    expect(is_one_message == [True, True], f"the hosts received {crossed} bytes")
