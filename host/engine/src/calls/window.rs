//! Making and freeing windows.

use super::comm_create::together;
use super::info::{WINDOW_HINTS, get_hints, set_hints};
use super::prelude::*;
use crate::collective::{Team, Topic};
use crate::objects::{Access, Errhandler, Region, Window};
use crate::protocol::Exposure;
use std::cell::{Cell, OnceCell, RefCell};

fn region(size: Arg, unit: Arg) -> Result<Region> {
    let unit = unit.require(unit.value > 0, mpi::ERR_DISP, "it must be positive")?.value as u32;
    Ok(Region { base: 0, bytes: size.not_negative(mpi::ERR_SIZE)? as u32, unit })
}

async fn expose(team: Team, flavor: i32, own: Region, hints: Hints, out: Out) -> Result {
    let (blueprint, charge) =
        (team.duplicate().await?, team.reserve(1024 + 64 * u64::from(team.size()))?);
    // Others may come for the window as soon as they know of it.
    let (mut exposure, start) = (Exposure::default(), u64::from(own.base));
    if flavor != mpi::WIN_FLAVOR_DYNAMIC {
        exposure.attached.insert(start, (start + u64::from(own.bytes), Default::default()));
    }
    team.task.with(|r| r.rare.exposures.insert(blueprint.context, exposure));
    let all = team.agree(&[own.base, own.bytes, own.unit].map(u64::from), |all| all.concat()).await;
    let region = |&[base, bytes, unit]: &[u64; 3]| Region {
        base: base as u32,
        bytes: bytes as u32,
        unit: unit as u32,
    };
    let regions: Vec<_> = all.as_chunks().0.iter().map(region).collect();
    ensure!(
        regions.len() == team.size() as usize,
        ERR_OTHER,
        "the ranks disagree about the window to make"
    );
    team.task.with(|r| {
        let comm = Rc::new(blueprint.build(
            r,
            team.group.session,
            Errhandler::Predefined(mpi::ERRORS_ARE_FATAL),
        )?);
        set_hints(r, &comm, WINDOW_HINTS, &hints)?;
        let window = Window {
            comm: comm.clone(),
            flavor,
            gates: regions.iter().map(|_| OnceCell::new()).collect(),
            regions,
            access: RefCell::new(Access::None),
            no_targets: Cell::default(),
            exposure: RefCell::default(),
            unfinished: RefCell::default(),
            attributes_address: Cell::new(None),
            _charge: charge,
        };
        comm.handler.object.set(r.rare.windows.insert(Rc::new(window))?);
        out.set(r, comm.handle());
        Ok(())
    })
}

pub fn win_create(
    r: &mut Rank,
    base: Arg,
    size: Arg,
    unit: Arg,
    hints: Hints,
    comm: Rc<Comm>,
    out: Out,
) -> Result<Flow> {
    comm.require_intra()?;
    let own = Region { base: base.address(), ..region(size, unit)? };
    base.bytes(r, own.bytes.into(), mpi::ERR_BASE)?;
    together(r, comm, Topic::Window, move |team| {
        expose(team, mpi::WIN_FLAVOR_CREATE, own, hints, out)
    })
}

pub fn win_create_dynamic(r: &mut Rank, hints: Hints, comm: Rc<Comm>, out: Out) -> Result<Flow> {
    comm.require_intra()?;
    together(r, comm, Topic::Window, move |team| {
        expose(team, mpi::WIN_FLAVOR_DYNAMIC, Region { base: 0, bytes: 0, unit: 1 }, hints, out)
    })
}

fn allocate(
    r: &mut Rank,
    flavor: i32,
    own: Region,
    hints: Hints,
    comm: Rc<Comm>,
    base: Out,
    out: Out,
) -> Result<Flow> {
    comm.require_intra()?;
    together(r, comm, Topic::Window, async move |team| {
        let address = team.task.allocate(own.bytes.into()).await?;
        team.task.with(|r| base.set(r, address));
        expose(team, flavor, Region { base: address, ..own }, hints, out).await
    })
}

pub fn win_allocate(
    r: &mut Rank,
    size: Arg,
    unit: Arg,
    hints: Hints,
    comm: Rc<Comm>,
    base: Out,
    out: Out,
) -> Result<Flow> {
    allocate(r, mpi::WIN_FLAVOR_ALLOCATE, region(size, unit)?, hints, comm, base, out)
}

