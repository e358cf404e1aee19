//! Opening and closing files, their size, their views and their pointers.

use super::comm_create::together;
use super::prelude::*;
use super::type_create::Draft;
use crate::collective::{Team, Topic};
use crate::datatype::{Cursor, Origin};
use crate::host::{FileId, Files, OpenMode};
use crate::objects::{File, View};
use crate::protocol::{Exposure, Question};
use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind};

const MAX_PATH_BYTES: i32 = 4096;
const REPRESENTATIONS: [&str; 3] = ["native", "internal", "external32"];

pub fn io_error(path: &str, error: &io::Error) -> Error {
    let class = match error.kind() {
        ErrorKind::NotFound => mpi::ERR_NO_SUCH_FILE,
        ErrorKind::AlreadyExists => mpi::ERR_FILE_EXISTS,
        ErrorKind::PermissionDenied => mpi::ERR_ACCESS,
        ErrorKind::ReadOnlyFilesystem => mpi::ERR_READ_ONLY,
        ErrorKind::StorageFull => mpi::ERR_NO_SPACE,
        ErrorKind::QuotaExceeded => mpi::ERR_QUOTA,
        ErrorKind::InvalidFilename | ErrorKind::IsADirectory | ErrorKind::NotADirectory => {
            mpi::ERR_BAD_FILE
        }
        _ => mpi::ERR_IO,
    };
    Error::new(class, format!("{path:?}: {error}"))
}

impl File {
    pub fn has(&self, mode: i32) -> bool {
        self.mode & mode != 0
    }

    pub fn with<T>(
        &self,
        r: &mut Rank,
        act: impl FnOnce(&mut dyn Files, FileId) -> io::Result<T>,
    ) -> Result<T> {
        let id = self.id.get().ok_or_else(|| Error::new(mpi::ERR_FILE, "the file was closed"))?;
        act(r.host().files(), id).map_err(|error| io_error(&self.path, &error))
    }

    pub fn require_random_access(&self) -> Result {
        ensure!(
            !self.has(mpi::MODE_SEQUENTIAL),
            ERR_UNSUPPORTED_OPERATION,
            "the file was opened with MPI_MODE_SEQUENTIAL"
        );
        Ok(())
    }

    pub fn require_writable(&self) -> Result {
        ensure!(
            !self.has(mpi::MODE_RDONLY),
            ERR_READ_ONLY,
            "the file was opened with MPI_MODE_RDONLY"
        );
        Ok(())
    }

    /// Asks the shard of the first rank, which keeps the shared pointer and the lock.
    pub async fn ask(&self, task: &Task, question: Question) -> Result<i64> {
        let request = task.with(|r| {
            let request = r.own_request();
            r.ask(self.comm.context, self.comm.group.member(0), question, request);
            request
        });
        let request = task.completed(request).await;
        request.outcome().map(|()| request.status.bytes.min(i64::MAX as u64) as i64)
    }

    /// The first position in the view that lies past the end of the file.
    fn end(&self, r: &mut Rank) -> Result<i64> {
        let (size, view) = (self.with(r, |files, id| files.size(id))? as i64, self.view.borrow());
        let (mut low, mut high) = (0, size);
        while low < high {
            let middle = low + (high - low) / 2;
            if view.byte_offset(middle).is_ok_and(|offset| offset < size) {
                low = middle + 1
            } else {
                high = middle
            }
        }
        Ok(low)
    }
}

impl View {
    /// Where the data lies from a position on, which counts elementary types.
    pub fn cursor(&self, position: i64) -> Result<Cursor<'_>> {
        const MAX_BYTES: i128 = 1 << 61;
        if self.filetype.size() == 0 {
            return Ok(Cursor::contiguous(self.displacement));
        }
        let skipped = i128::from(position) * i128::from(self.elementary.size());
        let reach = skipped / i128::from(self.filetype.size()) * i128::from(self.filetype.extent());
        ensure!(
            (0..MAX_BYTES).contains(&skipped) && reach < MAX_BYTES,
            ERR_ARG,
            "offset {position} is outside any file"
        );
        Ok(Cursor::new(&self.filetype.layout, self.displacement, skipped as u64))
    }

    fn byte_offset(&self, position: i64) -> Result<i64> {
        Ok(self.cursor(position)?.peek().offset)
    }
}

impl Team {
    /// Makes one member's failure everyone's.
    async fn share_failure<T>(&self, own: Result<T>) -> Result<T> {
        let code =
            own.as_ref().err().map_or(mpi::SUCCESS, |error| error.code().unwrap_or(mpi::ERR_OTHER));
        let worst =
            self.agree(&[code as u64], |all| all.into_iter().max().unwrap_or_default()).await;
        match worst[..] {
            [code] if code != 0 && own.is_ok() => {
                Err(Error::new(code as i32, "another rank failed"))
            }
            _ => own,
        }
    }

