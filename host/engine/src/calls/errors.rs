//! Error handlers and error codes, and the way from a failed call to its handler.

use super::prelude::*;
use crate::arguments::About;
use crate::dispatch::Arguments;
use crate::error::{Cause, Details, Failure};
use crate::objects::{Errhandler, UserHandler};
use std::cell::Cell;
use wasmpi_abi::{Kind, Passing, constant_name};

const fn object(kind: Handle) -> About {
    About { name: "object", wide: false, kind: Some(kind) }
}

/// The kinds of argument that have an error handler.
static OBJECTS: [About; 4] =
    [object(Handle::Comm), object(Handle::Win), object(Handle::File), object(Handle::Session)];

/// The handler for an error that names none: that of the call's object, if it has a valid one.
fn handler_of_call(
    r: &Rank,
    function: &wasmpi_abi::Function,
    arguments: &Arguments,
) -> Rc<Handler> {
    let of_parameter = |(parameter, &value): (&wasmpi_abi::Parameter, &i64)| {
        let about =
            OBJECTS.iter().find(|about| about.kind.map(Kind::Handle) == Some(parameter.kind))?;
        let mut arg = Arg { value, about };
        if parameter.passing != Passing::Value {
            // Only the calls that free an object take it by pointer, and as their only argument.
            arg = arg.slot(r).ok().filter(|_| function.parameters.len() == 1)?.1;
        }
        arg.decode::<AnyObject>(r).ok()?.handler
    };
    let is_about_files = function.row.starts_with("File_");
    let skipped = usize::from(function.row == "File_open");
    function.parameters.iter().zip(arguments).skip(skipped).find_map(of_parameter).unwrap_or_else(
        || match &r.rare.own.handler {
            _ if is_about_files => r.rare.file_default.clone(),
            // MPI 4 moved such errors to MPI_COMM_SELF. Older programs set only MPI_COMM_WORLD's handler.
            own if own.chosen.get() => own.clone(),
            _ => r.world.handler.clone(),
        },
    )
}

/// Takes the error of a call to its handler. `in_handler` says that it came from trying just that.
pub fn raise(
    r: &mut Rank,
    (function, arguments): (usize, &Arguments),
    error: Error,
    in_handler: bool,
) -> std::result::Result<Flow, Failure> {
    let (Details { cause, message, handler }, function) =
        (*error.0, &wasmpi_abi::functions()[function]);
    let message = format!("{}: {message}", function.name);
    let code = match cause {
        Cause::Code(code) => code,
        Cause::Fatal => return Err(Failure::Fatal(message)),
        Cause::Limit => return Err(Failure::Limit(message)),
        Cause::Abort(code) => return Err(Failure::Abort(code)),
        Cause::Replaced(code) => return Ok(Flow::Return(code.into())),
    };
    r.state.observe(|observer| observer.error(r.id, code));
    let handler = handler.unwrap_or_else(|| handler_of_call(r, function, arguments));
    let flow = invoke(r, &handler, code, true).filter(|_| !in_handler);
    let flow = flow.ok_or_else(|| Failure::Fatal(format!("{message} ({})", name_of(code))))?;
    if is_predefined(code) {
        r.rare.recent_errors.insert(code, message);
    }
    Ok(flow)
}

/// How a call goes on after handing a code to a handler. `None` if the handler is fatal.
fn invoke(r: &Rank, handler: &Handler, code: i32, returns_code: bool) -> Option<Flow> {
    let (function, object) = match handler.errhandler() {
        Errhandler::Predefined(mpi::ERRORS_RETURN) if returns_code => {
            return Some(Flow::Return(code.into()));
        }
        Errhandler::Predefined(mpi::ERRORS_RETURN) => return Some(Flow::DONE),
        Errhandler::Predefined(_) => return None,
        Errhandler::User(user) => (user.function, handler.object.get()),
    };
    let call = async move |task: Task| {
        let with_arguments = async |address| {
            task.with(|r| Out::int_at(address).set_all(r, [object, code]));
            // The third is the pointer to the variadic arguments, of which there are none.
            task.call(function, &[address as i32, (address + 4) as i32, 0]).await?;
            Ok(task.with(|r| Out::int_at(address + 4).get(r)) as i32)
        };
        match task.with_scratch(8, with_arguments).await? {
            left if returns_code && left != code => {
                Err(Error::with_cause(Cause::Replaced(left), String::new()))
            }
            _ => Ok(()),
        }
    };
    r.later(call).ok()
}

