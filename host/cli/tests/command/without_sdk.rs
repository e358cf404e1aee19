//! Guests that only import functions.

use crate::support::{BOTH_MODES, Folder, module};

const COMM_WORLD: &str = "(i32.const 0x101)";
const INFO_NULL: &str = "(i32.const 0x130)";
const INT: &str = "(i32.const 0x209)";
const TAG_UB: &str = "(i32.const 501)";

fn import(name: &str, parameters: &str) -> String {
    format!(r#"(import "mpi" "MPI_{name}" (func ${name} (param {parameters}) (result i32)))"#)
}

/// Runs the body between `MPI_Init` and `MPI_Finalize`. `$check` traps on 0, `$ok` on all else.
fn passes(imports: &[String], body: &str) {
    let items = [import("Init", "i32 i32"), import("Finalize", ""), imports.concat()].concat()
        + "(func $check (param i32) (if (i32.eqz (local.get 0)) (then unreachable)))
           (func $ok (param i32) (call $check (i32.eqz (local.get 0))))";
    let body = format!(
        "(call $ok (call $Init (i32.const 0) (i32.const 0))) {body} (call $ok (call $Finalize))"
    );
    let folder = Folder::new();
    folder.write("p.wat", module(&items, &body));
    for mode in BOTH_MODES {
        folder.wasmpi(&format!("run -n 2 {mode} p.wat")).exits(0).says_nothing();
    }
}

#[test]
fn without_mpi_alloc_the_host_grows_the_memory_and_reuses_it() {
    let allocate_and_free = format!(
        "(call $ok (call $Alloc_mem (i32.const 100000) {INFO_NULL} (i32.const 64)))
         (call $check (i32.ge_u (i32.load (i32.const 64)) (i32.const 65536)))
         (i32.store offset=99996 (i32.load (i32.const 64)) (i32.const 1))
         (call $ok (call $Free_mem (i32.load (i32.const 64))))"
    );
    let body = allocate_and_free.repeat(5) + "(call $check (i32.eq (memory.size) (i32.const 3)))";
    passes(&[import("Alloc_mem", "i32 i32 i32"), import("Free_mem", "i32")], &body);
}

#[test]
fn without_mpi_alloc_attributes_have_a_place() {
    let body = format!(
        "(call $ok (call $Comm_get_attr {COMM_WORLD} {TAG_UB} (i32.const 64) (i32.const 68)))
         (call $check (i32.ge_s (i32.load (i32.load (i32.const 64))) (i32.const 32767)))"
    );
    passes(&[import("Comm_get_attr", "i32 i32 i32 i32")], &body);
}

#[test]
fn partitioned_requests_take_a_count_of_either_width() {
    for width in ["i32", "i64"] {
        let parameters = format!("i32 i32 {width} i32 i32 i32 i32 i32 i32");
        // Each rank sends itself one partition of two numbers.
        let init = |name, buffer, request| {
            format!(
                "(call $ok (call ${name} (i32.const {buffer}) (i32.const 1) ({width}.const 2) {INT}
                    (i32.load (i32.const 32)) (i32.const 0) {COMM_WORLD} {INFO_NULL} (i32.const {request})))"
            )
        };
        let (send, receive) = (init("Psend_init", 128, 64), init("Precv_init", 256, 68));
        let body = format!(
            "(call $ok (call $Comm_rank {COMM_WORLD} (i32.const 32)))
             (i32.store (i32.const 132) (i32.const 7)) (i32.store (i32.const 136) (i32.const 8))
             {send} {receive}
             (call $ok (call $Startall (i32.const 2) (i32.const 64)))
             (call $ok (call $Pready (i32.const 0) (i32.load (i32.const 64))))
             (call $ok (call $Waitall (i32.const 2) (i32.const 64) (i32.const 0)))
             (call $check (i64.eq (i64.load (i32.const 260)) (i64.const 7)))"
        );
        let imports = [
            import("Psend_init", &parameters),
            import("Precv_init", &parameters),
            import("Comm_rank", "i32 i32"),
            import("Startall", "i32 i32"),
            import("Pready", "i32 i32"),
            import("Waitall", "i32 i32 i32"),
        ];
        passes(&imports, &body);
    }
}

#[test]
fn a_module_may_import_every_function_of_the_abi() {
    let name = |value_type| format!("{value_type:?}").to_lowercase();
    let imports = wasmpi_abi::functions().iter().map(|function| {
        let parameters: Vec<_> = function.parameter_types().map(name).collect();
        let (parameters, result) = (parameters.join(" "), name(function.result_type()));
        format!(
            r#"(import "mpi" "{}" (func (param {parameters}) (result {result})))"#,
            function.name
        )
    });
    passes(&imports.collect::<Vec<_>>(), "");
}