    /// Has the first member act once all have come, if all passed the same value.
    async fn on_first(&self, value: i64, act: impl AsyncFnOnce() -> Result) -> Result {
        let is_same = self
            .agree(&[value as u64], |all| vec![all.iter().all(|other| *other == all[0]).into()])
            .await
            == [1];
        ensure!(is_same, ERR_NOT_SAME, "the ranks passed different arguments");
        self.share_failure(if self.rank == 0 { act().await } else { Ok(()) }).await
    }
}

fn path_of(r: &Rank, name: Arg) -> Result<String> {
    let bytes = name.string(r, MAX_PATH_BYTES, mpi::ERR_BAD_FILE)?;
    String::from_utf8(bytes)
        .map_err(|_| name.invalid_pointer(mpi::ERR_BAD_FILE, "the name is not UTF-8"))
}

fn mode_of(amode: Arg) -> Result<i32> {
    let mode = amode.value as i32;
    let has = |flags| mode & flags != 0;
    let access = mode & (mpi::MODE_RDONLY | mpi::MODE_WRONLY | mpi::MODE_RDWR);
    amode.require(
        (0..2 * mpi::MODE_WRONLY).contains(&mode),
        mpi::ERR_AMODE,
        "it has unknown flags",
    )?;
    amode.require(
        access.count_ones() == 1,
        mpi::ERR_AMODE,
        "it needs exactly one of RDONLY, WRONLY and RDWR",
    )?;
    amode.require(
        !(has(mpi::MODE_RDONLY) && has(mpi::MODE_CREATE | mpi::MODE_EXCL)),
        mpi::ERR_AMODE,
        "RDONLY cannot create",
    )?;
    amode.require(
        !(has(mpi::MODE_RDWR) && has(mpi::MODE_SEQUENTIAL)),
        mpi::ERR_AMODE,
        "RDWR cannot be SEQUENTIAL",
    )?;
    Ok(mode)
}

async fn open(team: Team, path: String, mode: i32, bytes: Rc<Datatype>, out: Out) -> Result {
    let (task, blueprint, id) = (&team.task, team.duplicate().await?, Cell::new(None));
    let open_here = |creates: bool| {
        let create = creates && mode & mpi::MODE_CREATE != 0;
        let how = OpenMode {
            write: mode & mpi::MODE_RDONLY == 0,
            create,
            exclusive: create && mode & mpi::MODE_EXCL != 0,
        };
        task.with(|r| r.host().files().open(&path, how))
            .map(|opened| id.set(Some(opened)))
            .map_err(|error| io_error(&path, &error))
    };
    team.on_first(mode.into(), async || open_here(true)).await?;
    let opened = team.share_failure(if team.rank == 0 { Ok(()) } else { open_here(false) }).await;
    let file = task.with(|r| {
        let install = || {
            let comm = Rc::new(blueprint.build(
                r,
                team.group.session,
                r.rare.file_default.errhandler(),
            )?);
            let view = RefCell::new(View {
                displacement: 0,
                elementary: bytes.clone(),
                filetype: bytes,
                representation: REPRESENTATIONS[0],
            });
            let (position, atomic, split) = Default::default();
            let file =
                Rc::new(File { comm, id: id.clone(), path, mode, view, position, atomic, split });
            file.position.set(if file.has(mpi::MODE_APPEND) { file.end(r)? } else { 0 });
            file.comm.handler.object.set(r.rare.files.insert(file.clone())?);
            r.rare.exposures.insert(file.comm.context, Exposure::default());
            out.set(r, file.comm.handle());
            Ok(file)
        };
        opened
            .and_then(|()| { install }())
            .inspect_err(|_| _ = id.take().map(|id| r.host().files().close(id)))
    })?;
    team.on_first(0, async || {
        file.ask(task, Question::Set(file.position.get() as u64)).await.map(drop)
    })
    .await
}

pub fn file_open(
    r: &mut Rank,
    comm: Rc<Comm>,
    name: Arg,
    amode: Arg,
    _: Hints,
    out: Out,
) -> Result<Flow> {
    out.set(r, mpi::FILE_NULL);
    comm.require_intra()?;
    let (path, mode, bytes, handler) = (
        path_of(r, name)?,
        mode_of(amode)?,
        amode.with(mpi::BYTE).decode(r)?,
        r.rare.file_default.clone(),
    );
    together(r, comm, Topic::File, async move |team| {
        team.task.with(|r| r.request(team.request).handler = Some(handler));
        open(team, path, mode, bytes, out).await
    })
}

