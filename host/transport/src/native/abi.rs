//! The native calls that we make, and the constants in which the three ABIs differ.
//!
//! `Handle` is an `int` in MPICH's ABI, and a pointer in the others.

use super::library::{self, Library};
use crate::Error;
use std::ffi::{c_char, c_int, c_void};
use std::ptr::without_provenance_mut;

/// Room for one `MPI_Status` of any ABI. In an array they lie [`StatusLayout::words`] apart.
#[derive(Clone, Default)]
#[repr(C, align(8))]
pub struct StatusRoom(pub [c_int; 8]);

/// Counted in `int`s.
pub struct StatusLayout {
    pub words: usize,
    pub source: usize,
    pub error: usize,
}

impl StatusLayout {
    /// Among the first `count` statuses of an array that the library has written.
    pub fn first_error(&self, statuses: &[StatusRoom], count: c_int) -> Option<c_int> {
        let words = statuses.iter().flat_map(|room| room.0);
        let codes = words.skip(self.error).step_by(self.words);
        codes.take(count.max(0) as usize).find(|&code| code != 0)
    }
}

pub struct Constants<Handle> {
    pub world: Handle,
    pub comm_self: Handle,
    pub byte: Handle,
    pub errors_return: Handle,
    pub request_null: Handle,
    pub any_source: c_int,
    pub thread_serialized: c_int,
    pub status: StatusLayout,
}

pub const MPICH: Constants<c_int> = Constants {
    world: 0x4400_0000,
    comm_self: 0x4400_0001,
    byte: 0x4c00_010d,
    errors_return: 0x5400_0001,
    request_null: 0x2c00_0000,
    any_source: -2,
    thread_serialized: 2,
    status: StatusLayout { words: 5, source: 2, error: 4 },
};

pub const STANDARD: Constants<*mut c_void> = Constants {
    world: without_provenance_mut(0x101),
    comm_self: without_provenance_mut(0x102),
    byte: without_provenance_mut(0x247),
    errors_return: without_provenance_mut(0x143),
    request_null: without_provenance_mut(0x180),
    any_source: -1,
    thread_serialized: 2048,
    status: StatusLayout { words: 8, source: 0, error: 2 },
};

pub fn open_mpi(library: &Library) -> Result<Constants<*mut c_void>, Error> {
    Ok(Constants {
        world: library.address("ompi_mpi_comm_world")?,
        comm_self: library.address("ompi_mpi_comm_self")?,
        byte: library.address("ompi_mpi_byte")?,
        errors_return: library.address("ompi_mpi_errors_return")?,
        request_null: library.address("ompi_request_null")?,
        any_source: -1,
        thread_serialized: 2,
        // Four `int`s and a `size_t`.
        status: StatusLayout { words: 4 + size_of::<usize>() / 4, source: 0, error: 2 },
    })
}

macro_rules! calls {
    ($($field:ident = $name:ident($($parameter:ty),*);)*) => {
        pub struct Calls<Handle> {
            $(pub $field: unsafe extern "C" fn($($parameter),*) -> c_int,)*
        }

        impl<Handle: Copy> Calls<Handle> {
            /// # Safety
            ///
            /// `Handle` is the type of the library's handles.
            pub unsafe fn find(library: &Library) -> Result<Self, Error> {
                // SAFETY: the table has the standard's signatures.
                unsafe { Ok(Self { $($field: library.symbol(stringify!($name))?,)* }) }
            }
        }
    };
}

calls! {
    init_thread = MPI_Init_thread(*mut c_int, *mut c_void, c_int, &mut c_int);
    finalize = MPI_Finalize();
    abort = MPI_Abort(Handle, c_int);
    comm_rank = MPI_Comm_rank(Handle, &mut c_int);
    comm_size = MPI_Comm_size(Handle, &mut c_int);
    set_errhandler = MPI_Comm_set_errhandler(Handle, Handle);
    error_string = MPI_Error_string(c_int, *mut c_char, &mut c_int);
    isend = MPI_Isend(*mut u8, c_int, Handle, c_int, c_int, Handle, &mut Handle);
    irecv = MPI_Irecv(*mut u8, c_int, Handle, c_int, c_int, Handle, &mut Handle);
    iprobe = MPI_Iprobe(c_int, c_int, Handle, &mut c_int, &mut StatusRoom);
    testsome = MPI_Testsome(c_int, *mut Handle, &mut c_int, *mut c_int, *mut StatusRoom);
    get_count = MPI_Get_count(&StatusRoom, Handle, &mut c_int);
    cancel = MPI_Cancel(&mut Handle);
}

impl<Handle> Calls<Handle> {
    /// Turns what a call returned into a result. Only for use between init and finalize.
    pub fn check(&self, action: &str, code: c_int) -> Result<(), Error> {
        if code == 0 { Ok(()) } else { Err(self.failure(action, code)) }
    }

    #[cold]
    fn failure(&self, action: &str, code: c_int) -> Error {
        // SAFETY: `text` gives the room that MPI asks for.
        let cause =
            library::text(|text, length| unsafe { (self.error_string)(code, text, length) });
        let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        Error(format!("the MPI library failed to {action}: {cause}"))
    }
}
