//! The scenarios of `scenarios.c`, and the ways for a rank to fail.

const std = @import("std");
const mpi = @import("mpi");

const cells = 4096;

var world: mpi.Comm = undefined;
var left: u31 = undefined;
var right: u31 = undefined;
var stdout: std.Io.File.Writer = undefined;

fn report(label: []const u8, numbers: anytype) !void {
    try stdout.interface.writeAll(label);
    inline for (numbers) |number| try stdout.interface.print(" {d}", .{number});
    try stdout.interface.writeByte('\n');
}

fn ring() !void {
    var token: [4]i32 = undefined;
    if (world.rank == 0) try world.send(i32, &.{1}, right, 10);
    const status = try world.receive(i32, &token, mpi.any_source, mpi.any_tag);
    try report("ring", .{ token[0], status.source(), status.tag(), status.count(i32).? });
    if (world.rank != 0) try world.send(i32, &.{10 * token[0] + world.rank + 1}, right, 10 + world.rank);
}

fn halo() !void {
    var own: [cells]f64 = undefined;
    var from_left: [cells]f64 = undefined;
    var from_right: [cells]f64 = undefined;
    for (&own, world.rank * cells..) |*cell, number| cell.* = @floatFromInt(number);
    for (0..3) |_| {
        var requests = [_]mpi.Request{
            try world.startReceive(f64, &from_left, left, 0),
            try world.startReceive(f64, &from_right, right, 1),
            try world.startSend(f64, &own, right, 0),
            try world.startSend(f64, &own, left, 1),
        };
        try mpi.Request.waitAll(&requests);
        for (&own, from_left, from_right) |*cell, before, after| cell.* = before + 2 * after;
        try report("halo", .{ own[0], own[cells - 1] });
    }
}

fn wasCancelled(started: mpi.Request) !u1 {
    var request = started;
    return @intFromBool((try request.cancel()).wasCancelled());
}

fn cancel() !void {
    const own = [1]i32{world.rank};
    var value = [1]i32{-1};
    try report("unmatched receive", .{try wasCancelled(try world.startReceive(i32, &value, left, 1))});
    try report("unmatched send", .{try wasCancelled(try world.startSendSynchronous(i32, &own, right, 2))});
    try world.barrier();
    try report("left behind", .{@intFromBool(try world.tryProbe(left, 2) != null)});

    const receiving = try world.startReceive(i32, &value, left, 3);
    var sending = try world.startSendSynchronous(i32, &own, right, 3);
    _ = try sending.wait();
    try world.barrier();
    try report("matched receive", .{ try wasCancelled(receiving), value[0] });
}

fn collectives() !void {
    const first = 10 * world.rank;
    const one = [1]i32{world.rank + 1};
    var own = [4]i32{ first, first + 1, first + 2, first + 3 };
    var all: [4]i32 = @splat(0);
    var result = [1]i32{0};
    try world.gather(i32, &one, &all, 1);
    try report("gather", all);
    try world.allGather(i32, own[0..1], &all);
    try report("allgather", all);
    try world.allToAll(i32, &own, &all);
    try report("alltoall", all);
    try world.allReduce(i32, &own, &all, .max);
    try report("allreduce", all);
    try world.reduce(i32, &one, &result, .product, 3);
    try report("reduce", result);
    try world.scan(i32, &one, &result, .sum);
    try report("scan", result);
    try world.scatter(i32, &own, &result, 2);
    try report("scatter", result);
    try world.broadcast(i32, &own, 3);
    try report("broadcast", own);

    const half = try world.split(world.rank % 2, -@as(i32, world.rank));
    defer half.deinit();
    const copy = try half.duplicate();
    defer copy.deinit();
    try report("split", .{ copy.rank, copy.size, try copy.allReduceValue(i32, one[0], .sum) });
}

fn errors() !void {
    var pair = [2]i32{ 0, 0 };
    try report("no such rank", .{@intFromBool(world.send(i32, &pair, world.size, 0) == error.InvalidRank)});
    try world.send(i32, &pair, right, 0);
    try report("truncated", .{@intFromBool(world.receive(i32, pair[0..1], left, 0) == error.Truncated)});
    try report("afterwards", .{try shift(i32, world.rank, 1)});
}

const Particle = struct { kind: u8, mass: f64, charge: i16 };

fn shift(comptime T: type, own: T, distance: u31) !T {
    var theirs: [1]T = undefined;
    const to = (world.rank + distance) % world.size;
    _ = try world.sendReceive(T, &.{own}, to, &theirs, (world.rank + world.size - distance) % world.size, 0);
    return theirs[0];
}

fn exchange() !void {
    const rank: u8 = @intCast(world.rank);
    const own: Particle = .{ .kind = 200 + rank, .mass = @as(f64, rank) + 0.5, .charge = -@as(i16, rank) };
    var distance: u31 = 1;
    while (distance < world.size) : (distance += 1) {
        const integer = try shift(i64, (@as(i64, rank) << 40) + 1, distance);
        const real = try shift(f32, @as(f32, rank) + 0.25, distance);
        const theirs = try shift(Particle, own, distance);
        try report("received", .{ integer, 4 * real, theirs.kind, 2 * theirs.mass, -theirs.charge });
    }
    try report("total", .{2 * try world.allReduceValue(f64, own.mass, .sum)});
}

fn play(comm: mpi.Comm, name: []const u8) !void {
    world = comm;
    left = (world.rank + world.size - 1) % world.size;
    right = (world.rank + 1) % world.size;
    inline for (.{ "ring", "halo", "cancel", "collectives", "errors", "exchange" }) |scenario| {
        if (std.mem.eql(u8, name, scenario)) return @field(@This(), scenario)();
    }
    return if (world.rank == 2) world.send(i32, &.{0}, 99, 0) else world.barrier();
}

pub fn main(init: std.process.Init) !void {
    stdout = std.Io.File.stdout().writerStreaming(init.io, &.{});
    mpi.run(play, .{(try init.minimal.args.toSlice(init.arena.allocator()))[1]});
}
