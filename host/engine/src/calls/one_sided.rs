//! Putting, getting and accumulating. Every access is checked against the target's window.

use super::prelude::*;
use crate::buffer::Misfit;
use crate::collective::Combiner;
use crate::datatype::Class;
use crate::objects::Window;
use crate::observe;
use crate::protocol::{Outgoing, Question, Recipe, Update};
use crate::reduce::REPLACE;
use crate::request::Owner;

/// An origin with this many operations under way at one target waits for them.
const MAX_UNFINISHED: u64 = 1024;
/// An operand up to this long is read during the call. Programs reuse one at once, though MPI
/// forbids that, since other libraries let them.
const MAX_COPIED_BYTES: u32 = 256;

struct Target {
    rank: u32,
    buffer: Buffer,
}

/// `None` for `MPI_PROC_NULL`.
fn target(
    r: &Rank,
    window: &Window,
    rank: Arg,
    displacement: Arg,
    count: u64,
    datatype: &Rc<Datatype>,
) -> Result<Option<Target>> {
    let Some(target) = window.comm.peer_or_null(rank)? else { return Ok(None) };
    let (member, region) = (window.comm.group.member(target), window.regions[target as usize]);
    rank.require(
        window.begin_access(target),
        mpi::ERR_RMA_SYNC,
        "there is no access epoch for that rank",
    )?;
    // A target on another machine checks for itself.
    let memory_bytes =
        if r.state.is_near(member) { r.state.host.memory_bytes(member) } else { 1 << 32 };
    let (base, bounds) = if window.flavor == mpi::WIN_FLAVOR_DYNAMIC {
        (displacement.address().into(), 0..memory_bytes)
    } else {
        let (start, bounds) = region.locate(displacement.not_negative(mpi::ERR_DISP)? as u32);
        (start, bounds.start..bounds.end.min(memory_bytes))
    };
    match Buffer::within(member, base, count, datatype, bounds) {
        Ok(buffer) => {
            r.state.observe(|observer| {
                let access = observe::Access {
                    target,
                    buffer: buffer.clone(),
                    elements: observe::Elements { datatype: datatype.clone(), count },
                    is_passive: window.holds_lock(Some(target)),
                };
                observer.access(r.id, access);
            });
            Ok(Some(Target { rank: target, buffer }))
        }
        Err(Misfit::TooLong) => Err(Error::new(
            mpi::ERR_COUNT,
            format!("{count} elements at the target hold more bytes than its window"),
        )),
        Err(Misfit::Outside(span)) => {
            let [start, end] =
                [span.start, span.end].map(|address| address - i128::from(region.base));
            Err(displacement.invalid(
                mpi::ERR_RMA_RANGE,
                format_args!(
                    "bytes {start} to {end} are outside rank {target}'s window of {}",
                    region.bytes
                ),
            ))
        }
    }
}

pub struct OneSided {
    window: Rc<Window>,
    target: Option<Target>,
    fetch: Option<Buffer>,
    update: Update,
    /// `None` if it needs no atomicity, so that the origin may do it itself.
    recipe: Option<Recipe>,
}

impl OneSided {
    #[inline(always)]
    fn new(
        window: Rc<Window>,
        target: Option<Target>,
        fetch: Option<Buffer>,
        update: Update,
        recipe: Option<Recipe>,
    ) -> Result<Self> {
        if let Some(Target { buffer, .. }) = &target {
            if let Update::Combine { origin, .. } = &update {
                ensure!(
                    origin.bytes <= buffer.bytes,
                    ERR_TRUNCATE,
                    "the origin has {} bytes, and the target room for {}",
                    origin.bytes,
                    buffer.bytes
                );
            }
            if let Some(result) = &fetch {
                ensure!(
                    buffer.bytes <= result.bytes,
                    ERR_TRUNCATE,
                    "the target has {} bytes, and the origin room for {}",
                    buffer.bytes,
                    result.bytes
                );
            }
        }
        Ok(Self { window, target, fetch, update, recipe })
    }

