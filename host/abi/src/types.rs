//! The C types of the table in a form that each language's generator can spell.

use crate::{Constant, Function, Kind, Parameter, Passing};
use std::collections::BTreeSet;

/// The first line of every generated file, in the words that Go's tools look for.
pub const NOTICE: &str = "// Code generated from wasmpi's ABI table. DO NOT EDIT.";

/// The parameter names that are reserved in one of the languages.
const RESERVED: [&str; 3] = ["assert", "error", "string"];

pub enum Type {
    Int,
    Aint,
    /// `MPI_Count` and `MPI_Offset`.
    Wide,
    Double,
    Void,
    Char,
    Status,
    /// A handle, or another named type of 32 bits.
    Handle(String),
    Callback(String),
    Pointer {
        target: Box<Type>,
        is_const: bool,
    },
}

impl Type {
    fn parse(c_type: &str) -> Self {
        let Some(target) = c_type.strip_suffix('*').map(str::trim_end) else {
            return match c_type {
                "int" | "error" => Self::Int,
                "MPI_Aint" => Self::Aint,
                "MPI_Count" | "MPI_Offset" => Self::Wide,
                "double" => Self::Double,
                "void" => Self::Void,
                "char" => Self::Char,
                "MPI_Status" => Self::Status,
                "..." => Self::parse("void *"),
                name => Self::Handle(name.to_owned()),
            };
        };
        if target.contains("_function") {
            return Self::Callback(target.to_owned());
        }
        Self::Pointer { target: Box::new(Self::parse(target)), is_const: false }
    }

    pub fn of_parameter(parameter: &Parameter, large: bool) -> Self {
        let target = Self::parse(&crate::c::type_name(parameter.kind, large));
        match parameter.passing {
            Passing::Value => target,
            passing => {
                Self::Pointer { target: Box::new(target), is_const: passing == Passing::Read }
            }
        }
    }

    pub fn of_result(function: &Function) -> Self {
        Self::parse(&crate::c::type_name(function.result.unwrap_or(Kind::Int), function.large))
    }

    pub fn of_constant(constant: &Constant) -> Self {
        Self::parse(constant.c_type)
    }

    fn into_handle(self) -> Option<String> {
        match self {
            Self::Handle(name) => Some(name),
            Self::Pointer { target, .. } => target.into_handle(),
            _ => None,
        }
    }
}

/// The names of all [`Type::Handle`]s, sorted.
pub fn handles() -> BTreeSet<String> {
    let parameters = crate::functions().iter().flat_map(|function| &function.parameters);
    parameters.filter_map(|parameter| Type::of_parameter(parameter, false).into_handle()).collect()
}

/// A function's parameters, each as its name, the separator and its type.
pub fn parameter_list(function: &Function, separator: &str, spell: fn(&Type) -> String) -> String {
    let declare = |parameter: &Parameter| {
        let suffix = if RESERVED.contains(&parameter.name) { "_" } else { "" };
        let spelled = spell(&Type::of_parameter(parameter, function.large));
        format!("{}{suffix}{separator}{spelled}", parameter.name)
    };
    function.parameters.iter().map(declare).collect::<Vec<_>>().join(", ")
}
