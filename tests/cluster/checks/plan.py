"""Which check runs where."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from testbed.sites import Site

from . import failures, programs, reports, starts
from .job import Job

Check = Callable[[Job], None]
Checks = dict[str, Check]
# What the quick part runs of MPICH's suite.
SUITE_SAMPLE = "cancel|comm/ic|rma/(lockall|putpscw)|io/rdwrord"


@dataclass(frozen=True)
class Case:
    title: str
    check: Check
    site: Site
    processes: int

    @property
    def name(self) -> str:
        return f"{self.site.name}/{self.processes}/{self.title}"


def _named(*checks: Check) -> Checks:
    return {f"{check.__module__.split('.')[-1]}/{check.__name__}": check for check in checks}


CASES: Checks = {
    f"{source.parent.name}/{source.stem}": partial(programs.passes, source)
    for source in programs.SOURCES
}
DEADLOCKS: Checks = {
    f"deadlocks/{scenario}": partial(reports.a_deadlock_reads_as_on_one_machine, ranks, scenario)
    for ranks, scenario in reports.DEADLOCKS
}
EVERYWHERE = _named(
    starts.each_process_runs_one_rank_by_default,
    reports.input_reaches_rank_0,
    failures.a_trap_is_reported_with_its_line,
    failures.an_abort_gives_its_code,
    failures.the_timeout_ends_all,
    failures.an_interrupt_of_any_process_stops_all,
)
UNDER_MPIEXEC = _named(
    programs.transfers_bear_what_ranks_do_meanwhile,
    programs.progress_goes_on_while_ranks_compute,
    failures.the_library_takes_no_kind_of_trap,
    failures.every_process_has_the_status_of_an_early_exit,
    failures.a_late_exit_lets_the_others_finish,
    failures.a_rank_can_vanish_during_a_transfer,
    failures.an_interrupt_of_the_launcher_stops_all,
    reports.the_report_covers_every_rank,
    reports.statistics_cover_every_rank,
    reports.traces_merge_into_one_file,
    reports.the_trace_of_a_deadlock_is_whole,
    reports.lines_stay_whole_and_in_order,
    reports.redirected_output_is_byte_for_byte,
    reports.a_terminal_gets_colours_and_no_other_escapes,
)
STARTS = _named(
    starts.ranks_are_placed_in_blocks,
    starts.a_job_can_have_two_programs,
    starts.the_local_transport_runs_separate_copies,
    starts.the_launcher_s_library_wins_over_the_path,
    starts.a_wrong_library_is_refused,
    starts.a_library_that_one_process_lacks_is_named,
    starts.checks_and_seeds_are_for_one_process,
    starts.processes_must_agree_on_the_version,
    starts.processes_must_agree_on_the_ranks,
    starts.processes_must_agree_on_the_program,
    starts.a_program_that_one_process_lacks_is_named,
    starts.binding_many_ranks_to_one_core_is_noticed,
)
SLOW = _named(failures.a_frozen_process_ends_all, failures.a_rank_may_be_silent_for_long)
KILL = _named(failures.a_killed_process_ends_all)
UNDER_SRUN = _named(
    starts.srun_without_a_plugin_is_refused,
    starts.an_allocation_is_no_launch,
    starts.mpiexec_works_in_an_allocation,
    failures.a_killed_process_ends_all_at_once_if_srun_is_told_to,
)
LINK = _named(programs.bytes_cross_the_link)


def plan(local: list[Site], tcp: list[Site], srun: list[Site], is_quick: bool) -> Iterator[Case]:
    """The whole plan runs each check in every setup of its row, and the quick one takes turns."""
    suite: Checks = {
        "suite": partial(programs.mpich_suite_passes, SUITE_SAMPLE if is_quick else "")
    }
    cases = {title: check for title, check in CASES.items() if title.startswith("programs/")}
    rows: list[tuple[Checks, list[Site], list[int]]] = [
        (STARTS | EVERYWHERE | KILL | UNDER_MPIEXEC | DEADLOCKS | CASES | suite, local, [2, 3]),
        (
            LINK | EVERYWHERE | KILL | (cases if is_quick else CASES | UNDER_MPIEXEC | DEADLOCKS),
            tcp,
            [2],
        ),
        (LINK | EVERYWHERE | UNDER_SRUN | ({} if is_quick else KILL | cases), srun, [2]),
        # Two of these share a host, so the library uses both of its paths.
        ({} if is_quick else cases, tcp, [3]),
        ({} if is_quick else SLOW, tcp or local, [2]),
    ]
    for checks, sites, counts in rows:
        setups = [(site, processes) for processes in counts for site in sites]
        for turn, (title, check) in enumerate(checks.items()):
            chosen = [setups[turn % len(setups)]] if is_quick and setups else setups
            yield from (Case(title, check, *setup) for setup in chosen)
