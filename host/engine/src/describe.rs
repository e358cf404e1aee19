//! Calls and values as a programmer would write them.

use wasmpi_abi::{Kind, Parameter, Passing, constant_name};

/// A call with the arguments that tell it from others, such as
/// `MPI_Recv(count=1, datatype=MPI_INT, source=0, tag=7, comm=MPI_COMM_WORLD)`.
pub fn describe_call(function: usize, arguments: &[i64]) -> String {
    let function = &wasmpi_abi::functions()[function];
    let shown = function
        .parameters
        .iter()
        .zip(arguments)
        .filter(|(parameter, _)| parameter.passing == Passing::Value);
    let shown: Vec<_> = shown
        .map(|(parameter, &value)| format!("{}={}", parameter.name, describe(parameter, value)))
        .collect();
    format!("{}({})", function.name, shown.join(", "))
}

fn describe(parameter: &Parameter, value: i64) -> String {
    match parameter.kind {
        Kind::Handle(handle) => describe_handle(handle.c_type(), value),
        Kind::Rank | Kind::Tag if value < 0 => {
            constant_name("int", value).map_or(value.to_string(), str::to_owned)
        }
        _ => value.to_string(),
    }
}

pub fn describe_handle(c_type: &str, value: i64) -> String {
    constant_name(c_type, value).map_or_else(|| format!("{:#x}", value as u32), str::to_owned)
}
