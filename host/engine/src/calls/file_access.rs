//! Reading and writing files. Each rank does its own part at once, in the collective forms too.

use super::prelude::*;
use crate::collective::{Team, Topic, collective};
use crate::datatype::{Cursor, external};
use crate::dispatch::Finish;
use crate::host::Transfer;
use crate::objects::{File, View};
use crate::protocol::Question;
use crate::request::Owner;

/// Stays in the second-level cache between its two copies.
const CHUNK_BYTES: u32 = 256 << 10;

/// Which pointer says where an access starts.
#[derive(Clone, Copy)]
enum Place {
    At(u64),
    Individual,
    Shared,
    /// The shared pointer, taken in rank order.
    Ordered,
}

pub struct FileAccess {
    file: Rc<File>,
    view: View,
    place: Place,
    writes: bool,
    buffer: Buffer,
    datatype: Rc<Datatype>,
    count: u64,
}

impl FileAccess {
    fn new(r: &Rank, file: Rc<File>, place: Place, writes: bool, data: Data) -> Result<Self> {
        let (buffer, datatype, view) =
            (data.buffer(r)?, data.datatype.committed(r)?.clone(), file.view.borrow().clone());
        if matches!(place, Place::At(_) | Place::Individual) {
            file.require_random_access()?;
        }
        if writes {
            file.require_writable()?;
        }
        ensure!(
            writes || !file.has(mpi::MODE_WRONLY),
            ERR_ACCESS,
            "the file was opened with MPI_MODE_WRONLY"
        );
        ensure!(
            u64::from(buffer.bytes).is_multiple_of(view.elementary.size()),
            ERR_IO,
            "{} bytes are not whole elementary types of the view",
            buffer.bytes
        );
        Ok(Self { file, view, place, writes, buffer, datatype, count: data.count()? })
    }

    fn elementary_types_in(&self, bytes: u32) -> u64 {
        u64::from(bytes).checked_div(self.view.elementary.size()).unwrap_or(0)
    }

    /// Reads blocks that lie close together with their gaps, in place of a system call for each.
    /// Gives how many bytes that filled.
    fn sieve(&self, r: &mut Rank, cursor: &mut Cursor<'_>, into: &mut [u8]) -> Result<usize> {
        const MAX_STRIDE_BYTES: u64 = 4 << 10;
        const MAX_SPAN_BYTES: u64 = 64 << 10;
        let (run, room) = (cursor.peek(), into.len() as u64);
        let (length, stride) = (run.length, run.stride as u64);
        if !(length..=MAX_STRIDE_BYTES).contains(&stride) {
            return Ok(0);
        }
        let count = run.count.min(room / length).min(MAX_SPAN_BYTES / stride);
        if count < 2 {
            return Ok(0);
        }
        let mut span = vec![0; ((count - 1) * stride + length) as usize];
        let found =
            self.file.with(r, |files, id| files.read_at(id, run.offset as u64, &mut span))?;
        let blocks =
            span[..found].chunks(stride as usize).map_while(|part| part.get(..length as usize));
        let filled = into
            .chunks_exact_mut(length as usize)
            .zip(blocks)
            .map(|(to, from)| to.copy_from_slice(from));
        let bytes = filled.count() as u64 * length;
        cursor.advance(bytes);
        Ok(bytes as usize)
    }

    /// Reads or writes the view's next bytes, and gives how many the file had.
    fn move_bytes(&self, r: &mut Rank, cursor: &mut Cursor<'_>, bytes: &mut [u8]) -> Result<usize> {
        let mut moved = 0;
        while moved < bytes.len() {
            if !self.writes {
                moved += self.sieve(r, cursor, &mut bytes[moved..])?;
                if moved == bytes.len() {
                    break;
                }
            }
            let (offset, length) = cursor.block((bytes.len() - moved) as u64);
            let (block, offset) = (&mut bytes[moved..][..length as usize], offset as u64);
            let done = self.file.with(r, |files, id| match self.writes {
                true => files.write_at(id, offset, block).map(|()| block.len()),
                false => files.read_at(id, offset, block),
            })?;
            moved += done;
            if done < length as usize {
                break;
            }
        }
        Ok(moved)
    }

