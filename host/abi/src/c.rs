//! The table as C: the standard ABI's header, and the library that binds it to the imports.

use crate::{Function, Handle, IMPORT_MODULE, Kind, Parameter, Passing};

const TOOL_HANDLES: [&str; 6] =
    ["enum", "cvar_handle", "pvar_handle", "pvar_session", "event_registration", "event_instance"];
const TOOL_ENUMS: [&str; 2] = ["MPI_T_cb_safety", "MPI_T_source_order"];

const HEADER_START: &str = r#"/* The MPI 5.0 standard ABI. Generated from wasmpi's table. */
#ifndef WASMPI_MPI_ABI_H
#define WASMPI_MPI_ABI_H
#include <stdint.h>
#ifdef __cplusplus
extern "C" {
#endif

typedef intptr_t MPI_Aint;
typedef int64_t MPI_Offset;
typedef int64_t MPI_Count;
typedef struct {
    int MPI_SOURCE;
    int MPI_TAG;
    int MPI_ERROR;
    int MPI_internal[5];
} MPI_Status;
"#;

const HEADER_END: &str = "#ifdef __cplusplus\n}\n#endif\n#endif\n";

/// The rows whose answers for a predefined handle stay the same until `MPI_Finalize`.
/// Other MPIs answer them in a few instructions, so programs ask in their inner loops.
const FIXED_QUERIES: [&str; 8] = [
    "Comm_rank",
    "Comm_size",
    "Type_get_extent",
    "Type_get_extent_x",
    "Type_get_true_extent",
    "Type_get_true_extent_x",
    "Type_size",
    "Type_size_x",
];

const LIBRARY_START: &str = r#"#include "mpi_abi.h"
static _Bool has_called_finalize;
static _Bool is_writable(const void *pointer, uintptr_t bytes) {
    uintptr_t memory_bytes = __builtin_wasm_memory_size(0) << 16;
    return (uintptr_t)pointer - 1 < memory_bytes - bytes;
}"#;

/// The types, the constants, and the `MPI_` and `PMPI_` prototypes.
pub fn header() -> String {
    let mut lines = vec![HEADER_START.to_owned()];
    for name in Handle::ALL.map(Handle::c_type) {
        lines.push(format!("typedef struct {} *{name};", name.replace("MPI_", "MPI_ABI_")));
    }
    for name in TOOL_HANDLES {
        lines.push(format!("typedef struct MPI_T_{name}_t *MPI_T_{name};"));
    }
    for name in TOOL_ENUMS {
        let members = crate::constants().iter().filter(|constant| constant.c_type == name);
        let members: Vec<_> = members.map(|c| format!("{} = {}", c.name, c.value)).collect();
        lines.push(format!("typedef enum {name} {{ {} }} {name};", members.join(", ")));
    }
    for callback in crate::callbacks() {
        lines.push(format!("typedef {};", prototype(&callback, "")));
    }
    for constant in crate::constants() {
        let (name, value) = (&constant.name, constant.value);
        match constant.c_type {
            "int" | "error" if value < 0 => lines.push(format!("#define {name} ({value})")),
            "int" | "error" => lines.push(format!("#define {name} {value}")),
            c_type if TOOL_ENUMS.contains(&c_type) => {}
            c_type => lines.push(format!("#define {name} (({c_type}){value})")),
        }
    }
    for prefix in ["", "P"] {
        // Merging two like calls would lose the source line of one.
        let declare = |f| format!("__attribute__((nomerge)) {};", prototype(f, prefix));
        lines.extend(crate::functions().iter().map(declare));
    }
    lines.push(HEADER_END.to_owned());
    lines.join("\n")
}

/// `PMPI_X` calls the import, and `MPI_X` is a weak alias of it that a profiler may replace.
pub fn library_source() -> String {
    let mut lines = vec![LIBRARY_START.to_owned()];
    for function in crate::functions() {
        let name = &function.name;
        let named = function.parameters.iter().filter(|p| p.kind != Kind::Variadic);
        let arguments = named.map(|parameter| parameter.name).collect::<Vec<_>>().join(", ");
        let call = format!("wasmpi_{name}({arguments})");
        let body = match function.row {
            "Finalize" => format!("has_called_finalize = 1; return {call};"),
            row if FIXED_QUERIES.contains(&row) => remembering_body(function, &call),
            _ => format!("return {call};"),
        };
        lines.push(format!(
            r#"__attribute__((import_module("{IMPORT_MODULE}"), import_name("{name}"))) {};
{} {{ {body} }}
__attribute__((weak, alias("P{name}"))) {};"#,
            prototype(function, "wasmpi_"),
            prototype(function, "P"),
            prototype(function, ""),
        ));
    }
    lines.join("\n") + "\n"
}

/// Asks the host once about each predefined handle. Whatever could be an error goes to the host.
///
/// The result does not tell whether the host answered, since an error handler can change it.
fn remembering_body(function: &Function, call: &str) -> String {
    let (handle, outputs) = function.parameters.split_first().expect("a query takes a handle");
    let handle_type = type_name(handle.kind, function.large);
    let predefined = crate::constants().iter().filter(|constant| constant.c_type == handle_type);
    let values = predefined.map(|constant| constant.value);
    let (first, last) = (values.clone().min(), values.max());
    let (first, last) = first.zip(last).expect("the handle's type has constants");
    let each = |text: &dyn Fn(&Parameter) -> String| outputs.iter().map(text).collect::<String>();
    let fields = each(&|p| format!("{} {}; ", type_name(p.kind, function.large), p.name));
    let unusable = each(&|p| format!(" || !is_writable({0}, sizeof *{0})", p.name));
    let places = each(&|p| format!(", &answer->{}", p.name));
    let copies = each(&|p| format!("*{0} = answer->{0}; ", p.name));
    let (name, handle, witness) = (&function.name, handle.name, outputs[0].name);
    format!(
        "
    static struct answer {{ {fields}_Bool is_known; }} answers[{last} - {first} + 1];
    uintptr_t index = (uintptr_t){handle} - {first};
    if (index > {last} - {first} || has_called_finalize{unusable}) return {call};
    struct answer *answer = &answers[index];
    if (!answer->is_known) {{
        answer->{witness} = MPI_UNDEFINED;
        int error = wasmpi_{name}({handle}{places});
        if (answer->{witness} == MPI_UNDEFINED) return error;
        answer->is_known = 1;
    }}
    {copies}return MPI_SUCCESS;
"
    )
}

/// The C declaration of a function, with a prefix before its name and without a semicolon.
pub fn prototype(function: &Function, prefix: &str) -> String {
    let declare = |parameter| declaration(parameter, function.large);
    let parameters: Vec<_> = function.parameters.iter().map(declare).collect();
    let parameters = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
    let result = type_name(function.result.unwrap_or(Kind::Int), function.large);
    format!("{result} {prefix}{}({parameters})", function.name)
}

fn declaration(parameter: &Parameter, large: bool) -> String {
    let (name, c_type) = (parameter.name, type_name(parameter.kind, large));
    match (parameter.kind, parameter.passing) {
        (Kind::Variadic, _) => c_type,
        (Kind::Range, _) => format!("{c_type} {name}[][3]"),
        (_, Passing::Value) => format!("{c_type} {name}"),
        (_, Passing::Read) => format!("const {c_type} *{name}"),
        (_, Passing::Write) => format!("{c_type} *{name}"),
    }
}

pub(crate) fn type_name(kind: Kind, large: bool) -> String {
    let name = match kind {
        Kind::Count | Kind::Integer | Kind::Span if large => "MPI_Count",
        Kind::Displacement if large => "MPI_Aint",
        Kind::Int | Kind::Rank | Kind::Tag | Kind::Length | Kind::Range => "int",
        Kind::Count | Kind::Integer | Kind::Displacement => "int",
        Kind::Aint | Kind::Span => "MPI_Aint",
        Kind::LargeCount => "MPI_Count",
        Kind::Offset => "MPI_Offset",
        Kind::Double => "double",
        Kind::Void => "void",
        Kind::Char => "char",
        Kind::String => "char *",
        Kind::Argv => "char **",
        Kind::Status => "MPI_Status",
        Kind::Variadic => "...",
        Kind::Handle(handle) => handle.c_type(),
        Kind::Callback(name) => return format!("MPI_{name} *"),
        Kind::Tool(name) => return format!("MPI_T_{name}"),
    };
    name.to_owned()
}
