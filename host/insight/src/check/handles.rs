//! The handles behind a call's pointers, and the objects that a rank has yet to free.

use super::call::Call;
use super::report::Report;
use crate::{Code, Guests};
use std::collections::BTreeMap;
use std::rc::Rc;
use wasmpi_abi::{Handle, Kind, Passing, constant_name};

fn read_handles(guests: &dyn Guests, call: &Call, position: usize, count: usize) -> Vec<i32> {
    let (address, mut last) = (call.arguments[position] as u32, [0]);
    // The count is the guest's, so the range is tested before room is made for it.
    let end = u32::try_from(u64::from(address) + 4 * count as u64)
        .ok()
        .and_then(|end| end.checked_sub(1));
    if !end.is_some_and(|end| guests.read(call.rank, end, &mut last)) {
        return Vec::new();
    }
    let mut bytes = vec![0; 4 * count];
    guests.read(call.rank, address, &mut bytes);
    bytes.as_chunks().0.iter().map(|&handle| i32::from_le_bytes(handle)).collect()
}

/// The requests that a call names, as they are now.
pub fn requests_of(guests: &dyn Guests, call: &Call) -> Vec<i32> {
    let parameters = &call.about().parameters;
    let Some(position) =
        parameters.iter().position(|parameter| parameter.kind == Kind::Handle(Handle::Request))
    else {
        return Vec::new();
    };
    match parameters[position] {
        parameter if parameter.passing == Passing::Value => vec![call.arguments[position] as i32],
        parameter if parameter.array => {
            read_handles(guests, call, position, call.arguments[0].max(0) as usize)
        }
        _ => read_handles(guests, call, position, 1),
    }
}

/// The objects that a call may replace through its pointers, as they are now.
pub fn objects_of(guests: &dyn Guests, call: &Call) -> Vec<(i32, &'static str)> {
    let object = |(position, parameter): (usize, &wasmpi_abi::Parameter)| {
        let Kind::Handle(kind) = parameter.kind else { return None };
        let noun = match kind {
            Handle::Comm => "communicator",
            Handle::Datatype => "datatype",
            Handle::File => "file",
            Handle::Group => "group",
            Handle::Op => "operation",
            Handle::Win => "window",
            Handle::Request
                if call.is_persistent() || call.about().section == "partitioned" || frees(call) =>
            {
                "persistent request"
            }
            _ => return None,
        };
        (parameter.passing == Passing::Write && !parameter.array).then_some(())?;
        let handle = *read_handles(guests, call, position, 1).first()?;
        constant_name(kind.c_type(), handle.into()).is_none().then_some((handle, noun))
    };
    call.about().parameters.iter().enumerate().filter_map(object).collect()
}

pub fn frees(call: &Call) -> bool {
    ["_free", "_close", "_disconnect"].iter().any(|end| call.row().ends_with(end))
}

/// By rank and handle, each with the call that made it.
#[derive(Default)]
pub struct Objects(BTreeMap<(u32, i32), (Rc<Call>, &'static str)>);

impl Objects {
    /// A call has succeeded. `before` is what [`objects_of`] gave as one that frees began.
    pub fn note(&mut self, guests: &dyn Guests, call: &Rc<Call>, before: &[(i32, &str)]) {
        // These hand out types that exist already, or that are never freed.
        let is_exempt = call.row() == "Type_commit" || call.row().starts_with("Type_create_f90");
        if frees(call) {
            before.iter().for_each(|&(handle, _)| _ = self.0.remove(&(call.rank, handle)));
        } else if !is_exempt {
            let made = objects_of(guests, call).into_iter();
            self.0.extend(made.map(|(handle, noun)| ((call.rank, handle), (call.clone(), noun))));
        }
    }

    pub fn report_leaks(&self, report: &mut Report) {
        for (call, noun) in self.0.values() {
            report.at(Code::Leak, call, |report| {
                let article = if noun.starts_with('o') { "an" } else { "a" };
                (
                    format!("{article} {noun} is never freed"),
                    vec![report.label(call, format!("makes it with {}", call.name()))],
                )
            });
        }
    }
}
