//! Making communicators.

use super::attributes::{attributes_of, copy_all};
use super::group::filtered;
use super::info::{COMM_HINTS, set_hints};
use super::prelude::*;
use crate::collective::{Blueprint, Team, Topic, collective};
use crate::forms::Background;
use crate::objects::{Context, Errhandler, Lane, Topology};
use std::hash::{DefaultHasher, Hash, Hasher};

/// What a new communicator takes over.
pub struct Heritage {
    errhandler: Errhandler,
    session: i32,
    hints: Option<Hints>,
    topology: Option<Rc<Topology>>,
}

impl Heritage {
    pub fn of(parent: &Comm) -> Self {
        Self {
            errhandler: parent.handler.errhandler(),
            session: parent.group.session,
            hints: None,
            topology: None,
        }
    }

    pub fn with_topology(self, topology: Option<Rc<Topology>>) -> Self {
        Self { topology, ..self }
    }

    fn with_hints(self, hints: Hints) -> Self {
        Self { hints: Some(hints), ..self }
    }

    /// Fills a reserved handle.
    fn settle(self, r: &mut Rank, blueprint: Blueprint, handle: i32) -> Result {
        // Each rank has its own idea of the topology, and the others may not have joined it.
        ensure!(
            self.topology.as_ref().is_none_or(|own| own.shape.fits(blueprint.group.size())),
            ERR_TOPOLOGY,
            "the ranks disagree about the topology to make"
        );
        let comm =
            Comm { topology: self.topology, ..blueprint.build(r, self.session, self.errhandler)? };
        self.hints.map_or(Ok(()), |hints| set_hints(r, &comm, COMM_HINTS, &hints))?;
        comm.handler.object.set(handle);
        r.comms.get_mut(handle).map(|slot| slot.replace(Rc::new(comm)));
        Ok(())
    }

    /// Hands the program the communicator, or `MPI_COMM_NULL`.
    pub fn install(self, task: &Task, blueprint: Option<Blueprint>, out: Out) -> Result {
        task.with(|r| {
            out.set(r, mpi::COMM_NULL);
            let Some(blueprint) = blueprint else { return Ok(()) };
            let handle = r.comms.insert(None)?;
            self.settle(r, blueprint, handle).inspect_err(|_| _ = r.comms.remove(handle))?;
            out.set(r, handle);
            Ok(())
        })
    }
}

/// Runs a collective that has no other form.
pub fn together<W: Future<Output = Result> + 'static>(
    r: &mut Rank,
    comm: Rc<Comm>,
    topic: Topic,
    schedule: impl FnOnce(Team) -> W + 'static,
) -> Result<Flow> {
    collective(comm, topic, schedule).run_blocking(r, StatusOut::IGNORE)
}

pub fn comm_dup(r: &mut Rank, comm: Rc<Comm>, out: Out) -> Result<impl Operation + use<>> {
    comm_dup_with_info(r, comm, Hints(Info::default()), out)
}

pub fn comm_dup_with_info(
    r: &mut Rank,
    comm: Rc<Comm>,
    hints: Hints,
    out: Out,
) -> Result<impl Operation + use<>> {
    let heritage = Heritage::of(&comm).with_hints(hints).with_topology(comm.topology.clone());
    let (old, attributes) = (comm.handle(), attributes_of(r, comm.handle()));
    // The nonblocking form hands out the handle at once, though it is not valid until completion.
    let (new, held_bytes) = (r.comms.insert(None)?, size_of_val(&attributes[..]) as u64);
    out.set(r, new);
    let schedule = async move |team: Team| {
        let blueprint = team.duplicate().await;
        let mut outcome = team.task.with(|r| heritage.settle(r, blueprint?, new));
        if outcome.is_ok() {
            outcome = copy_all(&team.task, attributes, old, new).await;
        }
        outcome.inspect_err(|_| {
            team.task.with(|r| {
                r.comms.remove(new);
                out.set(r, mpi::COMM_NULL);
            });
        })
    };
    collective(comm, Topic::Duplicate, schedule).holding(r, held_bytes)
}

pub fn split(
    r: &mut Rank,
    comm: Rc<Comm>,
    heritage: Heritage,
    color: Option<u32>,
    key: i32,
    out: Out,
) -> Result<Flow> {
    together(r, comm, Topic::Split, async move |team| {
        heritage.install(&team.task, team.split(color, key).await?, out)
    })
}

pub fn comm_split(r: &mut Rank, comm: Rc<Comm>, color: Arg, key: i32, out: Out) -> Result<Flow> {
    let color =
        (!color.is(mpi::UNDEFINED)).then(|| color.not_negative(mpi::ERR_ARG)).transpose()?;
    split(r, comm.clone(), Heritage::of(&comm), color.map(|color| color as u32), key, out)
}

