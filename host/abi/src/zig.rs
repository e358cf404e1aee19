//! The table as the Zig SDK's `raw.zig`.

use crate::IMPORT_MODULE;
use crate::types::{NOTICE, Type, handles, parameter_list};

const PRELUDE: &str = "
//! The MPI 5.0 standard ABI under its C names.

pub const MPI_Status = extern struct { MPI_SOURCE: i32, MPI_TAG: i32, MPI_ERROR: i32, MPI_internal: [5]i32 };";

pub fn bindings() -> String {
    let mut lines = vec![NOTICE.to_owned(), PRELUDE.to_owned()];
    lines.extend(handles().iter().map(|name| format!("pub const {name} = enum(i32) {{ _ }};")));
    for callback in crate::callbacks() {
        lines.push(format!(
            "pub const {} = ?*const fn ({}) callconv(.c) {};",
            callback.name,
            parameter_list(&callback, ": ", spell),
            spell(&Type::of_result(&callback)),
        ));
    }
    for constant in crate::constants() {
        let (name, value) = (&constant.name, constant.value);
        lines.push(match Type::of_constant(constant) {
            Type::Handle(of) => format!("pub const {name}: {of} = @fromBackingInt({value});"),
            of @ (Type::Pointer { .. } | Type::Callback(_)) => {
                format!("pub const {name}: {} = @ptrFromInt({value});", spell(&of))
            }
            _ => format!("pub const {name} = {value};"),
        });
    }
    for function in crate::functions() {
        lines.push(format!(
            r#"pub extern "{IMPORT_MODULE}" fn {}({}) {};"#,
            function.name,
            parameter_list(function, ": ", spell),
            spell(&Type::of_result(function)),
        ));
    }
    lines.join("\n") + "\n"
}

fn spell(of: &Type) -> String {
    let name = match of {
        Type::Int => "i32",
        Type::Aint => "isize",
        Type::Wide => "i64",
        Type::Double => "f64",
        Type::Void => "void",
        Type::Char => "u8",
        Type::Status => "MPI_Status",
        Type::Handle(name) | Type::Callback(name) => name,
        Type::Pointer { target, is_const } => {
            let qualifier = if *is_const { "const " } else { "" };
            &match **target {
                Type::Void => format!("?*{qualifier}anyopaque"),
                // `MPI_UNWEIGHTED` is such a pointer, to address 10.
                Type::Int => format!("[*c]align(1) {qualifier}i32"),
                _ => format!("[*c]{qualifier}{}", spell(target)),
            }
        }
    };
    name.to_owned()
}
