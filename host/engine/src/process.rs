//! Everything that MPI keeps for one rank.

use crate::budget::{Budget, Charge};
use crate::calls::buffered::Pool;
use crate::config::Config;
use crate::datatype::Datatype;
use crate::handles::{Kind, Table};
use crate::mpi;
use crate::objects::*;
use crate::protocol::{Exposure, Key, Mailbox, Message};
use crate::request::Request;
use crate::task::Errand;
use foldhash::HashMap;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifecycle {
    Uninitialized,
    Initialized,
    Finalized,
}

/// What a rank has sent and received, inside collectives too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub messages_sent: u64,
    pub bytes_sent: u64,
    pub messages_received: u64,
    pub bytes_received: u64,
}

impl Traffic {
    #[inline]
    pub(crate) fn count_sent(&mut self, bytes: u32) {
        self.messages_sent += 1;
        self.bytes_sent += u64::from(bytes);
    }

    #[inline]
    pub(crate) fn count_received(&mut self, bytes: u32) {
        self.messages_received += 1;
        self.bytes_received += u64::from(bytes);
    }
}

/// What a message touches comes first. With thousands of ranks, each cache line is a miss.
#[repr(C)]
pub struct Process {
    pub lifecycle: Lifecycle,
    /// Whether the driver was told to wait, and has yet to be told to resume.
    pub waiting: bool,
    /// Whether a message's arrival wakes the rank.
    pub probing: bool,
    /// Counts for [`crate::state::Rank::perhaps_polled`].
    pub repeats: u8,
    pub credit_bytes: u32,
    /// The rank wakes when `awaited` more of the requests that carry `wait_serial` complete.
    pub wait_serial: u32,
    pub awaited: u32,
    pub sends: u64,
    pub world: Rc<Comm>,
    pub errands: VecDeque<Errand>,
    pub traffic: Traffic,
    pub requests: Table<Request>,
    pub mailbox: Mailbox,
    pub comms: Table<Option<Rc<Comm>>>,
    pub datatypes: Table<Rc<Datatype>>,
    pub rare: Box<Rare>,
}

pub struct Rare {
    pub own: Rc<Comm>,
    pub contexts_made: u64,
    pub thread_level: i32,
    pub clock_reads: u32,
    /// Whether the rank ever started a generalized request.
    pub has_generalized: bool,
    /// What its latest blocking probe waited for.
    pub probed: Option<Key>,
    pub tool_sessions: u64,
    pub errhandlers: Table<Rc<UserHandler>>,
    pub files: Table<Rc<File>>,
    pub groups: Table<Group>,
    pub infos: Table<Info>,
    pub keyvals: Table<Rc<Keyval>>,
    pub messages: Table<(Message, Rc<Handler>)>,
    pub ops: Table<UserOp>,
    pub sessions: Table<Rc<Session>>,
    pub windows: Table<Rc<Window>>,
    /// Names and attributes, by their object's handle.
    pub decorations: HashMap<i32, Decoration>,
    /// Buffers for buffered sends, by their object's handle.
    pub pools: HashMap<i32, Pool>,
    /// The target's side of each window and file.
    pub exposures: HashMap<Context, Exposure>,
    /// How many partitioned requests were made, by context, peer, tag and direction.
    pub partitioned: HashMap<(Context, u32, i32, bool), (u8, Charge)>,
    /// The handler of `MPI_FILE_NULL`, which new files inherit.
    pub file_default: Rc<Handler>,
    /// The class and the text of each error code that the program added.
    pub error_codes: BTreeMap<i32, (i32, Vec<u8>, Charge)>,
    /// The latest error of each class that the program was handed.
    pub recent_errors: HashMap<i32, String>,
    /// Memory from `MPI_Alloc_mem`, by address.
    pub allocations: HashMap<u32, Charge>,
    /// Where the guest can read the predefined attributes, once it has asked for one.
    pub attributes_address: Option<u32>,
    /// What a Fortran layer has told about itself.
    pub fortran_info: Option<Info>,
    pub fortran_booleans: HashMap<i32, [Vec<u8>; 2]>,
    /// Types from `MPI_Type_create_f90_*`, by combiner, precision and range.
    pub fortran_types: HashMap<[i64; 3], i32>,
}

impl Process {
    pub fn new(rank: u32, config: &Config, budget: &Rc<Budget>) -> Self {
        let predefined = |handle, context, group, rank| {
            let comm = Comm::new(
                context,
                group,
                rank,
                None,
                Errhandler::Predefined(mpi::ERRORS_ARE_FATAL),
            );
            comm.handler.object.set(handle);
            Rc::new(comm)
        };
        let limit = config.limits.handles;
        Self {
            lifecycle: Lifecycle::Uninitialized,
            waiting: false,
            probing: false,
            repeats: 0,
            credit_bytes: config.tuning.credit_bytes,
            wait_serial: 0,
            awaited: 0,
            sends: 0,
            world: predefined(
                mpi::COMM_WORLD,
                Context::WORLD,
                Group::range(0, config.placement.ranks()),
                rank,
            ),
            errands: VecDeque::new(),
            traffic: Traffic::default(),
            requests: Table::new(Kind::Request, limit, budget),
            mailbox: Mailbox::default(),
            comms: Table::new(Kind::Comm, limit, budget),
            datatypes: Table::new(Kind::Datatype, limit, budget),
            rare: Box::new(Rare {
                own: predefined(mpi::COMM_SELF, Context::SELF, Group::range(rank, 1), 0),
                contexts_made: Context::FIRST_SERIAL,
                thread_level: mpi::THREAD_SINGLE,
                clock_reads: 0,
                has_generalized: false,
                probed: None,
                tool_sessions: 0,
                errhandlers: Table::new(Kind::Errhandler, limit, budget),
                files: Table::new(Kind::File, limit, budget),
                groups: Table::new(Kind::Group, limit, budget),
                infos: Table::new(Kind::Info, limit, budget),
                keyvals: Table::new(Kind::Keyval, limit, budget),
                messages: Table::new(Kind::Message, limit, budget),
                ops: Table::new(Kind::Op, limit, budget),
                sessions: Table::new(Kind::Session, limit, budget),
                windows: Table::new(Kind::Window, limit, budget),
                decorations: HashMap::default(),
                pools: HashMap::default(),
                exposures: HashMap::default(),
                partitioned: HashMap::default(),
                file_default: Handler::new(
                    mpi::FILE_NULL,
                    Errhandler::Predefined(mpi::ERRORS_RETURN),
                ),
                error_codes: BTreeMap::new(),
                recent_errors: HashMap::default(),
                allocations: HashMap::default(),
                attributes_address: None,
                fortran_info: None,
                fortran_booleans: HashMap::default(),
                fortran_types: HashMap::default(),
            }),
        }
    }
}
