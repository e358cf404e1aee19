//! The table as the Rust SDK's module `raw`.

use crate::types::{NOTICE, Type, handles, parameter_list};
use crate::{Constant, Function, IMPORT_MODULE};

const PRELUDE: &str = "
//! The MPI 5.0 standard ABI under its C names, for what the rest of the crate does not wrap.

#![allow(missing_docs, non_camel_case_types, non_snake_case)]

use std::ffi::{c_char, c_void};

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct MPI_Status { pub MPI_SOURCE: i32, pub MPI_TAG: i32, pub MPI_ERROR: i32, pub MPI_internal: [i32; 5] }
";

pub fn bindings() -> String {
    let mut lines = vec![NOTICE.to_owned(), PRELUDE.to_owned()];
    lines.extend(handles().iter().map(|name| {
        format!("#[repr(transparent)] #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)] pub struct {name}(pub i32);")
    }));
    lines.extend(crate::callbacks().iter().map(|callback| {
        let signature = signature(callback);
        format!(r#"pub type {} = Option<unsafe extern "C" fn{signature}>;"#, callback.name)
    }));
    lines.extend(crate::constants().iter().map(constant));
    lines.push(format!(
        "\n#[link(wasm_import_module = \"{IMPORT_MODULE}\")]\nunsafe extern \"C\" {{"
    ));
    let import = |f: &Function| format!("    pub fn {}{};", f.name, signature(f));
    lines.extend(crate::functions().iter().map(import));
    lines.join("\n") + "\n}\n"
}

fn constant(constant: &Constant) -> String {
    let (of, value) = (Type::of_constant(constant), constant.value);
    let (spelled, value) = match &of {
        Type::Handle(name) => (spell(&of), format!("{name}({value})")),
        Type::Pointer { .. } => (spell(&of), format!("std::ptr::without_provenance_mut({value})")),
        Type::Callback(_) if value == 0 => (spell(&of), "None".to_owned()),
        // Rust has no constant function pointer to a bare number.
        Type::Callback(_) => ("usize".to_owned(), value.to_string()),
        _ => (spell(&of), value.to_string()),
    };
    format!("pub const {}: {spelled} = {value};", constant.name)
}

fn signature(function: &Function) -> String {
    let parameters = parameter_list(function, ": ", spell);
    match Type::of_result(function) {
        Type::Void => format!("({parameters})"),
        result => format!("({parameters}) -> {}", spell(&result)),
    }
}

fn spell(of: &Type) -> String {
    let name = match of {
        Type::Int => "i32",
        Type::Aint => "isize",
        Type::Wide => "i64",
        Type::Double => "f64",
        Type::Void => "c_void",
        Type::Char => "c_char",
        Type::Status => "MPI_Status",
        Type::Handle(name) | Type::Callback(name) => name,
        Type::Pointer { target, is_const: true } => &format!("*const {}", spell(target)),
        Type::Pointer { target, is_const: false } => &format!("*mut {}", spell(target)),
    };
    name.to_owned()
}
