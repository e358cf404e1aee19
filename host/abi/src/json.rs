//! The table as `docs/abi.json`, with one entry on a line. No name in it needs escaping.

use crate::{Constant, Function, IMPORT_MODULE, Kind, Parameter, Passing, ValueType, c, types};

pub fn table() -> String {
    let handles = types::handles().into_iter().map(|name| format!(r#""{name}""#));
    let lists = [
        ("handles", handles.collect::<Vec<_>>()),
        ("constants", crate::constants().iter().map(constant).collect()),
        ("callbacks", crate::callbacks().iter().map(|f| function(f, "")).collect()),
        ("functions", crate::functions().iter().map(import).collect()),
    ];
    let lists = lists.map(|(name, entries)| format!("\"{name}\": [\n{}\n]", entries.join(",\n")));
    format!("{{\n\"version\": 1,\n\"module\": \"{IMPORT_MODULE}\",\n{}\n}}\n", lists.join(",\n"))
}

fn constant(Constant { name, c_type, value }: &Constant) -> String {
    let c_type = if *c_type == "error" { "int" } else { c_type };
    format!(r#"{{"name":"{name}","type":"{c_type}","value":{value}}}"#)
}

fn import(of: &Function) -> String {
    function(of, &format!(r#","supported":{}"#, of.is_supported()))
}

fn function(of: &Function, more_fields: &str) -> String {
    let described = of.parameters.iter().zip(of.parameter_types());
    let parameters: Vec<_> = described.map(|(p, wasm)| parameter(p, of.large, wasm)).collect();
    let result = match of.result.unwrap_or(Kind::Int) {
        Kind::Void => "null".to_owned(),
        kind => format!("{{{}}}", type_fields(kind, of.large, of.result_type())),
    };
    let (name, parameters) = (&of.name, parameters.join(","));
    format!(r#"{{"name":"{name}"{more_fields},"result":{result},"parameters":[{parameters}]}}"#)
}

fn parameter(of: &Parameter, large: bool, wasm: ValueType) -> String {
    let pointer = match of.passing {
        Passing::Value => "",
        Passing::Read => r#","pointer":"const""#,
        Passing::Write => r#","pointer":"mutable""#,
    };
    let array = if of.array { r#","array":true"# } else { "" };
    format!(r#"{{"name":"{}",{}{pointer}{array}}}"#, of.name, type_fields(of.kind, large, wasm))
}

fn type_fields(kind: Kind, large: bool, wasm: ValueType) -> String {
    let wasm = format!("{wasm:?}").to_lowercase();
    format!(r#""type":"{}","wasm":"{wasm}""#, c::type_name(kind, large))
}
