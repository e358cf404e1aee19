"""How processes join into one job, and when they refuse to."""

import itertools
import shutil
from dataclasses import replace

from testbed import install

from .job import Ended, Job, expect, expect_equal


def _guest(job: Job) -> Job:
    return job.of("cluster/guest.c")


def _refused(ended: Ended, *causes: str) -> None:
    ended.exits(2).check("rank 0 of" not in ended.stdout, "no rank to run")
    for cause in causes:
        ended.says(cause)


def _is_one_job(ended: Ended, job: Job) -> Ended:
    lines = [f"rank {k} of {job.processes} on machine-{k}" for k in range(job.processes)]
    return ended.exits(0).prints_lines(lines)


def _other_library(job: Job) -> str:
    return f"{install.mpi('openmpi' if job.site.prefix.name == 'mpich' else 'mpich')}"


def each_process_runs_one_rank_by_default(job: Job) -> None:
    expect_equal(_is_one_job(_guest(job).run_apart("p.wasm whereabouts"), job).stderr, "")


def ranks_are_placed_in_blocks(job: Job) -> None:
    for ranks in (1, 7):
        lines = _guest(job).run(f"-n {ranks} p.wasm whereabouts").exits(0).stdout.splitlines()
        machines = [line.split()[-1] for line in sorted(lines)]
        blocks = [len(list(block)) for _, block in itertools.groupby(machines)]
        is_even = len(blocks) == min(ranks, job.processes) and max(blocks) - min(blocks) <= 1
        expect(sum(blocks) == ranks and is_even and machines[0] == "machine-0", f"{machines}")


def a_job_can_have_two_programs(job: Job) -> None:
    # A launcher would take the colon as its own.
    script = 'exec "$@" : -n 3 p.wasm introduce b'
    ended = job.of("sandbox/streams.c").run("-n 1 p.wasm introduce a", script)
    others = [f"rank {rank} of 4 in program 1: <b>" for rank in (1, 2, 3)]
    ended.exits(0).prints_lines(["rank 0 of 4 in program 0: <a>", *others])


def the_local_transport_runs_separate_copies(job: Job) -> None:
    ended = _guest(job).run("--transport local p.wasm whereabouts").exits(0)
    expect_equal([line[:11] for line in ended.stdout.splitlines()], ["rank 0 of 1"] * job.processes)


def the_launcher_s_library_wins_over_the_path(job: Job) -> None:
    script = f'PATH={_other_library(job)}/bin:$PATH "$@"; exit'
    _is_one_job(_guest(job).run("p.wasm whereabouts", script), job)


def a_wrong_library_is_refused(job: Job) -> None:
    for library, cause in [
        ("/nowhere/libmpi.so", "cannot load the MPI library /nowhere/libmpi.so"),
        ("libm.so.6", "libm.so.6 is no MPI library"),
        (f"{_other_library(job)}/lib/libmpi.so", "cannot join the processes"),
    ]:
        ended = _guest(job).run(f"--mpi-library {library} p.wasm whereabouts")
        _refused(ended, cause, "--mpi-library PATH")


def a_library_that_one_process_lacks_is_named(job: Job) -> None:
    script = f'[ $K = 0 ] && p={job.site.prefix} || p=/nowhere; exec "$@" $p/lib/libmpi.so p.wasm'
    ended = _guest(job).run("--mpi-library", script)
    _refused(ended, "cannot load the MPI library /nowhere/lib/libmpi.so")


def processes_must_agree_on_the_version(job: Job) -> None:
    version = install.quietly(job.wasmpi, "--version").split()[-1]
    other = "9" * len(version)
    program = job.wasmpi.read_bytes().replace(version.encode(), other.encode())
    (job.folder / "other").touch(0o755)
    (job.folder / "other").write_bytes(program)
    script = '[ $K = 1 ] && shift && exec ./other "$@"; exec "$@"'
    _refused(_guest(job).run("p.wasm whereabouts", script), "disagree", version, other)


def checks_and_seeds_are_for_one_process(job: Job) -> None:
    _refused(_guest(job).run("-n 2 p.wasm whereabouts", verb="check"), "one process")
    _refused(job.run("-n 2 --seed 1 p.wasm whereabouts"), "--seed", "one process")


def processes_must_agree_on_the_ranks(job: Job) -> None:
    _refused(
        _guest(job).run("", 'exec "$@" -n $((4 + K)) p.wasm whereabouts'), "disagree", "5 ranks"
    )


def processes_must_agree_on_the_program(job: Job) -> None:
    (job.folder / "other").mkdir()
    shutil.copy(job.of("sandbox/streams.c").folder / "p.wasm", job.folder / "other")
    ended = _guest(job).run("p.wasm whereabouts", '[ $K = 1 ] && cd other; exec "$@"')
    _refused(ended, "disagree", "another program")


def a_program_that_one_process_lacks_is_named(job: Job) -> None:
    ended = _guest(job).run("", '[ $K = 1 ] && p=absent || p=p; exec "$@" $p.wasm whereabouts')
    _refused(ended, "absent.wasm")


def binding_many_ranks_to_one_core_is_noticed(job: Job) -> None:
    bound = _guest(job).launched_with(
        "--bind-to", "core:overload-allowed" if "openmpi" in job.site.name else "core"
    )
    bound.run("-n 16 p.wasm whereabouts").exits(0).says_once("bound")
    bound.run("p.wasm whereabouts").exits(0).never_says("bound")


def srun_without_a_plugin_is_refused(job: Job) -> None:
    remedy = "pmi2" if job.site.prefix.name == "mpich" else "pmix"
    ended = _guest(job).launched_with("--mpi=none").run("p.wasm whereabouts")
    _refused(ended, f"srun --mpi={remedy}", "--transport local")


def _allocation(job: Job) -> list[str]:
    head = itertools.takewhile(lambda word: word != "srun", job.site.launcher)
    return [*head, "salloc", "--quiet", "--nodes=2", "--ntasks-per-node=2"]


def an_allocation_is_no_launch(job: Job) -> None:
    ended = _guest(job).through(*_allocation(job)).run("p.wasm whereabouts").exits(0)
    expect_equal([line[:11] for line in ended.stdout.splitlines()], ["rank 0 of 1"])


def mpiexec_works_in_an_allocation(job: Job) -> None:
    as_root = ["--allow-run-as-root"] if job.site.prefix.name == "openmpi" else []
    inside = replace(job, processes=3).through(*_allocation(job), "mpiexec", *as_root)
    _is_one_job(_guest(inside).run("p.wasm whereabouts"), inside)
