//! What a shard holds, and the view of it that one rank's call gets.

use crate::budget::Budget;
use crate::collective::Meetings;
use crate::config::Config;
use crate::datatype::Datatype;
use crate::host::Host;
use crate::objects::Info;
use crate::observe::Observer;
use crate::process::Process;
use crate::protocol::{Far, Intake, Links, Outlet, Vigil};
use crate::task::{Ready, Waiter};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::rc::{Rc, Weak};

pub struct State {
    /// Among all shards of the job.
    pub index: u32,
    pub processes: Processes,
    pub host: Box<dyn Outlet>,
    /// `None` while it is being drained.
    pub inbox: Option<Box<dyn Intake>>,
    pub observer: Option<Rc<dyn Observer>>,
    pub links: Links,
    pub far: Far,
    pub meetings: Meetings,
    /// Tasks that can move.
    pub ready: VecDeque<Ready>,
    /// How many errands the ranks have between them.
    pub errands: usize,
    /// The task that is being polled.
    pub current: Waiter,
    /// Ranks whose calls can move.
    pub woken: VecDeque<u32>,
    /// Whether the shard has one rank, and neither an observer nor a network.
    pub is_solitary: bool,
    pub vigil: Vigil,
    pub predefined: Vec<Option<Rc<Datatype>>>,
    /// `MPI_INFO_ENV`.
    pub environment: Info,
    pub budget: Rc<Budget>,
    pub scratch: Scratch,
    pub config: Config,
    pub this: Weak<RefCell<State>>,
}

/// Room for a chunk on its way, kept so that it need not be allocated and cleared each time.
#[derive(Default)]
pub struct Scratch(Vec<u8>);

impl Scratch {
    /// The length must have a fixed bound. The bytes may be another rank's.
    #[inline]
    pub fn bytes(&mut self, length: u32) -> &mut [u8] {
        // Vectors that straddle cache lines take twice as long to load and store.
        const ALIGNMENT: usize = 64;
        if self.0.len() < length as usize + ALIGNMENT {
            self.0.resize(length as usize + ALIGNMENT, 0);
        }
        let start = self.0.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        &mut self.0[start..][..length as usize]
    }
}

/// The shard's ranks, indexed by their rank in `MPI_COMM_WORLD`.
pub struct Processes {
    first: u32,
    all: Vec<Process>,
    /// How many of them are reached without a frame: all, or none.
    direct: usize,
}

impl Processes {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.all.len()
    }

    #[inline(always)]
    pub fn position(&self, rank: u32) -> usize {
        rank.wrapping_sub(self.first) as usize
    }

    /// Whether the rank is reached without a frame.
    #[inline(always)]
    pub fn holds(&self, rank: u32) -> bool {
        self.position(rank) < self.direct
    }
}

impl std::ops::Index<u32> for Processes {
    type Output = Process;

    #[inline(always)]
    fn index(&self, rank: u32) -> &Process {
        &self.all[self.position(rank)]
    }
}

impl std::ops::IndexMut<u32> for Processes {
    #[inline(always)]
    fn index_mut(&mut self, rank: u32) -> &mut Process {
        let position = self.position(rank);
        &mut self.all[position]
    }
}

impl State {
    pub fn new(
        index: u32,
        config: Config,
        host: Box<dyn Outlet>,
        inbox: Box<dyn Intake>,
    ) -> Rc<RefCell<Self>> {
        let budget = Budget::new(config.limits.host_bytes);
        let ranks = config.placement.ranks_of(index);
        let all = ranks.clone().map(|rank| Process::new(rank, &config, &budget)).collect();
        let direct = if config.tuning.posts_within { 0 } else { ranks.len() };
        Rc::new_cyclic(|this| {
            RefCell::new(Self {
                processes: Processes { first: ranks.start, all, direct },
                host,
                inbox: Some(inbox),
                observer: None,
                links: Links::new(index, &config),
                far: Far::default(),
                index,
                meetings: Meetings::default(),
                ready: VecDeque::new(),
                errands: 0,
                current: Waiter::Nobody,
                woken: VecDeque::new(),
                is_solitary: direct == 1,
                vigil: Vigil::Off,
                predefined: Datatype::all_predefined(),
                environment: environment(&config),
                budget,
                scratch: Scratch::default(),
                config,
                this: this.clone(),
            })
        })
    }

    /// Whether no task can move, and no rank has an errand.
    #[inline(always)]
    pub fn is_quiet(&self) -> bool {
        self.ready.is_empty() && self.errands == 0
    }

    #[inline(always)]
    pub fn rank(&mut self, id: u32) -> Rank<'_> {
        Rank { state: self, id, memory: &[] }
    }
}

fn environment(config: &Config) -> Info {
    let pairs = [
        ("maxprocs", &config.placement.ranks().to_string()[..]),
        ("host", &config.processor_name),
        ("arch", "wasm32"),
    ];
    Info::of(&Budget::new(u64::MAX), pairs).unwrap_or_default()
}

/// One rank's process, with the rest of its shard within reach.
pub struct Rank<'a> {
    pub state: &'a mut State,
    /// The rank in `MPI_COMM_WORLD`.
    pub id: u32,
    /// As much of the rank's memory as the driver lent for this call. The host has the rest.
    pub memory: &'a [Cell<u32>],
}

impl Rank<'_> {
    #[inline(always)]
    pub fn host(&mut self) -> &mut dyn Host {
        &mut *self.state.host
    }

    /// For code that is not inlined. Lending it a copy lets this one stay in registers.
    #[inline(always)]
    pub fn apart(&mut self) -> Rank<'_> {
        Rank { state: self.state, id: self.id, memory: self.memory }
    }

    pub fn budget(&self) -> Rc<Budget> {
        self.state.budget.clone()
    }
}

impl Deref for Rank<'_> {
    type Target = Process;

    #[inline(always)]
    fn deref(&self) -> &Process {
        &self.state.processes[self.id]
    }
}

impl DerefMut for Rank<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Process {
        &mut self.state.processes[self.id]
    }
}
