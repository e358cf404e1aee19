//! From handles to the objects that they stand for.

use super::{Arg, Decode, Out};
use crate::datatype::Datatype;
use crate::describe::describe_handle;
use crate::error::{Error, Result};
use crate::mpi;
use crate::objects::{Comm, Errhandler, File, Group, Handler, Info, Op, Session, Window};
use crate::process::Lifecycle;
use crate::request::{Owner, Request};
use crate::state::Rank;
use std::rc::Rc;
use wasmpi_abi::Handle;

impl Arg {
    #[cold]
    pub fn invalid_handle(self, kind: Handle, why: &str) -> Error {
        let class = match kind {
            Handle::Comm => mpi::ERR_COMM,
            Handle::Datatype => mpi::ERR_TYPE,
            Handle::Errhandler => mpi::ERR_ERRHANDLER,
            Handle::File => mpi::ERR_FILE,
            Handle::Group => mpi::ERR_GROUP,
            Handle::Info => mpi::ERR_INFO,
            Handle::Message | Handle::Request => mpi::ERR_REQUEST,
            Handle::Op => mpi::ERR_OP,
            Handle::Session => mpi::ERR_SESSION,
            Handle::Win => mpi::ERR_WIN,
        };
        Error::new(
            class,
            format!("{} = {}: {why}", self.name, describe_handle(kind.c_type(), self.value)),
        )
    }

    #[cold]
    pub fn unknown_handle(self, kind: Handle) -> Error {
        self.invalid_handle(kind, &format!("that is no live {}", kind.c_type()))
    }

    #[cold]
    pub fn not_freeable(self, kind: Handle) -> Error {
        self.invalid_handle(
            kind,
            &format!("that is no live {} that the program made", kind.c_type()),
        )
    }

    /// For a call that may change the handle: where it is kept, and the handle itself.
    #[inline(always)]
    pub fn slot(self, r: &Rank) -> Result<(Out, Arg)> {
        let slot: Out = self.decode(r)?;
        Ok((slot, self.with(slot.get(r))))
    }

    /// A request that the guest holds.
    #[inline(always)]
    pub fn request<'a>(self, r: &'a mut Rank) -> Result<&'a mut Request> {
        let request =
            r.requests.get_mut(self.value as i32).filter(|request| request.owner == Owner::Guest);
        request.ok_or_else(|| self.unknown_handle(Handle::Request))
    }

    /// An info object that may not be `MPI_INFO_NULL`.
    pub fn info<'a>(self, r: &'a Rank) -> Result<&'a Info> {
        match self.value as i32 {
            mpi::INFO_ENV => Ok(&r.state.environment),
            handle => r.rare.infos.get(handle).ok_or_else(|| self.unknown_handle(Handle::Info)),
        }
    }
}

/// A kind of object that a handle can stand for.
pub trait Object: Sized {
    const KIND: Handle;

    fn find(r: &Rank, handle: i32) -> Option<Self>;
}

impl<T: Object> Decode for T {
    #[inline(always)]
    fn decode(r: &Rank, arg: Arg) -> Result<Self> {
        T::find(r, arg.value as i32).ok_or_else(|| missing(r, arg, T::KIND))
    }
}

#[cold]
fn missing(r: &Rank, arg: Arg, kind: Handle) -> Error {
    let is_predefined = kind == Handle::Comm && (arg.is(mpi::COMM_WORLD) || arg.is(mpi::COMM_SELF));
    match r.lifecycle {
        Lifecycle::Uninitialized if is_predefined => {
            Error::new(mpi::ERR_OTHER, "called before MPI_Init")
        }
        Lifecycle::Finalized if is_predefined => {
            Error::new(mpi::ERR_OTHER, "called after MPI_Finalize")
        }
        _ => arg.unknown_handle(kind),
    }
}

macro_rules! objects {
    ($($type:ty: $kind:ident, |$r:ident, $handle:ident| $find:expr;)+) => {$(
        impl Object for $type {
            const KIND: Handle = Handle::$kind;

            #[inline(always)]
            fn find($r: &Rank, $handle: i32) -> Option<Self> {
                $find
            }
        }
    )+};
}