    /// Does all of it, if that takes nobody else.
    #[inline(always)]
    fn at_once(&mut self, r: &mut Rank) -> bool {
        let Some(Target { rank, buffer }) = &self.target else { return true };
        if let Update::Combine { origin, .. } = &self.update {
            r.traffic.count_sent(origin.bytes);
        }
        self.fetch.as_ref().inspect(|_| r.traffic.count_received(buffer.bytes));
        let is_plain = self.recipe.is_none()
            && self.window.flavor != mpi::WIN_FLAVOR_DYNAMIC
            && r.state.is_near(buffer.rank);
        match (&self.fetch, &self.update) {
            (Some(result), _) if is_plain => buffer.copy_to(r.host(), result),
            (_, Update::Combine { origin, .. }) if is_plain => origin.copy_to(r.host(), buffer),
            _ => {
                let gate = self.window.gate_for_update(*rank);
                if let Update::Combine { origin, kernel, .. } = &self.update
                    && origin.bytes <= MAX_COPIED_BYTES
                    && (gate.is_none() || self.fetch.is_some())
                {
                    let operand = Outgoing::Guest(origin).first(r.host(), origin.bytes);
                    self.update = Update::CombineCopy { operand, kernel };
                }
                let Some(gate) = gate else { return false };
                r.state.access(gate, buffer, self.fetch.as_ref(), &self.update);
            }
        }
        true
    }

    /// Hands it to the target's shard, and gives how many operations are under way there.
    fn ask(self, r: &mut Rank, request: i32) -> u64 {
        let Self { window, target: Some(Target { rank, buffer }), fetch, update, recipe } = self
        else {
            return 0;
        };
        if r.state.is_near(buffer.rank) {
            let checked = window.flavor != mpi::WIN_FLAVOR_DYNAMIC;
            window.ask(
                r,
                rank,
                Question::Access { target: buffer, checked, fetch, update },
                request,
            );
        } else {
            let update = (update, recipe.unwrap_or(Recipe::REPLACE));
            r.access_far(window.comm.context, buffer, fetch, update, request);
        }
        let tally = window.unfinished.borrow_mut().entry(rank).or_default().clone();
        tally.add(r.request(request), 1);
        tally.outstanding.get()
    }
}

impl Operation for OneSided {
    fn handler(&self) -> Option<Rc<Handler>> {
        Some(self.window.comm.handler.clone())
    }

    fn start(mut self, r: &mut Rank, request: i32) -> Result {
        if !self.at_once(r) {
            self.ask(r, request);
        }
        Ok(())
    }

    /// Without a request, the operation is complete when its epoch ends.
    #[inline(always)]
    fn run_blocking(mut self, r: &mut Rank, _: StatusOut) -> Result<Flow> {
        if self.at_once(r) {
            return Ok(Flow::DONE);
        }
        let (window, target) =
            (self.window.clone(), self.target.as_ref().map(|target| target.rank));
        let request = r.requests.insert(crate::request::Request::new(Owner::Engine, None))?;
        let unfinished = self.ask(r, request);
        r.abandon(request);
        if unfinished < MAX_UNFINISHED {
            Ok(Flow::DONE)
        } else {
            r.later(async move |task| window.settle(&task, target).await)
        }
    }
}

pub fn put(
    r: &mut Rank,
    origin: Data,
    rank: Arg,
    displacement: Arg,
    count: u64,
    datatype: Committed,
    window: Rc<Window>,
) -> Result<OneSided> {
    let update = Update::Combine { origin: origin.buffer(r)?, kernel: REPLACE, element_bytes: 1 };
    let target = target(r, &window, rank, displacement, count, &datatype.0)?;
    OneSided::new(window, target, None, update, None)
}

pub fn get(
    r: &mut Rank,
    origin: Data,
    rank: Arg,
    displacement: Arg,
    count: u64,
    datatype: Committed,
    window: Rc<Window>,
) -> Result<OneSided> {
    let (result, target) =
        (origin.buffer(r)?, target(r, &window, rank, displacement, count, &datatype.0)?);
    OneSided::new(window, target, Some(result), Update::None, None)
}

