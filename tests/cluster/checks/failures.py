"""However a job fails, all of it ends, with the right status. `Running.wait` looks for the rest."""

import os
import signal

from .job import Job, Running

# A silent peer is given up after 30 s.
LONGER_THAN_PATIENCE_SECONDS = 35


def _ending(job: Job) -> Job:
    return job.of("sandbox/endings.c")


def _under_way(job: Job) -> Running:
    running = job.of("cluster/guest.c").start(
        "-n 4 p.wasm endless_traffic", script='echo $$ >$K.pid; exec "$@"'
    )
    running.await_output(f"rank 3 of 4 on machine-{job.processes - 1}")
    return running


def _after_signal(job: Job, process: int, number: int) -> Running:
    running = _under_way(job)
    os.kill(int(job.read(f"{process}.pid")), number)
    return running


def a_trap_is_reported_with_its_line(job: Job) -> None:
    ended = _ending(job).run("-n 4 p.wasm wild_pointer").exits(134)
    ended.says_once("rank 3 trapped: address 0x70000000 is outside the program's memory")
    ended.says("at store_at (").says("endings.c:")


def the_library_takes_no_kind_of_trap(job: Job) -> None:
    for scenario, cause in [
        ("all_trap", "outside the program's memory"),
        ("division", "integer divide by zero"),
        ("assertion", "it called abort()"),
        ("descend", "stack overflow"),
    ]:
        ended = _ending(job).run_apart(f"-n 4 p.wasm {scenario}")
        ended.exits(134).says_once(cause).never_says("signal")


def an_abort_gives_its_code(job: Job) -> None:
    ended = _ending(job).run("-n 4 p.wasm mpi_abort 42").exits(42)
    ended.says_once("rank 3 called MPI_Abort with code 42")


def every_process_has_the_status_of_an_early_exit(job: Job) -> None:
    ended = _ending(job).run_apart("-n 4 p.wasm early_exit 7").exits(7)
    # Open MPI's launcher would move this unfinished line to standard error.
    ended.prints("last words").says("rank 3 exited with status 7")
    job.run_apart("-n 4 p.wasm early_exit 0").exits(1).says("rank 3 ended without calling")


def a_late_exit_lets_the_others_finish(job: Job) -> None:
    _ending(job).run_apart("p.wasm late_exit 5").exits(5).prints("rank 0 went on\n")


def a_rank_can_vanish_during_a_transfer(job: Job) -> None:
    job.of("sandbox/transfers.c").run("-n 2 p.wasm vanish trap").exits(134).says("rank 0 trapped")
    job.run("-n 2 p.wasm vanish exit").exits(3).says("rank 0 exited")


def the_timeout_ends_all(job: Job) -> None:
    ended = _ending(job).run("-n 4 --timeout 1s p.wasm never_end").exits(124)
    ended.says_once("the job passed its time limit").says("rank 3 waited in MPI_Recv")
    job.of("cluster/guest.c").run_apart("-n 4 --timeout 500ms p.wasm endless_traffic").exits(124)


def a_killed_process_ends_all(job: Job) -> None:
    for process in (0, job.processes - 1):
        ended = _after_signal(job, process, signal.SIGKILL).wait()
        ended.check(ended.status != 0, "a failure")


def a_killed_process_ends_all_at_once_if_srun_is_told_to(job: Job) -> None:
    a_killed_process_ends_all(job.launched_with("--kill-on-bad-exit"))


def an_interrupt_of_any_process_stops_all(job: Job) -> None:
    for process in (0, job.processes - 1):
        _after_signal(job, process, signal.SIGINT).wait().exits(130).says_once("job was stopped")


def an_interrupt_of_the_launcher_stops_all(job: Job) -> None:
    running = _under_way(job)
    os.kill(running.launcher.pid, signal.SIGINT)
    ended = running.wait()
    ended.check(ended.status != 0, "a failure")


def a_frozen_process_ends_all(job: Job) -> None:
    ended = _after_signal(job, job.processes - 1, signal.SIGSTOP).wait()
    ended.check(ended.status != 0, "a failure").says("has been silent for 30s")


def a_rank_may_be_silent_for_long(job: Job) -> None:
    job.of("cluster/guest.c").run(f"p.wasm long_silence {LONGER_THAN_PATIENCE_SECONDS}").exits(0)