/// Runs a collective call on a file.
pub fn on_file<W: Future<Output = Result> + 'static>(
    r: &mut Rank,
    file: Rc<File>,
    schedule: impl FnOnce(Team, Rc<File>) -> W + 'static,
) -> Result<Flow> {
    together(r, file.comm.clone(), Topic::File, move |team| schedule(team, file))
}

pub fn file_close(r: &mut Rank, file: Arg) -> Result<Flow> {
    let (slot, handle) = file.slot(r)?;
    let file: Rc<File> = handle.decode(r)?;
    ensure!(file.split.get().is_none(), ERR_OTHER, "a split collective has not ended");
    on_file(r, file, async move |team, file| {
        let delete = |r: &mut Rank| {
            r.host().files().delete(&file.path).map_err(|error| io_error(&file.path, &error))
        };
        let outcome = team
            .on_first(0, async || {
                if file.has(mpi::MODE_DELETE_ON_CLOSE) { team.task.with(delete) } else { Ok(()) }
            })
            .await;
        team.task.with(|r| {
            file.id.take().inspect(|&id| r.host().files().close(id));
            r.rare.exposures.remove(&file.comm.context);
            r.rare.files.remove(file.comm.handle());
            slot.set(r, mpi::FILE_NULL);
        });
        outcome
    })
}

pub fn file_delete(r: &mut Rank, name: Arg, _: Hints) -> Result {
    let path = path_of(r, name)?;
    r.host().files().delete(&path).map_err(|error| io_error(&path, &error))
}

fn resize(r: &mut Rank, file: Rc<File>, size: u64, may_shrink: bool) -> Result<Flow> {
    file.require_random_access()?;
    file.require_writable()?;
    let change = move |files: &mut dyn Files, id| {
        if may_shrink || files.size(id)? < size { files.set_size(id, size) } else { Ok(()) }
    };
    on_file(r, file, async move |team, file| {
        team.on_first(size as i64, async || team.task.with(|r| file.with(r, change))).await
    })
}

pub fn file_set_size(r: &mut Rank, file: Rc<File>, size: u64) -> Result<Flow> {
    resize(r, file, size, true)
}

pub fn file_preallocate(r: &mut Rank, file: Rc<File>, size: u64) -> Result<Flow> {
    resize(r, file, size, false)
}

pub fn file_get_size(r: &mut Rank, file: Rc<File>, size: Out) -> Result {
    let bytes = file.with(r, |files, id| files.size(id))?;
    size.set(r, bytes as i64);
    Ok(())
}

pub fn file_sync(r: &mut Rank, file: Rc<File>) -> Result {
    file.with(r, |files, id| files.sync(id))
}

pub fn file_get_amode(r: &mut Rank, file: Rc<File>, mode: Out) -> Result {
    mode.set(r, file.mode);
    Ok(())
}

pub fn file_get_group(r: &mut Rank, file: Rc<File>, group: Out) -> Result {
    super::comm::comm_group(r, file.comm.clone(), group)
}

/// No hint changes how a file is accessed.
pub fn file_set_info(_: &mut Rank, _: Rc<File>, _: Hints) -> Result {
    Ok(())
}

pub fn file_get_info(r: &mut Rank, file: Rc<File>, info: Out) -> Result {
    let name = &file.path[..file.path.floor_char_boundary(mpi::MAX_INFO_VAL as usize - 1)];
    super::info::get_hints(r, &file.comm, &[("filename", name)], info)
}

pub fn file_set_atomicity(r: &mut Rank, file: Rc<File>, atomic: bool) -> Result<Flow> {
    on_file(r, file, async move |team, file| {
        team.on_first(atomic.into(), async || Ok(())).await.map(|()| file.atomic.set(atomic))
    })
}

pub fn file_get_atomicity(r: &mut Rank, file: Rc<File>, flag: Out) -> Result {
    flag.set(r, file.atomic.get());
    Ok(())
}

