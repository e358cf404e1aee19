//! Runs seeded programs of senseless calls under the checker and the tracer, which see their
//! arguments before the engine has checked them.

use crate::support::{Folder, module};
use fastrand::Rng;
use std::fmt::Write;
use wasmpi_abi::{Function, Handle, Kind, Parameter, Passing, ValueType, constants, functions};

const SECTIONS: [&str; 12] = [
    "point_to_point",
    "probe",
    "completion",
    "request",
    "collective",
    "reduction",
    "type_create",
    "comm_create",
    "window",
    "window_sync",
    "one_sided",
    "partitioned",
];
/// These would mostly end a program early, in a deadlock.
const WAITING: [&str; 8] =
    ["Recv", "Ssend", "Send", "Probe", "Mprobe", "Wait", "Win_start", "Intercomm"];

fn constant(name: &str) -> i64 {
    constants().iter().find(|constant| constant.name == name).unwrap().value
}

/// Where a program keeps its latest handles of a kind.
fn slot(kind: Handle, random: &mut Rng) -> i64 {
    2048 + 64 * kind as i64 + if kind == Handle::Request { 4 * random.i64(0..3) } else { 0 }
}

fn argument(parameter: &Parameter, value_type: ValueType, random: &mut Rng) -> String {
    let mut pick = |values: &[i64]| values[random.usize(..values.len())];
    let value = match (parameter.kind, parameter.passing) {
        _ if pick(&Vec::from_iter(0..60)) == 0 => pick(&[0, -1, 1, 65535, 65536, i32::MAX.into()]),
        (Kind::Handle(Handle::Comm), Passing::Value) => constant("MPI_COMM_WORLD"),
        (Kind::Handle(Handle::Info), _) => constant("MPI_INFO_NULL"),
        (Kind::Handle(Handle::Op), _) => {
            pick(&["MPI_SUM", "MPI_REPLACE", "MPI_NO_OP"].map(constant))
        }
        (Kind::Handle(Handle::Datatype), Passing::Value) if pick(&[0, 1, 2]) > 0 => {
            pick(&["MPI_INT", "MPI_SHORT_INT"].map(constant))
        }
        (Kind::Handle(kind), Passing::Value) => {
            return format!("(i32.load (i32.const {}))", slot(kind, random));
        }
        (Kind::Handle(kind), _) => slot(kind, random),
        (Kind::Void, _) => 8192 + 4 * pick(&[0, 1, 2, 3, 40, 80]),
        (_, Passing::Read) => 1024,
        (_, Passing::Write) => 4096,
        (Kind::Rank, _) => {
            pick(&[0, 0, 1, 1, constant("MPI_ANY_SOURCE"), constant("MPI_PROC_NULL")])
        }
        _ if parameter.name == "size" => 64,
        _ if parameter.name == "lock_type" => constant("MPI_LOCK_SHARED"),
        _ if parameter.name == "assert" => 0,
        _ => pick(&[0, 1, 1, 2]),
    };
    format!("({}.const {value})", format!("{value_type:?}").to_lowercase())
}

fn program(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let waits = |function: &Function| {
        WAITING.iter().any(|row| function.row.starts_with(row))
            && !function.name.contains("_I")
            && !function.name.contains("_init")
    };
    let chosen = |function: &&Function| {
        SECTIONS.contains(&function.section) && !waits(function) && !function.large
    };
    let pool: Vec<_> = functions().iter().filter(chosen).collect();
    let mut imports = String::new();
    for function in functions() {
        let types: Vec<_> =
            function.parameter_types().map(|each| format!("{each:?}").to_lowercase()).collect();
        let (name, result) =
            (&function.name, format!("{:?}", function.result_type()).to_lowercase());
        writeln!(
            imports,
            r#"(import "mpi" "{name}" (func ${name} (param {}) (result {result})))"#,
            types.join(" ")
        )
        .unwrap();
    }
    let (world, returns) = (constant("MPI_COMM_WORLD"), constant("MPI_ERRORS_RETURN"));
    let [window, datatype] = [Handle::Win, Handle::Datatype].map(|kind| slot(kind, &mut random));
    let mut calls = format!(
        "(drop (call $MPI_Init (i32.const 0) (i32.const 0)))
        (drop (call $MPI_Comm_set_errhandler (i32.const {world}) (i32.const {returns})))"
    );
    for _ in 0..400 {
        let function = pool[random.usize(..pool.len())];
        let arguments = function.parameters.iter().zip(function.parameter_types());
        let arguments: String = arguments
            .map(|(parameter, value_type)| argument(parameter, value_type, &mut random))
            .collect();
        writeln!(
            calls,
            "(drop (call ${} {arguments})) (i32.store (i32.const 8196) (i32.load (i32.const 8192)))
            (drop (call $MPI_Win_set_errhandler (i32.load (i32.const {window})) (i32.const {returns})))
            (drop (call $MPI_Type_commit (i32.const {datatype})))",
            function.name
        )
        .unwrap();
    }
    calls += "(drop (call $MPI_Finalize))";
    let items = format!(
        r#"{imports} (data (i32.const 1024) "\01\00\00\00\02\00\00\00") (func $calls {calls})"#
    );
    // A start function runs before the host has seen the instance.
    if seed.is_multiple_of(8) {
        module(&format!("{items} (start $calls)"), "")
    } else {
        module(&items, "(call $calls)")
    }
}

#[test]
fn senseless_calls_never_trouble_the_host() {
    let folder = Folder::new();
    let mut found = String::new();
    for seed in 0..32 {
        folder.write("p.wat", program(seed));
        let ended = folder.wasmpi("check -n 2 --stats --trace t.json p.wat");
        let is_sound =
            !ended.stderr.contains("panicked") && ended.stderr.contains("wasmpi: found ");
        assert!(is_sound && matches!(ended.status, Some(0 | 125 | 134)), "seed {seed}: {ended:#?}");
        found += &ended.stderr;
    }
    for code in ["buffer-overlap", "receive-buffer-used", "send-buffer-changed", "deadlock"] {
        assert!(found.contains(&format!("error[{code}]")), "no program got as far as {code}");
    }
}