pub fn win_allocate_shared(
    r: &mut Rank,
    size: Arg,
    unit: Arg,
    hints: Hints,
    comm: Rc<Comm>,
    base: Out,
    out: Out,
) -> Result<Flow> {
    ensure!(
        comm.size() == 1,
        ERR_RMA_SHARED,
        "ranks share no memory, so the communicator must come from MPI_COMM_TYPE_SHARED"
    );
    allocate(r, mpi::WIN_FLAVOR_SHARED, region(size, unit)?, hints, comm, base, out)
}

/// Only a rank's own part is within its reach.
pub fn win_shared_query(
    r: &mut Rank,
    window: Rc<Window>,
    rank: Arg,
    size: Out,
    unit: Out,
    base: Out,
) -> Result {
    ensure!(
        window.flavor != mpi::WIN_FLAVOR_DYNAMIC,
        ERR_RMA_FLAVOR,
        "a dynamic window has no memory to query"
    );
    let rank = window.comm.peer_or_null(rank)?.unwrap_or(window.comm.rank);
    let region = window.regions[rank as usize];
    let (address, bytes) =
        if rank == window.comm.rank { (region.base, region.bytes) } else { (0, 0) };
    size.set(r, bytes);
    unit.set(r, region.unit);
    base.set(r, address);
    Ok(())
}

fn dynamic<'a>(r: &'a mut Rank, window: &Window) -> Result<&'a mut Exposure> {
    ensure!(window.flavor == mpi::WIN_FLAVOR_DYNAMIC, ERR_RMA_FLAVOR, "the window is not dynamic");
    Ok(r.rare.exposures.entry(window.comm.context).or_default())
}

pub fn win_attach(r: &mut Rank, window: Rc<Window>, base: Arg, size: Arg) -> Result {
    let (start, bytes) = (u64::from(base.address()), size.not_negative(mpi::ERR_SIZE)?);
    base.bytes(r, bytes, mpi::ERR_BASE)?;
    let charge = r.state.budget.charge(128)?;
    let attached = &mut dynamic(r, &window)?.attached;
    let last_before_end = attached.range(..start + bytes.max(1)).next_back();
    if last_before_end.is_some_and(|(&other, &(end, _))| end > start || other == start) {
        return Err(
            base.invalid_pointer(mpi::ERR_RMA_ATTACH, "the memory overlaps some that is attached")
        );
    }
    attached.insert(start, (start + bytes, charge));
    Ok(())
}

pub fn win_detach(r: &mut Rank, window: Rc<Window>, base: Arg) -> Result {
    let removed = dynamic(r, &window)?.attached.remove(&base.address().into());
    removed
        .map(drop)
        .ok_or_else(|| base.invalid_pointer(mpi::ERR_BASE, "no memory is attached there"))
}

pub fn win_free(r: &mut Rank, window: Arg) -> Result<Flow> {
    let (slot, handle) = window.slot(r)?;
    let window: Rc<Window> = handle.decode(r)?;
    let is_idle = matches!(*window.access.borrow(), Access::None | Access::Fence { used: false })
        && window.exposure.borrow().is_none();
    ensure!(is_idle, ERR_RMA_SYNC, "the window is still in an epoch");
    together(r, window.comm.clone(), Topic::Window, async move |team| {
        team.barrier().await?;
        super::attributes::strip(&team.task, window.comm.handle()).await?;
        let was_live = team.task.with(|r| {
            slot.set(r, mpi::WIN_NULL);
            r.rare.exposures.remove(&window.comm.context);
            r.rare.windows.remove(window.comm.handle()).is_some()
        });
        let is_allocated =
            matches!(window.flavor, mpi::WIN_FLAVOR_ALLOCATE | mpi::WIN_FLAVOR_SHARED);
        let own = is_allocated.then_some(window.regions[team.rank as usize].base);
        for address in own.into_iter().chain(window.attributes_address.get()).filter(|_| was_live) {
            team.task.free(address).await;
        }
        Ok(())
    })
}

pub fn win_get_group(r: &mut Rank, window: Rc<Window>, group: Out) -> Result {
    super::comm::comm_group(r, window.comm.clone(), group)
}

pub fn win_set_info(r: &mut Rank, window: Rc<Window>, hints: Hints) -> Result {
    set_hints(r, &window.comm, WINDOW_HINTS, &hints)
}

pub fn win_get_info(r: &mut Rank, window: Rc<Window>, info: Out) -> Result {
    get_hints(r, &window.comm, WINDOW_HINTS, info)
}
