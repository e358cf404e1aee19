//! Reads the table. It ships inside the crate, so a malformed line is a bug and panics.

use crate::{Constant, Form, Function, Handle, Kind, Parameter, Passing};

/// The rows of a table, each with the section that it stands in.
fn rows(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut section = "";
    let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.filter_map(move |line| match enclosed(line, "[", "]") {
        Some(name) => {
            section = name;
            None
        }
        None => Some((section, line)),
    })
}

fn enclosed<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

pub fn constants(table: &'static str) -> Vec<Constant> {
    let constant = |(c_type, line): (&'static str, &str)| {
        let (name, value) = line.split_once(' ').expect(line);
        let value = match value.strip_prefix("0x") {
            Some(digits) => i64::from_str_radix(digits, 16),
            None => value.parse(),
        };
        Constant { name: format!("MPI_{name}"), c_type, value: value.expect(line) }
    };
    rows(table).map(constant).collect()
}

pub fn functions(table: &'static str) -> Vec<Function> {
    rows(table).flat_map(|(section, line)| forms(section, line)).collect()
}

fn forms(section: &'static str, line: &'static str) -> Vec<Function> {
    let (row, rest) = line.split_once('(').expect(line);
    let (parameters, words) = rest.rsplit_once(')').expect(line);
    let mut forms = vec![Function {
        name: ["MPI_", row].concat(),
        row,
        section,
        form: Form::Plain,
        large: false,
        parameters: parameters.split_terminator(", ").map(parameter).collect(),
        result: None,
    }];
    let mut large = false;
    let mut words = words.split_whitespace();
    while let Some(word) = words.next() {
        match word.split_once('=').unwrap_or((word, "")) {
            ("->", _) => forms[0].result = Some(kind(words.next().expect(line))),
            ("large", _) => large = true,
            ("nonblocking", name) => add_form(&mut forms, name, Form::Nonblocking),
            ("persistent", _) => add_form(&mut forms, &format!("{row}_init"), Form::Persistent),
            ("persistent_with_info", _) => {
                add_form(&mut forms, &format!("{row}_init"), Form::PersistentWithInfo);
            }
            _ => panic!("unknown word in {line}"),
        }
    }
    if large {
        let narrow = forms.len();
        forms.extend_from_within(..);
        for twin in &mut forms[narrow..] {
            twin.name.push_str("_c");
            twin.large = true;
        }
    }
    forms
}

fn add_form(forms: &mut Vec<Function>, name: &str, form: Form) {
    forms[0].form = Form::Blocking;
    let mut function = Function { name: ["MPI_", name].concat(), form, ..forms[0].clone() };
    function.parameters.retain(|parameter| parameter.kind != Kind::Status);
    if form == Form::PersistentWithInfo {
        function.parameters.push(parameter("info: info"));
    }
    function.parameters.push(parameter("request: *request"));
    forms.push(function);
}

fn parameter(text: &'static str) -> Parameter {
    let (name, described) = text.split_once(": ").expect(text);
    let (passing, described) = match described.split_at(1) {
        ("&", rest) => (Passing::Read, rest),
        ("*", rest) => (Passing::Write, rest),
        _ => (Passing::Value, described),
    };
    let element = enclosed(described, "[", "]");
    Parameter { name, kind: kind(element.unwrap_or(described)), passing, array: element.is_some() }
}

fn kind(text: &'static str) -> Kind {
    match text {
        "int" => Kind::Int,
        "rank" => Kind::Rank,
        "tag" => Kind::Tag,
        "length" => Kind::Length,
        "count" => Kind::Count,
        "integer" => Kind::Integer,
        "displacement" => Kind::Displacement,
        "span" => Kind::Span,
        "aint" => Kind::Aint,
        "large_count" => Kind::LargeCount,
        "offset" => Kind::Offset,
        "double" => Kind::Double,
        "void" => Kind::Void,
        "char" => Kind::Char,
        "string" => Kind::String,
        "argv" => Kind::Argv,
        "range" => Kind::Range,
        "status" => Kind::Status,
        "variadic" => Kind::Variadic,
        _ => {
            let named =
                |handle: &Handle| handle.c_type()["MPI_".len()..].eq_ignore_ascii_case(text);
            (Handle::ALL.into_iter().find(named).map(Kind::Handle))
                .or_else(|| enclosed(text, "fn(", ")").map(Kind::Callback))
                .or_else(|| enclosed(text, "tool(", ")").map(Kind::Tool))
                .expect(text)
        }
    }
}
