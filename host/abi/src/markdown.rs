//! The table as the list of functions in `docs/mpi-support.md`.

use crate::Function;
use std::collections::BTreeMap;

/// A Markdown table that names every function, by area and state.
pub fn function_list() -> String {
    let mut rows: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for function in crate::functions() {
        let key = (area(function), state(function));
        rows.entry(key).or_default().push(format!("`{}`", function.name));
    }
    let supported = crate::functions().iter().filter(|function| function.is_supported()).count();
    let mut text = format!("{supported} of {} are supported.\n\n", crate::functions().len());
    text += "| Area | State | Functions |\n|---|---|---|\n";
    for ((area, state), names) in rows {
        text += &format!("| {area} | {state} | {} |\n", names.join(" "));
    }
    text
}

fn area(function: &Function) -> &'static str {
    match function.section {
        "abi" | "environment" => "Environment",
        "attributes" | "names" => "Attributes and names",
        "buffered" | "point_to_point" | "probe" => "Point to point",
        "cartesian" | "graph" => "Topologies",
        "collective" => "Collectives",
        "comm" | "comm_create" => "Communicators",
        "completion" | "request" | "status" => "Requests and statuses",
        "datatype" | "pack" | "type_create" => "Datatypes",
        "environment::identity" => "Handle conversion",
        "errors" => "Errors",
        "file" | "file_access" => "Files",
        "group" => "Groups",
        "info" => "Info",
        "neighbor" => "Neighbourhood collectives",
        "one_sided" | "window" | "window_sync" => "One-sided",
        "operation" | "reduction" => "Reductions",
        "partitioned" => "Partitioned",
        "session" => "Sessions",
        "unsupported" if function.row.starts_with("Register_datarep") => "Files",
        "unsupported" => "Process creation",
        section if section.starts_with("tools") => "Tools",
        section => panic!("the section {section} has no area"),
    }
}

fn state(function: &Function) -> &'static str {
    match function.is_supported() {
        true if function.row.starts_with("T_") => "supported, with no variables or events",
        true => "supported",
        false => "unsupported",
    }
}