objects! {
    Rc<Comm>: Comm, |r, handle| r.comm(handle).cloned();
    Rc<Datatype>: Datatype, |r, handle| r.datatype(handle).cloned();
    Group: Group, |r, handle| match handle {
        mpi::GROUP_EMPTY => Some(Group::default()),
        _ => r.rare.groups.get(handle).cloned(),
    };
    Op: Op, |r, handle| match handle {
        mpi::SUM..=mpi::PROD | mpi::BAND..=mpi::BXOR | mpi::LAND..=mpi::LXOR => Some(Op::Predefined(handle)),
        mpi::MINLOC | mpi::MAXLOC | mpi::REPLACE | mpi::NO_OP => Some(Op::Predefined(handle)),
        _ => r.rare.ops.get(handle).copied().map(Op::User),
    };
    Errhandler: Errhandler, |r, handle| match handle {
        mpi::ERRORS_ARE_FATAL | mpi::ERRORS_ABORT | mpi::ERRORS_RETURN => Some(Errhandler::Predefined(handle)),
        _ => r.rare.errhandlers.get(handle).cloned().map(Errhandler::User),
    };
    Rc<File>: File, |r, handle| r.rare.files.get(handle).cloned();
    Rc<Session>: Session, |r, handle| r.rare.sessions.get(handle).cloned();
    Rc<Window>: Win, |r, handle| r.rare.windows.get(handle).cloned();
}

impl Rank<'_> {
    #[inline(always)]
    pub fn comm(&self, handle: i32) -> Option<&Rc<Comm>> {
        let process = &**self;
        let is_initialized = process.lifecycle == Lifecycle::Initialized;
        match handle {
            mpi::COMM_WORLD => is_initialized.then_some(&process.world),
            mpi::COMM_SELF => is_initialized.then_some(&process.rare.own),
            _ => process.comms.get(handle)?.as_ref(),
        }
    }

    #[inline(always)]
    pub fn datatype(&self, handle: i32) -> Option<&Rc<Datatype>> {
        match self.state.predefined.get(handle.wrapping_sub(mpi::DATATYPE_NULL) as usize) {
            Some(predefined) => predefined.as_ref(),
            None => self.datatypes.get(handle),
        }
    }
}

impl Arg {
    /// A datatype that may be used in communication.
    #[inline(always)]
    pub fn committed<'a>(self, r: &'a Rank) -> Result<&'a Rc<Datatype>> {
        match r.datatype(self.value as i32) {
            Some(datatype) if datatype.committed.get() => Ok(datatype),
            Some(_) => {
                Err(self.invalid_handle(Handle::Datatype, "it was not passed to MPI_Type_commit"))
            }
            None => Err(self.unknown_handle(Handle::Datatype)),
        }
    }
}

pub struct Committed(pub Rc<Datatype>);

impl Decode for Committed {
    fn decode(r: &Rank, arg: Arg) -> Result<Self> {
        arg.committed(r).cloned().map(Self)
    }
}

/// A copy of an info argument, which may be `MPI_INFO_NULL`.
pub struct Hints(pub Info);

impl Decode for Hints {
    fn decode(r: &Rank, arg: Arg) -> Result<Self> {
        if arg.is(mpi::INFO_NULL) {
            return Ok(Self(Info::default()));
        }
        Info::of(&r.state.budget, arg.info(r)?.pairs()).map(Self)
    }
}

/// A live communicator, datatype, window, file or session, for calls that treat them alike.
#[derive(Clone)]
pub struct AnyObject {
    pub kind: Handle,
    pub handle: i32,
    /// `None` in a datatype.
    pub handler: Option<Rc<Handler>>,
}

impl Decode for AnyObject {
    fn decode(r: &Rank, arg: Arg) -> Result<Self> {
        let kind = arg.kind.expect("the table says that the argument is a handle");
        let handler = match kind {
            Handle::Comm => Some(arg.decode::<Rc<Comm>>(r)?.handler.clone()),
            Handle::Win => Some(arg.decode::<Rc<Window>>(r)?.comm.handler.clone()),
            Handle::File if arg.is(mpi::FILE_NULL) => Some(r.rare.file_default.clone()),
            Handle::File => Some(arg.decode::<Rc<File>>(r)?.comm.handler.clone()),
            Handle::Session => Some(arg.decode::<Rc<Session>>(r)?.handler.clone()),
            _ => arg.decode::<Rc<Datatype>>(r).map(|_| None)?,
        };
        Ok(Self { kind, handle: arg.value as i32, handler })
    }
}