    /// Moves a plain array to or from one stretch of the file without a copy, if the host can.
    fn transfer_in_place(&self, r: &mut Rank, cursor: &mut Cursor<'_>) -> Result<Option<u32>> {
        let Buffer { rank, address, bytes: length @ 1.., layout: None } = self.buffer else {
            return Ok(None);
        };
        let (run, transfer) =
            (cursor.peek(), Transfer { rank, address, length, writes: self.writes });
        if run.length < length.into() {
            return Ok(None);
        }
        self.file.with(r, |files, id| {
            files.transfer_in_place(id, run.offset as u64, transfer).transpose()
        })
    }

    /// Gives how many bytes of the buffer were moved.
    fn transfer(&self, r: &mut Rank, position: i64) -> Result<u32> {
        let mut cursor = self.view.cursor(position)?;
        if self.view.filetype.size() == 0 {
            return Ok(0);
        }
        if self.view.is_external() {
            r.state.budget.charge(4 * u64::from(self.buffer.bytes))?;
            let mut bytes =
                external::encode(&self.datatype, self.count, &self.buffer.to_vec(r.host()));
            let moved = self.move_bytes(r, &mut cursor, &mut bytes)?;
            let native = external::decode(&self.datatype, self.count, &bytes[..moved]);
            if !self.writes {
                self.buffer.write(r.host(), 0, &native);
            }
            return Ok(native.len() as u32);
        }
        if let Some(moved) = self.transfer_in_place(r, &mut cursor)? {
            return Ok(moved);
        }
        let (mut scratch, mut done) = (std::mem::take(&mut r.state.scratch), 0);
        while done < self.buffer.bytes {
            let chunk = scratch.bytes((self.buffer.bytes - done).min(CHUNK_BYTES));
            if self.writes {
                self.buffer.read(r.host(), done, chunk);
            }
            let moved = self.move_bytes(r, &mut cursor, chunk)?;
            if !self.writes {
                self.buffer.write(r.host(), done, &chunk[..moved]);
            }
            done += moved as u32;
            if moved < chunk.len() {
                break;
            }
        }
        r.state.scratch = scratch;
        Ok(done)
    }

    /// Takes the ranks' stretches of the shared pointer in one step.
    async fn position_in_order(&self, team: &Team, length: u64) -> Result<i64> {
        let lengths: Vec<u64> = team
            .gather_words(&[length])
            .await
            .iter()
            .map(|words| words.iter().sum::<u64>().min(u32::MAX.into()))
            .collect();
        let mut starts = vec![if team.rank == 0 {
            self.file.ask(&team.task, Question::Add(lengths.iter().sum())).await? as u64
        } else {
            0
        }];
        lengths.iter().for_each(|length| starts.push(starts[starts.len() - 1] + length));
        Ok(team
            .scatter_words(|member| vec![starts[member as usize]])
            .await
            .first()
            .map_or(0, |&start| start as i64))
    }

    async fn run(self, task: Task, team: Option<Team>, request: i32) -> Result {
        let (file, length) = (&self.file, self.elementary_types_in(self.buffer.bytes));
        let position = match (self.place, team) {
            (_, Some(team)) => self.position_in_order(&team, length).await?,
            (Place::At(position), _) => position as i64,
            (Place::Individual, _) => {
                file.position.replace(file.position.get().saturating_add(length as i64))
            }
            (Place::Shared | Place::Ordered, _) => file.ask(&task, Question::Add(length)).await?,
        };
        let is_atomic = file.atomic.get();
        if is_atomic {
            file.ask(&task, Question::Lock { exclusive: self.writes }).await?;
        }
        let moved = task.with(|r| self.transfer(r, position));
        if is_atomic {
            file.ask(&task, Question::Unlock).await?;
        }
        let moved = moved?;
        if matches!(self.place, Place::Individual)
            && file.position.get() == position.saturating_add(length as i64)
        {
            // A read that met the end of the file leaves the pointer there.
            file.position.set(position + self.elementary_types_in(moved) as i64);
        }
        task.with(|r| r.request(request).status.bytes = moved.into());
        Ok(())
    }
}

