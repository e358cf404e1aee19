"""What a job prints and records is the same as on one machine, and comes from the first process."""

import re
import sys
from collections import Counter
from typing import Any

from .job import Job, expect, expect_equal

DEADLOCKS = [
    (4, "ring_of_receives"),
    (2, "large_sends"),
    (2, "wrong_tag"),
    (3, "wrong_destination"),
    (3, "wrong_communicator"),
    (5, "barrier_without_last"),
]


def _without_binding_notice(text: str, job: Job) -> str:
    """The hosts of a network have one core each, so there the notice is right."""
    return re.sub(r"\Awasmpi: the launcher has bound .*\n", "", text) if job.site.network else text


def a_deadlock_reads_as_on_one_machine(ranks: int, scenario: str, job: Job) -> None:
    words = f"-n {ranks} --report r.json p.wasm {scenario}"
    alone, expected = job.of("sandbox/insight.c").run_alone(words), job.read_json("r.json")
    (job.folder / "r.json").unlink()
    expect_equal(_without_binding_notice(job.run_apart(words).exits(125).stderr, job), alone.stderr)
    for field in ("status", "cause", "positions", "deadlock"):
        expect_equal(job.read_json("r.json")[field], expected[field])


def the_report_covers_every_rank(job: Job) -> None:
    job.of("sandbox/endings.c")
    for scenario, fields in [
        ("traffic", ("rank", "status", "memory_bytes")),
        ("wild_pointer", ("rank", "status")),
    ]:
        words = f"-n 3 --report r.json p.wasm {scenario}"
        alone, expected = job.run_alone(words), job.read_json("r.json")
        (job.folder / "r.json").unlink()
        job.run(words).exits(alone.status)
        report = job.read_json("r.json")
        for field in ("version", "status", "cause", "faults"):
            expect_equal(report[field], expected[field])
        for field in fields:
            expect_equal(*([rank[field] for rank in each["ranks"]] for each in (report, expected)))


def statistics_cover_every_rank(job: Job) -> None:
    ended = job.of("sandbox/insight.c").run_apart("-n 5 --stats --report r.json p.wasm traced")
    ended.exits(0).says("MPI_Sendrecv_replace")
    report = job.read_json("r.json")
    stats, calls = report["stats"], Counter[str]()
    for call in stats["calls"]:
        calls[call["call"]] += call["count"]
    expect_equal(
        [len(stats["ranks"]), calls["MPI_Sendrecv_replace"], calls["MPI_Allreduce"]], [5] * 3
    )
    pairs = {(pair["from"], pair["to"]) for pair in stats["pairs"]}
    expect(pairs >= {(rank, (rank + 1) % 5) for rank in range(5)}, f"the pairs are {pairs}")
    sent, received = (
        sum(rank[f"bytes_{way}"] for rank in report["ranks"]) for way in ("sent", "received")
    )
    expect(sent == received >= 5 * 4, f"{sent} bytes were sent and {received} received")


def traces_merge_into_one_file(job: Job) -> None:
    job.of("sandbox/insight.c").run_apart("-n 5 --trace t.json p.wasm traced").exits(0)
    events = job.read_json("t.json")["traceEvents"]

    def named(name: str) -> list[Any]:
        return [event for event in events if event["name"] == name]

    for name in ("thread_name", "MPI_Sendrecv_replace", "MPI_Allreduce"):
        expect_equal(sorted(event["tid"] for event in named(name)), [1, 2, 3, 4, 5])
    expect_equal({call["args"]["function"] for call in named("MPI_Allreduce")}, {"traced"})
    sends = {send["bind_id"]: send for send in named("send")}
    expect_equal(len(sends), len(named("send")))
    expect_equal(sorted(match["bind_id"] for match in named("match")), sorted(sends))
    expect_equal(sum(send["cat"] == "message" for send in sends.values()), 5)
    for match in named("match"):
        send = sends[match["bind_id"]]
        expect_equal((send["args"]["to"], send["cat"]), (match["tid"] - 1, match["cat"]))
        expect(send["ts"] <= match["ts"], f"an arrow points back in time: {send} {match}")


def the_trace_of_a_deadlock_is_whole(job: Job) -> None:
    job.of("sandbox/insight.c").run("-n 4 --trace t.json p.wasm ring_of_receives").exits(125)
    events = job.read_json("t.json")["traceEvents"]
    expect_equal(sorted(each["tid"] for each in events if each["name"] == "MPI_Recv"), [1, 2, 3, 4])


def lines_stay_whole_and_in_order(job: Job) -> None:
    ended = job.of("cluster/guest.c").run_apart("-n 6 --tag-output p.wasm chatter 200").exits(0)
    for first, text in enumerate((ended.stdout, ended.stderr)):
        lines = _without_binding_notice(text, job).splitlines()
        wanted = [
            f"[{rank}] {rank} {line} {'abcdef'[rank] * line * 50}"
            for rank in range(6)
            for line in range(first, 200, 2)
        ]
        expect(
            sorted(lines, key=lambda line: line[:3]) == wanted, "lines were lost, cut or swapped"
        )


def input_reaches_rank_0(job: Job) -> None:
    ended = job.of("sandbox/streams.c").run("-n 3 p.wasm count_input", text="line\n" * 1000)
    ended.exits(0).prints_lines([f"rank {k} read {0 if k else 5000} bytes" for k in range(3)])


def redirected_output_is_byte_for_byte(job: Job) -> None:
    job.of("sandbox/streams.c").run("-n 1 p.wasm every_byte").exits(0)
    expect_equal((job.folder / "stdout").read_bytes(), bytes(range(256)))


def a_terminal_gets_colours_and_no_other_escapes(job: Job) -> None:
    on_terminal = [sys.executable, "-c", "import pty, sys; pty.spawn(sys.argv[1:])"]
    ended = (
        job.of("sandbox/streams.c").through(*on_terminal, *job.site.launcher).run("p.wasm escapes")
    )
    expect_equal(re.findall("\033.{0,4}", ended.stdout), ["\033[31m"] * job.processes + ["\033[0m"])
