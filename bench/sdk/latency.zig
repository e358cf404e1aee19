//! `latency.c` in Zig.

const std = @import("std");
const mpi = @import("mpi");

const rounds = 50_000;

fn pingPong(world: mpi.Comm, peer: u31, out: []const i64, in: []i64) !void {
    if (peer == 1) try world.send(i64, out, peer, 0);
    _ = try world.receive(i64, in, peer, 0);
    if (peer == 0) try world.send(i64, out, peer, 0);
}

fn swap(world: mpi.Comm, peer: u31, out: []const i64, in: []i64) !void {
    var requests = [_]mpi.Request{ try world.startReceive(i64, in, peer, 0), try world.startSend(i64, out, peer, 0) };
    try mpi.Request.waitAll(&requests);
}

fn nanoseconds(world: mpi.Comm, comptime step: anytype) !f64 {
    var start: f64 = 0;
    var in = [1]i64{0};
    var round: i64 = -rounds / 10;
    while (round < rounds) : (round += 1) {
        if (round == 0) start = mpi.time();
        try step(world, 1 - world.rank, &.{round}, &in);
        if (in[0] != round) return error.WrongResult;
    }
    return (mpi.time() - start) * 1e9 / rounds;
}

fn measure(world: mpi.Comm) !void {
    const figures = .{ try nanoseconds(world, pingPong) / 2, try nanoseconds(world, swap) };
    if (world.rank == 0) std.debug.print("{d} {d}\n", figures);
}

pub fn main() void {
    mpi.run(measure, .{});
}
