//! Small programs in WebAssembly's text format.

use std::sync::LazyLock;
use std::time::Duration;
use wasmpi_runtime::{Job, Limits, Program, Runtime};

/// The tests share one, as the jobs of a service would.
pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::builder().build().unwrap());

/// Addresses under 1024 are for these helpers, and `$buffer` is the rest of the first page.
const PRELUDE: &str = r#"
  (import "mpi" "MPI_Init" (func $init (param i32 i32) (result i32)))
  (import "mpi" "MPI_Finalize" (func $finalize (result i32)))
  (import "mpi" "MPI_Comm_rank" (func $comm_rank (param i32 i32) (result i32)))
  (import "mpi" "MPI_Barrier" (func $barrier (param i32) (result i32)))
  (import "mpi" "MPI_Bcast" (func $bcast (param i32 i32 i32 i32 i32) (result i32)))
  (import "mpi" "MPI_Probe" (func $probe (param i32 i32 i32 i32) (result i32)))
  (import "mpi" "MPI_Abort" (func $abort (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "args_get" (func $args_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $path_open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "poll_oneoff" (func $poll_oneoff (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (import "wasi_snapshot_preview1" "proc_raise" (func $raise (param i32) (result i32)))
  (import "wasi_snapshot_preview1" "random_get" (func $random_get (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 512) "file")
  (global $world i32 (i32.const 0x101))
  (global $int i32 (i32.const 0x209))
  (global $buffer i32 (i32.const 1024))
  (func $rank (result i32)
    (drop (call $comm_rank (global.get $world) (i32.const 32))) (i32.load (i32.const 32)))
  (func $vector (param $length i32) (result i32)
    (i32.store (i32.const 48) (global.get $buffer)) (i32.store (i32.const 52) (local.get $length))
    (i32.const 48))
  (func $write (param $fd i32) (param $length i32)
    (drop (call $fd_write (local.get $fd) (call $vector (local.get $length)) (i32.const 1) (i32.const 56))))
  (func $read (param $fd i32) (result i32)
    (drop (call $fd_read (local.get $fd) (call $vector (i32.const 4096)) (i32.const 1) (i32.const 60)))
    (i32.load (i32.const 60)))
  ;; Opens "file" in the first folder. 1 creates it. Gives -1 if that fails.
  (func $open (param $how i32) (result i32)
    (i32.store (i32.const 64) (i32.const -1))
    (drop (call $path_open (i32.const 3) (i32.const 0) (i32.const 512) (i32.const 4) (local.get $how)
      (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 64)))
    (i32.load (i32.const 64)))
  (func $sleep (param $milliseconds i64)
    (i64.store (i32.const 152) (i64.mul (local.get $milliseconds) (i64.const 1000000)))
    (drop (call $poll_oneoff (i32.const 128) (i32.const 192) (i32.const 1) (i32.const 224))))
  (func $touch (param $mebibytes i32)
    (memory.fill (i32.shl (memory.grow (i32.shl (local.get $mebibytes) (i32.const 4))) (i32.const 16))
      (i32.const 1) (i32.shl (local.get $mebibytes) (i32.const 20))))
  (func $recurse (call $recurse) (call $recurse))
"#;

pub const MEET: &str = "(drop (call $barrier (global.get $world)))";
pub const SPIN: &str = "(loop (br 0))";
pub const SLEEP: &str = "(call $sleep (i64.const 100000000))";
pub const WAIT: &str =
    "(drop (call $probe (i32.const 0) (i32.const 9) (global.get $world) (i32.const 0)))";
/// Tells a test that the rank has come this far, through the first granted folder.
pub const CREATE_FILE: &str = "(drop (call $open (i32.const 1)))";
/// Rank 0 reads four bytes, and every rank prints them.
pub const SHARE_INPUT: &str = "(drop (call $read (i32.const 0)))
    (drop (call $bcast (global.get $buffer) (i32.const 1) (global.get $int) (i32.const 0) (global.get $world)))
    (call $write (i32.const 1) (i32.const 4))";

/// A module that runs the body between `MPI_Init` and `MPI_Finalize`.
pub fn text(items: &str, body: &str) -> String {
    format!(
        r#"(module {PRELUDE} {items} (func (export "_start")
            (drop (call $init (i32.const 0) (i32.const 0))) {body} (drop (call $finalize))))"#
    )
}

pub fn program_with(items: &str, body: &str) -> Program {
    RUNTIME.load_bytes("p", text(items, body).as_bytes()).unwrap()
}

pub fn program(body: &str) -> Program {
    program_with("", body)
}

pub fn job(ranks: u32, program: &Program) -> Job {
    Job::new().ranks(ranks, program, Vec::<String>::new())
}

pub fn limits(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    change(&mut limits);
    limits
}

pub fn within(milliseconds: u64) -> Limits {
    limits(|limits| limits.time = Some(Duration::from_millis(milliseconds)))
}

/// Waits for a rank to run [`CREATE_FILE`].
pub fn await_file(folder: &tempfile::TempDir) {
    for _ in 0..100_000 {
        if folder.path().join("file").exists() {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("no rank created the file");
}