pub fn file_set_view(
    r: &mut Rank,
    file: Rc<File>,
    displacement: Arg,
    elementary: Committed,
    filetype: Committed,
    name: Arg,
    _: Hints,
) -> Result<Flow> {
    let (elementary, filetype, text) =
        (elementary.0, filetype.0, name.string(r, mpi::MAX_DATAREP_STRING, mpi::ERR_ARG)?);
    let representation =
        REPRESENTATIONS.into_iter().find(|known| known.as_bytes().eq_ignore_ascii_case(&text));
    let representation = representation.ok_or_else(|| {
        name.invalid_pointer(mpi::ERR_UNSUPPORTED_DATAREP, "that data representation is unknown")
    })?;
    let is_current = displacement.is(mpi::DISPLACEMENT_CURRENT) && file.has(mpi::MODE_SEQUENTIAL);
    displacement.require(
        is_current || (0..1 << 61).contains(&displacement.value),
        mpi::ERR_ARG,
        "it is outside any file",
    )?;
    ensure!(
        filetype.size().is_multiple_of(elementary.size()),
        ERR_TYPE,
        "the filetype is not made of whole elementary types"
    );
    ensure!(
        filetype.data.start >= 0 && filetype.extent() >= 0,
        ERR_IO,
        "a filetype's displacements may not be negative"
    );
    let order = filetype.layout.order;
    ensure!(order.ascends, ERR_IO, "a filetype's displacements may not decrease");
    ensure!(
        order.is_disjoint || file.has(mpi::MODE_RDONLY),
        ERR_IO,
        "a filetype may overlap itself only in a file that is opened with MPI_MODE_RDONLY"
    );
    on_file(r, file, async move |team, file| {
        let mut displacement = displacement.value;
        if is_current {
            team.barrier().await?;
            let position = file.ask(&team.task, Question::Add(0)).await?;
            displacement = file.view.borrow().byte_offset(position)?;
        }
        team.on_first(0, async || file.ask(&team.task, Question::Set(0)).await.map(drop)).await?;
        file.view.replace(View { displacement, elementary, filetype, representation });
        file.position.set(0);
        Ok(())
    })
}

pub fn file_get_view(
    r: &mut Rank,
    file: Rc<File>,
    displacement: Out,
    elementary: Out,
    filetype: Out,
    name: Arg,
) -> Result {
    let view = file.view.borrow().clone();
    name.set_string(r, view.representation.as_bytes(), mpi::MAX_DATAREP_STRING)?;
    displacement.set(r, view.displacement);
    for (datatype, out) in [(view.elementary, elementary), (view.filetype, filetype)] {
        match datatype.origin {
            Origin::Predefined(handle) => out.set(r, handle),
            Origin::Derived(_) => Draft::new(r, mpi::COMBINER_DUP, 1)?
                .copying(&datatype)?
                .finish(r, vec![datatype], out)?
                .committed
                .set(true),
        }
    }
    Ok(())
}

pub fn file_get_type_extent(
    r: &mut Rank,
    file: Rc<File>,
    datatype: Rc<Datatype>,
    extent: Out,
) -> Result {
    let is_resized =
        file.view.borrow().is_external() && datatype.size() != datatype.external_size();
    extent.set_or_undefined(
        r,
        Some(if is_resized { datatype.external_size() as i64 } else { datatype.extent() }),
    );
    Ok(())
}

pub fn file_get_byte_offset(r: &mut Rank, file: Rc<File>, position: i64, offset: Out) -> Result {
    offset.set(r, file.view.borrow().byte_offset(position)?);
    Ok(())
}

fn sought(r: &mut Rank, file: &File, current: i64, offset: Arg, whence: Arg) -> Result<i64> {
    file.require_random_access()?;
    let origin = match whence.value as i32 {
        mpi::SEEK_SET => 0,
        mpi::SEEK_CUR => current,
        mpi::SEEK_END => file.end(r)?,
        _ => {
            return Err(whence.invalid(
                mpi::ERR_ARG,
                "it is none of MPI_SEEK_SET, MPI_SEEK_CUR and MPI_SEEK_END",
            ));
        }
    };
    origin
        .checked_add(offset.value)
        .filter(|&position| position >= 0)
        .ok_or_else(|| offset.invalid(mpi::ERR_ARG, "that leads before the start of the view"))
}

pub fn file_seek(r: &mut Rank, file: Rc<File>, offset: Arg, whence: Arg) -> Result {
    sought(r, &file, file.position.get(), offset, whence)
        .map(|position| file.position.set(position))
}

pub fn file_get_position(r: &mut Rank, file: Rc<File>, position: Out) -> Result {
    file.require_random_access().map(|()| position.set(r, file.position.get()))
}

pub fn file_seek_shared(r: &mut Rank, file: Rc<File>, offset: Arg, whence: Arg) -> Result<Flow> {
    on_file(r, file, async move |team, file| {
        let seek = async || {
            let current = file.ask(&team.task, Question::Add(0)).await?;
            let position = team.task.with(|r| sought(r, &file, current, offset, whence))?;
            file.ask(&team.task, Question::Set(position as u64)).await.map(drop)
        };
        team.on_first(offset.value, seek).await
    })
}

pub fn file_get_position_shared(r: &mut Rank, file: Rc<File>, position: Out) -> Result<Flow> {
    r.later(async move |task| {
        file.ask(&task, Question::Add(0))
            .await
            .map(|current| task.with(|r| position.set(r, current)))
    })
}