fn is_predefined(code: i32) -> bool {
    (mpi::SUCCESS..=mpi::ERR_ABI).contains(&code)
        || (mpi::T_ERR_CANNOT_INIT..=mpi::T_ERR_PVAR_NO_ATOMIC).contains(&code)
}

fn name_of(code: i32) -> String {
    let name = constant_name("error", code.into())
        .or(constant_name("int", code.into()).filter(|_| is_predefined(code)));
    name.map_or_else(|| format!("error code {code}"), str::to_owned)
}

fn handler_in(object: &AnyObject) -> &Rc<Handler> {
    object.handler.as_ref().expect("the table gives no datatype an error handler")
}

pub fn comm_call_errhandler(r: &mut Rank, object: AnyObject, code: i32) -> Result<Flow> {
    let fatal = || {
        Error::with_cause(
            Cause::Fatal,
            format!("the program raised {}", String::from_utf8_lossy(&text_of(r, code))),
        )
    };
    invoke(r, handler_in(&object), code, false).ok_or_else(fatal)
}

impl Errhandler {
    pub fn suited_to(self, kind: Handle) -> Result<Self> {
        let is_suited = !matches!(&self, Self::User(user) if user.kind != kind);
        ensure!(
            is_suited,
            ERR_ERRHANDLER,
            "the error handler was not made for an {}",
            kind.c_type()
        );
        Ok(self)
    }
}

pub fn comm_set_errhandler(_: &mut Rank, object: AnyObject, errhandler: Errhandler) -> Result {
    handler_in(&object).errhandler.replace(errhandler.suited_to(object.kind)?);
    handler_in(&object).chosen.set(true);
    Ok(())
}

fn hand_out(r: &mut Rank, user: &Rc<UserHandler>, errhandler: Out) -> Result {
    if user.references.get() == 0 {
        user.handle.set(r.rare.errhandlers.insert(user.clone())?);
    }
    user.references.set(user.references.get() + 1);
    errhandler.set(r, user.handle.get());
    Ok(())
}

pub fn comm_get_errhandler(r: &mut Rank, object: AnyObject, errhandler: Out) -> Result {
    match handler_in(&object).errhandler() {
        Errhandler::Predefined(handle) => errhandler.set(r, handle),
        Errhandler::User(user) => hand_out(r, &user, errhandler)?,
    }
    Ok(())
}

macro_rules! for_each_kind {
    ($($kind:ident: $create:ident $(, $get:ident, $set:ident, $call:ident)?;)+) => {$(
        pub fn $create(r: &mut Rank, function: Arg, errhandler: Out) -> Result {
            let (handle, references) = (Cell::new(0), Cell::new(0));
            hand_out(r, &Rc::new(UserHandler { kind: Handle::$kind, function: function.function()?, handle, references }), errhandler)
        }

        $(pub use {comm_call_errhandler as $call, comm_get_errhandler as $get, comm_set_errhandler as $set};)?
    )+};
}

for_each_kind! {
    Comm: comm_create_errhandler;
    File: file_create_errhandler, file_get_errhandler, file_set_errhandler, file_call_errhandler;
    Session: session_create_errhandler, session_get_errhandler, session_set_errhandler, session_call_errhandler;
    Win: win_create_errhandler, win_get_errhandler, win_set_errhandler, win_call_errhandler;
}

pub fn errhandler_free(r: &mut Rank, errhandler: Arg) -> Result {
    let (slot, handle) = errhandler.slot(r)?;
    if let Errhandler::User(user) = handle.decode(r)?
        && user.references.replace(user.references.get() - 1) == 1
    {
        r.rare.errhandlers.remove(user.handle.get());
    }
    slot.set(r, mpi::ERRHANDLER_NULL);
    Ok(())
}

