//! The table as the Go SDK's package `raw`.

use crate::types::{NOTICE, Type, handles, parameter_list};
use crate::{Form, Function, IMPORT_MODULE, Kind};

const PRELUDE: &str = r#"
// Package raw is the MPI 5.0 standard ABI under its C names.
//
// The caller must keep a buffer reachable for as long as MPI uses it.
package raw

import (
	"structs"
	"unsafe"
)

type MPI_Status struct {
	_            structs.HostLayout
	MPI_SOURCE   int32
	MPI_TAG      int32
	MPI_ERROR    int32
	MPI_internal [5]int32
}
"#;

pub fn bindings() -> String {
    let mut lines = vec![NOTICE.to_owned(), PRELUDE.to_owned()];
    lines.extend(handles().iter().map(|name| format!("type {name} int32")));
    lines.push(String::new());
    for constant in crate::constants() {
        let spelled = match Type::of_constant(constant) {
            Type::Handle(name) => format!(" {name}"),
            Type::Pointer { .. } => " uintptr".to_owned(),
            _ => String::new(),
        };
        lines.push(format!("const {}{spelled} = {}", constant.name, constant.value));
    }
    for function in crate::functions() {
        let (name, result) = (&function.name, spell(&Type::of_result(function)));
        lines.push(format!("\n//go:wasmimport {IMPORT_MODULE} {name}"));
        if allows_stack_arguments(function) {
            lines.push("//go:noescape".to_owned());
        }
        lines.push(format!("func {name}({}) {result}", parameter_list(function, " ", spell)));
    }
    lines.join("\n") + "\n"
}

/// Go's stacks move. So an argument may lie there only if MPI forgets it when the call returns,
/// and runs no Go code, such as `mpi_alloc`, before that.
fn allows_stack_arguments(function: &Function) -> bool {
    let has_buffer = function.parameters.iter().any(|parameter| parameter.kind == Kind::Void);
    match function.form {
        _ if matches!(function.section, "one_sided" | "window") => false,
        Form::Blocking => true,
        Form::Plain => !has_buffer,
        Form::Nonblocking | Form::Persistent | Form::PersistentWithInfo => false,
    }
}

fn spell(of: &Type) -> String {
    let name = match of {
        Type::Int | Type::Aint => "int32",
        Type::Wide => "int64",
        Type::Double => "float64",
        Type::Void | Type::Char => "byte",
        Type::Status => "MPI_Status",
        Type::Handle(name) => name,
        Type::Callback(_) => "uintptr",
        Type::Pointer { target, .. } => match **target {
            // Go's own pointers have 8 bytes in memory.
            Type::Void | Type::Pointer { .. } => "unsafe.Pointer",
            _ => &format!("*{}", spell(target)),
        },
    };
    name.to_owned()
}