pub fn comm_split_type(
    r: &mut Rank,
    comm: Rc<Comm>,
    kind: Arg,
    key: i32,
    hints: Hints,
    out: Out,
) -> Result<Flow> {
    let asks = |key: &str, value: &str| {
        hints
            .0
            .get(key.as_bytes())
            .is_some_and(|given| given.eq_ignore_ascii_case(value.as_bytes()))
    };
    // Ranks share no memory, and know of no other hardware.
    let color = match kind.value as i32 {
        mpi::COMM_TYPE_SHARED => Some(r.id),
        mpi::COMM_TYPE_HW_GUIDED | mpi::COMM_TYPE_RESOURCE_GUIDED
            if asks("mpi_hw_resource_type", "mpi_shared_memory") =>
        {
            Some(r.id)
        }
        mpi::COMM_TYPE_RESOURCE_GUIDED if asks("mpi_pset_name", "mpi://SELF") => Some(r.id),
        mpi::COMM_TYPE_RESOURCE_GUIDED if asks("mpi_pset_name", "mpi://WORLD") => Some(0),
        mpi::UNDEFINED
        | mpi::COMM_TYPE_HW_UNGUIDED
        | mpi::COMM_TYPE_HW_GUIDED
        | mpi::COMM_TYPE_RESOURCE_GUIDED => None,
        _ => return Err(kind.invalid(mpi::ERR_ARG, "that is no way to split")),
    };
    split(r, comm.clone(), Heritage::of(&comm).with_hints(hints), color, key, out)
}

fn require_subset(group: &Group, comm: &Comm) -> Result {
    let outsiders = filtered(group, &comm.group, false);
    ensure!(
        outsiders.is_empty(),
        ERR_GROUP,
        "rank {} of MPI_COMM_WORLD is in the group but not in the communicator",
        outsiders[0]
    );
    Ok(())
}

pub fn comm_create(r: &mut Rank, comm: Rc<Comm>, group: Group, out: Out) -> Result<Flow> {
    require_subset(&group, &comm)?;
    let rank = group.rank_of(r.id);
    let color = rank.map(|_| if comm.is_inter { 0 } else { group.member(0) });
    split(r, comm.clone(), Heritage::of(&comm), color, rank.unwrap_or(0) as i32, out)
}

/// Runs a schedule among a group that has no communicator yet. A rank outside it gets none.
fn among<W: Future<Output = Result> + 'static>(
    r: &mut Rank,
    group: Group,
    (context, tag): (Context, i32),
    handler: Rc<Handler>,
    out: Out,
    schedule: impl FnOnce(Team) -> W + 'static,
) -> Result<Flow> {
    out.set(r, mpi::COMM_NULL);
    let Some(rank) = group.rank_of(r.id) else { return Ok(Flow::DONE) };
    let work = move |task, request| {
        schedule(Team::new(task, request, context.lane(Lane::Forming), tag, group, rank))
    };
    Background { handler: Some(handler), work }.run_blocking(r, StatusOut::IGNORE)
}

async fn form(team: Team, heritage: Heritage, out: Out) -> Result {
    let blueprint = team.found().await?;
    ensure!(
        blueprint.group == team.group && blueprint.remote.is_none(),
        ERR_GROUP,
        "the ranks passed different groups"
    );
    heritage.install(&team.task, Some(blueprint), out)
}

pub fn comm_create_group(
    r: &mut Rank,
    comm: Rc<Comm>,
    group: Group,
    tag: Arg,
    out: Out,
) -> Result<Flow> {
    comm.require_intra()?;
    require_subset(&group, &comm)?;
    let heritage = Heritage::of(&comm);
    among(r, group, (comm.context, tag.tag()?), comm.handler.clone(), out, move |team| {
        form(team, heritage, out)
    })
}

/// What the calls without a parent communicator have in common.
fn parentless(
    r: &Rank,
    group: &Group,
    name: Arg,
    hints: Hints,
    errhandler: Errhandler,
) -> Result<(Heritage, i32, Rc<Handler>)> {
    let handler = Handler::new(mpi::COMM_NULL, errhandler.clone().suited_to(Handle::Comm)?);
    let mut hasher = DefaultHasher::new();
    name.string(r, mpi::MAX_STRINGTAG_LEN, mpi::ERR_ARG)
        .map_err(|error| error.handled_by(&handler))?
        .hash(&mut hasher);
    Ok((
        Heritage { errhandler, session: group.session, hints: Some(hints), topology: None },
        hasher.finish() as i32 & i32::MAX,
        handler,
    ))
}

pub fn comm_create_from_group(
    r: &mut Rank,
    group: Group,
    name: Arg,
    hints: Hints,
    errhandler: Errhandler,
    out: Out,
) -> Result<Flow> {
    let (heritage, tag, handler) = parentless(r, &group, name, hints, errhandler)?;
    among(r, group, (Context::PARENTLESS, tag), handler, out, move |team| form(team, heritage, out))
}