fn class_of(r: &Rank, code: Arg) -> Result<i32> {
    match code.value as i32 {
        code if is_predefined(code) => Ok(code),
        added => r
            .rare
            .error_codes
            .get(&added)
            .map(|entry| entry.0)
            .ok_or_else(|| code.invalid(mpi::ERR_ARG, "that is no error code")),
    }
}

pub fn error_class(r: &mut Rank, code: Arg, class: Out) -> Result {
    class.set(r, class_of(r, code)?);
    Ok(())
}

/// Codes are their classes, as programs like to assume. So the details are those of the latest.
fn text_of(r: &Rank, code: i32) -> Vec<u8> {
    match (r.rare.error_codes.get(&code), r.rare.recent_errors.get(&code)) {
        (Some((_, text, _)), _) => text.clone(),
        (None, Some(message)) => format!("{}: {message}", name_of(code)).into_bytes(),
        (None, None) => name_of(code).into_bytes(),
    }
}

pub fn error_string(r: &mut Rank, code: Arg, string: Arg, length: Out) -> Result {
    class_of(r, code)?;
    string.set_text(r, &text_of(r, code.value as i32), mpi::MAX_ERROR_STRING, length)
}

pub fn last_used_code(r: &Rank) -> i32 {
    r.rare.error_codes.last_key_value().map_or(mpi::ERR_LASTCODE, |(&code, _)| code)
}

fn add(r: &mut Rank, class: Option<i32>, out: Out) -> Result {
    let code = last_used_code(r)
        .checked_add(1)
        .ok_or_else(|| Error::limit("all error codes are used".to_owned()))?;
    let charge = r.state.budget.charge(2 * mpi::MAX_ERROR_STRING as u64)?;
    r.rare.error_codes.insert(code, (class.unwrap_or(code), Vec::new(), charge));
    out.set(r, code);
    Ok(())
}

pub fn add_error_class(r: &mut Rank, class: Out) -> Result {
    add(r, None, class)
}

pub fn add_error_code(r: &mut Rank, class: Arg, code: Out) -> Result {
    class.require(class.is(class_of(r, class)?), mpi::ERR_ARG, "that is no error class")?;
    add(r, Some(class.value as i32), code)
}

fn added_text<'a>(r: &'a mut Rank, code: Arg) -> Result<&'a mut Vec<u8>> {
    let entry = r.rare.error_codes.get_mut(&(code.value as i32));
    entry
        .map(|(_, text, _)| text)
        .ok_or_else(|| code.invalid(mpi::ERR_ARG, "the program did not add that code"))
}

pub fn add_error_string(r: &mut Rank, code: Arg, string: Arg) -> Result {
    *added_text(r, code)? = string.string(r, mpi::MAX_ERROR_STRING, mpi::ERR_ARG)?;
    Ok(())
}

pub fn remove_error_string(r: &mut Rank, code: Arg) -> Result {
    code.require(!std::mem::take(added_text(r, code)?).is_empty(), mpi::ERR_ARG, "it has no string")
        .map(drop)
}

fn remove(r: &mut Rank, code: Arg, is_class: bool) -> Result {
    code.require(added_text(r, code)?.is_empty(), mpi::ERR_ARG, "it still has a string")?;
    code.require(
        code.is(class_of(r, code)?) == is_class,
        mpi::ERR_ARG,
        "classes and codes have their own calls",
    )?;
    let members = || r.rare.error_codes.values().filter(|entry| code.is(entry.0)).count();
    code.require(!is_class || members() == 1, mpi::ERR_ARG, "it still has codes")?;
    r.rare.error_codes.remove(&(code.value as i32));
    Ok(())
}

pub fn remove_error_code(r: &mut Rank, code: Arg) -> Result {
    remove(r, code, false)
}

pub fn remove_error_class(r: &mut Rank, class: Arg) -> Result {
    remove(r, class, true)
}
