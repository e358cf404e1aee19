//! The carrier over the system's MPI library, which is loaded at run time.

mod abi;
mod exchange;
mod library;
mod search;
mod signals;

use crate::{Carrier, Error, Event, Launcher, Transfer};
use abi::{Calls, Constants};
use exchange::{Exchange, Session};
use library::{Abi, Library};
use std::path::Path;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Memory that the library reads or writes in place.
pub struct Span {
    start: *mut u8,
    length: u32,
}

// SAFETY: whoever made the span keeps its memory valid, whichever thread starts the transfer.
unsafe impl Send for Span {}

impl Span {
    /// # Safety
    ///
    /// The memory stays valid until the transfer is complete or [`Native::finish`] has returned.
    pub unsafe fn new(start: *mut u8, length: u32) -> Self {
        Self { start, length }
    }

    /// # Safety
    ///
    /// As for [`Span::new`].
    unsafe fn of(cell: &mut Vec<u8>) -> Self {
        Self { start: cell.as_mut_ptr(), length: cell.len() as u32 }
    }
}

/// This process's place among those of a job. Open it, carry bytes, then finish or abort.
pub struct Native {
    /// Until it is finished.
    session: Option<Box<dyn Session>>,
    process: u32,
    processes: u32,
}

// SAFETY: the library has granted `MPI_THREAD_SERIALIZED`, and each call needs `&mut self`.
unsafe impl Send for Native {}

impl Native {
    /// Joins the launcher's other processes, through `library` or else the launcher's own.
    ///
    /// A process can do this once. It should have no other threads yet, since MPI libraries change
    /// the environment and, for a moment, the handlers of signals.
    pub fn open(launcher: Option<&Launcher>, library: Option<&Path>) -> Result<Self, Error> {
        signals::keeping_handlers(|| {
            let library = Library::choose(launcher, library)?;
            let abi = library.abi()?;
            launcher.map_or(Ok(()), |launcher| library.check_suits(launcher))?;
            // SAFETY: each ABI is paired with its own constants.
            let mut native = unsafe {
                match abi {
                    Abi::Standard => Self::initialise(&library, abi::STANDARD),
                    Abi::Mpich => Self::initialise(&library, abi::MPICH),
                    Abi::OpenMpi => Self::initialise(&library, abi::open_mpi(&library)?),
                }
            }?;
            if let Some(launcher) = launcher
                && let Some(cause) = native.disagreement(launcher)
            {
                native.finish();
                return Err(library.mismatch(launcher, &cause));
            }
            Ok(native)
        })
    }

    pub fn process(&self) -> u32 {
        self.process
    }

    pub fn processes(&self) -> u32 {
        self.processes
    }

    /// Withdraws the receives that are still posted, and leaves the job together with the others.
    /// Call it on the thread that opened this, when all sends are complete.
    pub fn finish(&mut self) {
        if let Some(session) = self.session.take() {
            session.finish();
        }
    }

    /// Ends this process, and has the launcher end the others.
    pub fn abort(&mut self, status: u8) -> ! {
        if let Some(session) = &self.session {
            crate::launcher::await_last_words();
            session.abort(status);
        }
        // SAFETY: this takes no pointer. Unlike `exit` it runs no handler under other threads.
        unsafe { libc::_exit(status.into()) }
    }

    /// # Safety
    ///
    /// The constants are those of the library's ABI.
    unsafe fn initialise<Handle: Copy + PartialEq + 'static>(
        library: &Library,
        constants: Constants<Handle>,
    ) -> Result<Self, Error> {
        static WAS_INITIALISED: AtomicBool = AtomicBool::new(false);
        // SAFETY: the constants have the type of the library's handles.
        let calls = unsafe { Calls::find(library) }?;
        if WAS_INITIALISED.swap(true, Relaxed) {
            return Err(Error("a process can join a job across machines only once".to_owned()));
        }
        let Constants { world, comm_self, errors_return, thread_serialized, .. } = constants;
        let (mut level, mut process, mut processes) = (0, 0, 0);
        // SAFETY: this is the first call, and MPI allows it without the command's arguments.
        let code =
            unsafe { (calls.init_thread)(null_mut(), null_mut(), thread_serialized, &mut level) };
        if code != 0 {
            return Err(library.refuse(&format!("MPI_Init_thread failed with code {code}")));
        }
        if level < thread_serialized {
            // SAFETY: the library is initialised, and no call follows.
            unsafe { (calls.finalize)() };
            return Err(library.refuse("it lacks MPI_THREAD_SERIALIZED"));
        }
        // SAFETY: the library is initialised for us alone, and these are its own handles.
        let exchange = unsafe {
            for communicator in [world, comm_self] {
                calls.check("start", (calls.set_errhandler)(communicator, errors_return))?;
            }
            calls.check("start", (calls.comm_rank)(world, &mut process))?;
            calls.check("start", (calls.comm_size)(world, &mut processes))?;
            Exchange::new(calls, constants)
        };
        let (process, processes) = (process as u32, processes as u32);
        Ok(Self { session: Some(Box::new(exchange)), process, processes })
    }

    fn disagreement(&self, launcher: &Launcher) -> Option<String> {
        let found = self.processes;
        match launcher.processes() {
            Some(started) if started != found => Some(format!("it sees {found} of the {started}")),
            None if launcher.process >= found => Some(format!("it sees only {found} of them")),
            _ => None,
        }
    }

    fn session(&mut self) -> Result<&mut (dyn Session + 'static), Error> {
        self.session.as_deref_mut().ok_or_else(|| Error("this process has left the job".to_owned()))
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        // Unless it was finished, the library may still use the cells.
        std::mem::forget(self.session.take());
    }
}

impl Carrier for Native {
    type Span = Span;

    fn send(&mut self, peer: u32, cell: Vec<u8>) -> Result<(), Error> {
        self.session()?.send(peer, cell)
    }

    fn start(&mut self, transfer: Transfer<Span>) -> Result<(), Error> {
        self.session()?.start(transfer)
    }

    fn poll(&mut self, hear: &mut dyn FnMut(Event<'_>)) -> Result<(), Error> {
        self.session()?.poll(hear)
    }
}