fn combining(r: &Rank, origin: Data, op: Arg, at_target: &Datatype) -> Result<(Update, Recipe)> {
    let (buffer, own) = (origin.buffer(r)?, origin.datatype.committed(r)?);
    let (kernel, basic) = match op.value as i32 {
        mpi::REPLACE => (REPLACE, own.uniform),
        _ => match Combiner::new(r, op, origin)? {
            Combiner::BuiltIn { kernel, basic, .. } => (kernel, Some(basic)),
            Combiner::Nothing => return Ok((Update::None, Recipe::REPLACE)),
            Combiner::User { .. } => {
                return Err(
                    op.invalid_handle(Handle::Op, "one-sided calls take only built-in operations")
                );
            }
        },
    };
    let meaning = |datatype: &Datatype| datatype.uniform.map(|basic| (basic.class, basic.size));
    ensure!(
        buffer.bytes == 0 || meaning(own) == meaning(at_target),
        ERR_TYPE,
        "origin and target must be made of one and the same basic type"
    );
    let (datatype, element_bytes) =
        basic.map_or((mpi::BYTE, 1), |basic| (basic.handle, basic.size));
    Ok((
        Update::Combine { origin: buffer, kernel, element_bytes },
        Recipe { op: op.value as i32, datatype },
    ))
}

pub fn accumulate(
    r: &mut Rank,
    origin: Data,
    rank: Arg,
    displacement: Arg,
    count: u64,
    datatype: Committed,
    op: Arg,
    window: Rc<Window>,
) -> Result<OneSided> {
    let (update, recipe) = combining(r, origin, op, &datatype.0)?;
    let target = target(r, &window, rank, displacement, count, &datatype.0)?;
    OneSided::new(window, target, None, update, Some(recipe))
}

pub fn get_accumulate(
    r: &mut Rank,
    origin: Data,
    result: Data,
    rank: Arg,
    displacement: Arg,
    count: u64,
    datatype: Committed,
    op: Arg,
    window: Rc<Window>,
) -> Result<OneSided> {
    let (update, recipe) = if op.is(mpi::NO_OP) {
        // Pieces for another machine must not cut an element in two.
        let datatype = datatype.0.uniform.map_or(mpi::BYTE, |basic| basic.handle);
        (Update::None, Recipe { datatype, ..Recipe::REPLACE })
    } else {
        combining(r, origin, op, &datatype.0)?
    };
    let (result, target) =
        (result.buffer(r)?, target(r, &window, rank, displacement, count, &datatype.0)?);
    OneSided::new(window, target, Some(result), update, Some(recipe))
}

fn single(start: Arg, datatype: Arg) -> Data {
    Data { start, count: start.with(1), datatype }
}

pub fn fetch_and_op(
    r: &mut Rank,
    origin: Arg,
    result: Arg,
    datatype: Arg,
    rank: Arg,
    displacement: Arg,
    op: Arg,
    window: Rc<Window>,
) -> Result<Flow> {
    let (origin, result, datatype) =
        (single(origin, datatype), single(result, datatype), datatype.decode(r)?);
    get_accumulate(r, origin, result, rank, displacement, 1, datatype, op, window)?
        .run_blocking(r, StatusOut::IGNORE)
}

pub fn compare_and_swap(
    r: &mut Rank,
    origin: Arg,
    compare: Arg,
    result: Arg,
    datatype: Arg,
    rank: Arg,
    displacement: Arg,
    window: Rc<Window>,
) -> Result<Flow> {
    let basic = crate::datatype::Basic::of(datatype.value as i32);
    if !basic.is_some_and(|basic| {
        matches!(basic.class, Class::Signed | Class::Unsigned | Class::Logical | Class::Byte)
    }) {
        return Err(datatype.invalid_handle(
            Handle::Datatype,
            "it must be a predefined integer, logical or byte type",
        ));
    }
    let [origin, compare, result] =
        [origin, compare, result].map(|start| single(start, datatype).buffer(r));
    let update = Update::SwapIfEqual {
        replacement: origin?.to_vec(r.host()),
        expected: compare?.to_vec(r.host()),
    };
    let (result, target) =
        (result?, target(r, &window, rank, displacement, 1, datatype.committed(r)?)?);
    OneSided::new(window, target, Some(result), update, Some(Recipe::REPLACE))?
        .run_blocking(r, StatusOut::IGNORE)
}
