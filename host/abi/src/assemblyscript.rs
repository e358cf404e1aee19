//! The table as the AssemblyScript SDK's `raw.ts`.

use crate::IMPORT_MODULE;
use crate::types::{NOTICE, Type, handles, parameter_list};

const PRELUDE: &str = "
// The MPI 5.0 standard ABI under its C names. A pointer or a callback is a `usize`.

@unmanaged
export class MPI_Status {
  MPI_SOURCE: i32 = 0;
  MPI_TAG: i32 = 0;
  MPI_ERROR: i32 = 0;
  MPI_internal0: i32 = 0;
  MPI_internal1: i32 = 0;
  MPI_internal2: i32 = 0;
  MPI_internal3: i32 = 0;
  MPI_internal4: i32 = 0;
}
";

pub fn bindings() -> String {
    let mut lines = vec![NOTICE.to_owned(), PRELUDE.to_owned()];
    lines.extend(handles().iter().map(|name| format!("export type {name} = i32;")));
    for constant in crate::constants() {
        let spelled = spell(&Type::of_constant(constant));
        lines.push(format!("export const {}: {spelled} = {};", constant.name, constant.value));
    }
    for function in crate::functions() {
        let (name, result) = (&function.name, spell(&Type::of_result(function)));
        let parameters = parameter_list(function, ": ", spell);
        lines.push(format!(
            r#"@external("{IMPORT_MODULE}", "{name}") export declare function {name}({parameters}): {result};"#
        ));
    }
    lines.join("\n") + "\n"
}

fn spell(of: &Type) -> String {
    let name = match of {
        Type::Handle(name) => name,
        Type::Int => "i32",
        Type::Aint => "isize",
        Type::Wide => "i64",
        Type::Double => "f64",
        Type::Pointer { .. } | Type::Callback(_) => "usize",
        Type::Void | Type::Char | Type::Status => unreachable!("these are passed by pointer"),
    };
    name.to_owned()
}