/// The way from a group's leader to the other's.
struct Bridge {
    context: Context,
    tag: i32,
    /// The rank in `MPI_COMM_WORLD`.
    other: u32,
}

/// Joins the team with another. Only the leader has the bridge.
async fn join(
    team: Team,
    leader: u32,
    bridge: Option<Bridge>,
    heritage: Heritage,
    out: Out,
) -> Result {
    let mut decided = None;
    if let Some(Bridge { context, tag, other }) = bridge {
        let own = Blueprint {
            context: team.task.with(|r| r.new_context()),
            group: team.group.clone(),
            remote: None,
        };
        let leaders = Team::new(
            team.task.clone(),
            team.request,
            context.lane(Lane::Bridge),
            tag,
            Group::range(team.task.rank, 1),
            0,
        );
        let leaders = leaders.facing(Some(Group::range(other, 1)));
        let words = leaders.trade_words(&own.encode()).await;
        decided = team.task.with(|r| Blueprint::decode(r, &words)).map(|theirs| Blueprint {
            context: if leaders.leads() { own.context } else { theirs.context },
            remote: Some(theirs.group),
            ..own
        });
    }
    let blueprint = team.adopt(leader, decided).await?;
    let is_disjoint = blueprint
        .remote
        .as_ref()
        .is_some_and(|remote| filtered(remote, &blueprint.group, true).is_empty());
    ensure!(is_disjoint, ERR_COMM, "the two groups of an intercommunicator may not overlap");
    heritage.install(&team.task, Some(blueprint), out)
}

pub fn intercomm_create(
    r: &mut Rank,
    comm: Rc<Comm>,
    leader: Arg,
    peer_comm: Arg,
    remote_leader: Arg,
    tag: Arg,
    out: Out,
) -> Result<Flow> {
    comm.require_intra()?;
    let (leader, tag, heritage) =
        (comm.peer(leader, mpi::ERR_RANK)?, tag.tag()?, Heritage::of(&comm));
    let mut bridge = None;
    if leader == comm.rank {
        let peers: Rc<Comm> = peer_comm.decode(r)?;
        let other = peers.peers.member(peers.peer(remote_leader, mpi::ERR_RANK)?);
        remote_leader.require(other != r.id, mpi::ERR_RANK, "that is the local leader itself")?;
        bridge = Some(Bridge { context: peers.context, tag, other });
    }
    together(r, comm, Topic::Join, move |team| join(team, leader, bridge, heritage, out))
}

pub fn intercomm_create_from_groups(
    r: &mut Rank,
    group: Group,
    leader: Arg,
    remote: Group,
    remote_leader: Arg,
    name: Arg,
    hints: Hints,
    errhandler: Errhandler,
    out: Out,
) -> Result<Flow> {
    let (heritage, tag, handler) = parentless(r, &group, name, hints, errhandler)?;
    if group.size() == 0 || remote.size() == 0 {
        out.set(r, mpi::COMM_NULL);
        return Ok(Flow::DONE);
    }
    let rank_in = |group: &Group, rank: Arg| {
        rank.below(group.size() as usize, mpi::ERR_RANK).map_err(|error| error.handled_by(&handler))
    };
    let (leader, other) =
        (rank_in(&group, leader)? as u32, remote.member(rank_in(&remote, remote_leader)? as u32));
    let bridge = (group.member(leader) == r.id).then_some(Bridge {
        context: Context::PARENTLESS,
        tag,
        other,
    });
    among(r, group, (Context::PARENTLESS, tag), handler, out, move |team| {
        join(team, leader, bridge, heritage, out)
    })
}

pub fn intercomm_merge(r: &mut Rank, comm: Rc<Comm>, high: bool, out: Out) -> Result<Flow> {
    comm.require_inter()?;
    let heritage = Heritage::of(&comm);
    together(r, comm, Topic::Join, async move |team| {
        let context = team.task.with(|r| r.new_context());
        let mut decided = None;
        if let (0, &[they_are_high, their_context]) =
            (team.rank, &team.trade_words(&[high.into(), context.0]).await[..])
        {
            let comes_first = if u64::from(high) == they_are_high { team.leads() } else { !high };
            let [first, second] =
                if comes_first { [&team.group, &team.peers] } else { [&team.peers, &team.group] };
            let group = team.task.with(|r| {
                Group::new(&r.state.budget, first.members().chain(second.members()).collect())
            })?;
            decided = Some(Blueprint {
                context: if team.leads() { context } else { Context(their_context) },
                group,
                remote: None,
            });
        }
        heritage.install(&team.task, Some(team.adopt(0, decided).await?), out)
    })
}