impl Operation for FileAccess {
    fn handler(&self) -> Option<Rc<Handler>> {
        Some(self.file.comm.handler.clone())
    }

    fn start(self, r: &mut Rank, request: i32) -> Result {
        if matches!(self.place, Place::Ordered) {
            let comm = self.file.comm.clone();
            return collective(comm, Topic::File, move |team: Team| {
                self.run(team.task.clone(), Some(team), request)
            })
            .start(r, request);
        }
        r.spawn(request, move |task| self.run(task, None, request))
    }
}

fn begin(r: &mut Rank, access: FileAccess) -> Result {
    let file = access.file.clone();
    ensure!(file.split.get().is_none(), ERR_IO, "another split collective has not ended");
    file.split.set(Some(crate::forms::start(r, access, Owner::Engine)?));
    Ok(())
}

pub fn file_read_all_end(r: &mut Rank, file: Rc<File>, _: Arg, status: StatusOut) -> Result<Flow> {
    let request = file
        .split
        .take()
        .ok_or_else(|| Error::new(mpi::ERR_IO, "no split collective has begun"))?;
    Finish::own(request, status).or_wait(r)
}

/// Defines an access, and the first half of its split collective form if it has one.
macro_rules! access {
    ($name:ident($($offset:ident)?), $place:expr, writes: $writes:expr) => {
        pub fn $name(r: &mut Rank, file: Rc<File>, $($offset: u64,)? data: Data) -> Result<FileAccess> {
            FileAccess::new(r, file, $place, $writes, data)
        }
    };
    ($name:ident($($offset:ident)?), $place:expr, writes: $writes:expr, $begin:ident) => {
        access!($name($($offset)?), $place, writes: $writes);

        pub fn $begin(r: &mut Rank, file: Rc<File>, $($offset: u64,)? data: Data) -> Result {
            let access = $name(r, file, $($offset,)? data)?;
            begin(r, access)
        }
    };
}

access!(file_read(), Place::Individual, writes: false, file_read_all_begin);
access!(file_write(), Place::Individual, writes: true, file_write_all_begin);
access!(file_read_at(offset), Place::At(offset), writes: false, file_read_at_all_begin);
access!(file_write_at(offset), Place::At(offset), writes: true, file_write_at_all_begin);
access!(read_ordered(), Place::Ordered, writes: false, file_read_ordered_begin);
access!(write_ordered(), Place::Ordered, writes: true, file_write_ordered_begin);
access!(file_read_shared(), Place::Shared, writes: false);
access!(file_write_shared(), Place::Shared, writes: true);

pub fn file_read_ordered(
    r: &mut Rank,
    file: Rc<File>,
    data: Data,
    status: StatusOut,
) -> Result<Flow> {
    read_ordered(r, file, data)?.run_blocking(r, status)
}

pub fn file_write_ordered(
    r: &mut Rank,
    file: Rc<File>,
    data: Data,
    status: StatusOut,
) -> Result<Flow> {
    write_ordered(r, file, data)?.run_blocking(r, status)
}

pub use {
    file_read as file_read_all, file_read_at as file_read_at_all, file_write as file_write_all,
    file_write_at as file_write_at_all,
};
pub use {file_read_all_end as file_read_at_all_end, file_read_all_end as file_read_ordered_end};
pub use {
    file_read_all_end as file_write_all_end, file_read_all_end as file_write_at_all_end,
    file_read_all_end as file_write_ordered_end,
};
