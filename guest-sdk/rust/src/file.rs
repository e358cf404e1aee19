//! Files that the ranks of a communicator share.

use crate::data::Span;
use crate::error::output;
use crate::raw::{self, MPI_Datatype, MPI_File, MPI_Status};
use crate::{Comm, Data, Error, Result, Status};
use std::ffi::{CString, c_void};
use std::path::Path;

type Read =
    unsafe extern "C" fn(MPI_File, i64, *mut c_void, i32, MPI_Datatype, *mut MPI_Status) -> i32;
type Write =
    unsafe extern "C" fn(MPI_File, i64, *const c_void, i32, MPI_Datatype, *mut MPI_Status) -> i32;

/// A file that several ranks have open. It must lie in a folder that the job was granted.
///
/// Offsets count bytes. A struct is stored field by field, without padding.
///
/// ```
/// use mpi::{Access, File};
///
/// # mpi::run(|world| {
/// let file = File::open(world, "squares.bin", Access::Create)?;
/// file.write_at_all(&[world.rank().pow(2) as u64], 8 * world.rank() as u64)?;
/// file.close()?;
/// if world.rank() == 0 {
///     assert_eq!(std::fs::read("squares.bin")?[16], 4);
///     std::fs::remove_file("squares.bin")?;
/// }
/// # Ok(()) });
/// ```
///
/// End it with [`close`](Self::close). Like a [`Window`](crate::Window), a file that is merely
/// dropped stays open until the program ends.
#[derive(Debug)]
#[must_use]
pub struct File(MPI_File);

/// How a file is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// For reading. It must exist.
    Read,
    /// For reading and writing. It must exist.
    ReadWrite,
    /// For reading and writing. It is made if it is missing, and keeps its contents if not.
    Create,
    /// For reading and writing. It must not exist.
    CreateNew,
}

fn signed(bytes: u64) -> Result<i64> {
    i64::try_from(bytes)
        .map_err(|_| Error::new(raw::MPI_ERR_ARG, format!("no file has {bytes} bytes")))
}

impl File {
    /// Opens a file on all ranks of the communicator.
    #[doc(alias = "MPI_File_open")]
    pub fn open(comm: &Comm, path: impl AsRef<Path>, access: Access) -> Result<Self> {
        let name = CString::new(path.as_ref().as_os_str().as_encoded_bytes())
            .map_err(|error| Error::new(raw::MPI_ERR_BAD_FILE, format!("invalid path: {error}")))?;
        let mode = match access {
            Access::Read => raw::MPI_MODE_RDONLY,
            Access::ReadWrite => raw::MPI_MODE_RDWR,
            Access::Create => raw::MPI_MODE_RDWR | raw::MPI_MODE_CREATE,
            Access::CreateNew => raw::MPI_MODE_RDWR | raw::MPI_MODE_CREATE | raw::MPI_MODE_EXCL,
        };
        // SAFETY: the name ends in a zero, and the call only writes the new handle.
        output(|new| unsafe {
            raw::MPI_File_open(comm.handle, name.as_ptr(), mode, raw::MPI_INFO_NULL, new)
        })
        .map(Self)
    }

    /// Reads on this rank alone, and gives the number of elements, which is smaller at the end.
    pub fn read_at<T: Data>(&self, buffer: &mut [T], offset: u64) -> Result<usize> {
        self.read(raw::MPI_File_read_at, buffer, offset)
    }

    /// A [`read_at`](Self::read_at) that all ranks call.
    pub fn read_at_all<T: Data>(&self, buffer: &mut [T], offset: u64) -> Result<usize> {
        self.read(raw::MPI_File_read_at_all, buffer, offset)
    }

    /// Writes on this rank alone.
    pub fn write_at<T: Data>(&self, data: &[T], offset: u64) -> Result {
        self.write(raw::MPI_File_write_at, data, offset)
    }

    /// A [`write_at`](Self::write_at) that all ranks call.
    pub fn write_at_all<T: Data>(&self, data: &[T], offset: u64) -> Result {
        self.write(raw::MPI_File_write_at_all, data, offset)
    }

    /// Writes all ranks' data in their order, after that of the last such call.
    pub fn write_ordered<T: Data>(&self, data: &[T]) -> Result {
        let Span { start, count, datatype } = Span::of(data);
        // SAFETY: the slice is borrowed for the whole call.
        Error::check(unsafe {
            raw::MPI_File_write_ordered(self.0, start, count, datatype, raw::MPI_STATUS_IGNORE)
        })
    }

    /// The number of bytes in the file.
    pub fn size(&self) -> Result<u64> {
        // SAFETY: the call only writes the number.
        Ok(output(|size| unsafe { raw::MPI_File_get_size(self.0, size) })? as u64)
    }

    /// Cuts or extends the file. All ranks call this.
    pub fn set_size(&self, bytes: u64) -> Result {
        let bytes = signed(bytes)?;
        // SAFETY: the call touches no memory.
        Error::check(unsafe { raw::MPI_File_set_size(self.0, bytes) })
    }

    /// Brings earlier writes to the storage. All ranks call this.
    pub fn sync(&self) -> Result {
        // SAFETY: the call touches no memory.
        Error::check(unsafe { raw::MPI_File_sync(self.0) })
    }

    /// Closes the file. All ranks call this.
    pub fn close(mut self) -> Result {
        // SAFETY: the handle is ours, and no access is under way.
        Error::check(unsafe { raw::MPI_File_close(&mut self.0) })
    }

    /// The handle, for the functions in [`raw`].
    pub fn as_raw(&self) -> MPI_File {
        self.0
    }

    fn read<T: Data>(&self, call: Read, buffer: &mut [T], offset: u64) -> Result<usize> {
        let (Span { start, count, datatype }, offset) = (Span::of_mut(buffer), signed(offset)?);
        // SAFETY: the slice is borrowed for the whole call, and any bytes are valid in it.
        Status::from_call(|status| unsafe { call(self.0, offset, start, count, datatype, status) })?
            .whole_count::<T>()
    }

    fn write<T: Data>(&self, call: Write, data: &[T], offset: u64) -> Result {
        let (Span { start, count, datatype }, offset) = (Span::of(data), signed(offset)?);
        // SAFETY: the slice is borrowed for the whole call.
        Error::check(unsafe {
            call(self.0, offset, start, count, datatype, raw::MPI_STATUS_IGNORE)
        })
    }
}
