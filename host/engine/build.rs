//! Generates the constants, and the glue that takes each function of the ABI table to its body.
//!
//! A row's body is `calls::<section>::<row in lower case>`. It takes one parameter per argument,
//! of any type that decodes from it, except that the arguments which together describe a buffer
//! arrive as one `Data` or `Varied`. The body of a row with several forms returns an `Operation`.
//! The rows of a section named `module::function` share that body, which takes the first argument.

use std::path::PathBuf;
use wasmpi_abi::{Form, Function, Handle, Kind, Parameter, Passing, ValueType};

/// The functions that have a short cut in `calls::express`.
const EXPRESS: &[&str] = &[
    "send",
    "isend",
    "recv",
    "irecv",
    "sendrecv",
    "wait",
    "waitall",
    "cancel",
    "test_cancelled",
    "barrier",
    "allreduce",
    "scan",
    "alltoall",
    "put",
    "get",
    "accumulate",
    "fetch_and_op",
];

fn main() -> std::io::Result<()> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let constants = wasmpi_abi::constants().iter().map(|constant| {
        let name = constant.name.replace("MPI_2", "MPI_TWO_");
        format!("pub const {}: i32 = {};\n", &name["MPI_".len()..], constant.value)
    });
    std::fs::write(out.join("constants.rs"), constants.collect::<String>())?;
    let entries: String = wasmpi_abi::functions().iter().map(entry).collect();
    let shortcuts = wasmpi_abi::functions().iter().enumerate().filter_map(|(index, function)| {
        Some(format!("{index} => {}, {};\n", shortcut(function)?, function.parameters.len()))
    });
    let shortcuts = format!("shortcuts! {{\n{}}}", shortcuts.collect::<String>());
    std::fs::write(out.join("shortcuts.rs"), shortcuts)?;
    println!("cargo::rerun-if-changed=build.rs");
    std::fs::write(out.join("entries.rs"), format!("&[\n{entries}]"))
}

fn shortcut(function: &Function) -> Option<String> {
    let name = function.name["MPI_".len()..].to_lowercase();
    EXPRESS.contains(&&name[..]).then(|| format!("calls::express::{name}"))
}

fn entry(function: &Function) -> String {
    let express = shortcut(function).map_or(String::new(), |path| format!(", {path}"));
    format!("entry!(|r, a| {{ let _ = (&r, a); {} }}{express}),\n", glue(function))
}

fn glue(function: &Function) -> String {
    if !function.is_supported() {
        return "calls::unsupported()".to_owned();
    }
    if function.section.contains("::") {
        return format!("calls::{}(r, {})", function.section, argument(function, 0));
    }
    let last = function.parameters.len().saturating_sub(1);
    let decoded = |index| format!("{}.decode(r)?", argument(function, index));
    let has_status = function.parameters.last().is_some_and(|p| p.kind == Kind::Status);
    let (taken_by_form, form) = match function.form {
        Form::Plain => (0, None),
        Form::Blocking if has_status => (1, Some(("blocking", decoded(last)))),
        Form::Blocking => (0, Some(("blocking", "StatusOut::IGNORE".to_owned()))),
        Form::Nonblocking => (1, Some(("nonblocking", decoded(last)))),
        Form::Persistent => (1, Some(("persistent", decoded(last)))),
        Form::PersistentWithInfo => (
            2,
            Some(("persistent_with_info", format!("({}, {})", decoded(last - 1), decoded(last)))),
        ),
    };
    let (mut code, mut names, mut index) = (String::new(), String::new(), 0);
    let own = &function.parameters[..function.parameters.len() - taken_by_form];
    while index < own.len() {
        let (taken, value) = body_argument(function, &own[index..], index);
        code += &format!("let p{index} = {value}; ");
        names += &format!(", p{index}");
        index += taken;
    }
    let body = format!("calls::{}::{}(r{names})", function.section, function.row.to_lowercase());
    match form {
        None => code + &body,
        Some((form, tail)) => {
            format!(
                "{code}let tail = {tail}; let operation = {body}?; forms::{form}(r, operation, tail)"
            )
        }
    }
}

/// How many of the parameters make up the body's next argument, and the code for it.
fn body_argument(function: &Function, parameters: &[Parameter], index: usize) -> (usize, String) {
    const DATATYPE: Kind = Kind::Handle(Handle::Datatype);
    let shapes: Vec<_> = parameters.iter().map(|p| (p.kind, p.array)).collect();
    let part = |offset| argument(function, index + offset);
    match shapes[..] {
        [(Kind::Void, _), (Kind::Count, false), (DATATYPE, false), ..] => {
            (3, format!("Data {{ start: {}, count: {}, datatype: {} }}", part(0), part(1), part(2)))
        }
        [(Kind::Void, _), (Kind::Count, true), (_, true), (DATATYPE, typed_each), ..] => {
            let arrays = format!("counts: {}, displacements: {}", part(1), part(2));
            let types = format!("datatypes: {}, typed_each: {typed_each}", part(3));
            (4, format!("Varied {{ start: {}, {arrays}, {types} }}", part(0)))
        }
        [(Kind::Count | Kind::Length, _), ..] if parameters[0].passing == Passing::Value => {
            (1, format!("{}.counted()?.decode(r)?", part(0)))
        }
        _ => (1, format!("{}.decode(r)?", part(0))),
    }
}

fn argument(function: &Function, index: usize) -> String {
    let parameter = function.parameters[index];
    let wide = parameter.kind.value_type(function.large) == ValueType::I64;
    let kind = match parameter.kind {
        Kind::Handle(handle) => format!("Some(Handle::{handle:?})"),
        _ => "None".to_owned(),
    };
    format!(
        "Arg {{ value: a[{index}], about: &About {{ name: {:?}, wide: {wide}, kind: {kind} }} }}",
        parameter.name
    )
}
