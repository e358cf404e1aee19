const std = @import("std");

/// The target of a wasmpi program.
pub const target: std.Target.Query = .{
    .cpu_arch = .wasm32,
    .os_tag = .wasi,
    .cpu_features_add = std.Target.wasm.featureSet(&.{.simd128}),
};

pub fn build(b: *std.Build) void {
    _ = b.addModule("mpi", .{ .root_source_file = b.path("src/mpi.zig") });
}

/// Builds a program, and gives the step that runs it on that many ranks.
pub fn addRun(b: *std.Build, program: *std.Build.Step.Compile, ranks: u32) *std.Build.Step.Run {
    const run = b.addSystemCommand(&.{ "wasmpi", "run", "-n", b.fmt("{d}", .{ranks}) });
    run.addArtifactArg(program);
    return run;
}
