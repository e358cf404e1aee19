const std = @import("std");
const mpi = @import("mpi");

const steps = 1_000_000;

/// Integrates 4 / (1 + x²) from 0 to 1. Each rank takes its share of the steps.
fn findPi(world: mpi.Comm, io: std.Io) !void {
    var sum: f64 = 0;
    var step: u32 = world.rank;
    while (step < steps) : (step += world.size) {
        const x = (@as(f64, @floatFromInt(step)) + 0.5) / steps;
        sum += 4 / (1 + x * x);
    }
    const pi = try world.allReduceValue(f64, sum / steps, .sum);
    if (world.rank == 0) {
        var stdout = std.Io.File.stdout().writerStreaming(io, &.{});
        try stdout.interface.print("{d} ranks found that pi is about {d:.6}\n", .{ world.size, pi });
    }
}

pub fn main(init: std.process.Init) void {
    mpi.run(findPi, .{init.io});
}
