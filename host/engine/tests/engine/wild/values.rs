//! Values for a parameter, chosen by its kind and its name: plausible ones, and wild ones.

use super::guest::{DATA, Guest, Token};
use crate::harness::random::{below, one_in, pick};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use wasmpi_abi::{Handle, Kind, Parameter};
use wasmpi_engine::mpi;

/// What the buffers of one call mostly have in common, without which few collectives would match.
#[derive(Clone, Copy)]
pub struct Shape {
    count: i64,
    datatype: i64,
}

impl Shape {
    pub fn new(random: &mut Rng, guest: &Guest) -> Self {
        Self { count: count(random), datatype: handle(random, guest, Handle::Datatype) }
    }
}

fn count(random: &mut Rng) -> i64 {
    pick(random, &[0, 1, 1, 1, 2, 2, 3, 3, 4, 7, 40, 600])
}

/// The constants by name, and by C type.
pub static CONSTANTS: LazyLock<BTreeMap<&str, Vec<i64>>> = LazyLock::new(|| {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for constant in wasmpi_abi::constants() {
        for key in [&constant.name, constant.c_type] {
            all.entry(key).or_default().push(constant.value);
        }
    }
    all
});

fn constant_of(random: &mut Rng, kind: Handle) -> i64 {
    pick(random, &CONSTANTS[kind.c_type()])
}

fn named(random: &mut Rng, prefix: &str) -> i64 {
    let all = CONSTANTS.range(prefix..).take_while(|(name, _)| name.starts_with(prefix));
    let values: Vec<_> = all.map(|(_, values)| values[0]).collect();
    pick(random, &values)
}

/// Mostly the newest, so that calls build on each other.
fn recent(random: &mut Rng, guest: &Guest, token: Token) -> Option<i64> {
    let (live, age) = (guest.live(token), pick(random, &[0, 0, 0, 0, 1, 1, 2, 3, 5, 11]));
    live.iter().rev().cycle().nth(age).map(|&value| value.into())
}

fn handle(random: &mut Rng, guest: &Guest, kind: Handle) -> i64 {
    let usual: &[i32] = match kind {
        Handle::Comm => &[mpi::COMM_WORLD, mpi::COMM_WORLD, mpi::COMM_WORLD, mpi::COMM_SELF],
        Handle::Datatype => &[mpi::INT, mpi::INT, mpi::BYTE, mpi::DOUBLE, mpi::SHORT_INT],
        Handle::Errhandler => &[mpi::ERRORS_RETURN],
        Handle::Op => &[mpi::SUM, mpi::MAX, mpi::MAXLOC, mpi::REPLACE],
        _ => &[],
    };
    let prefers_made = if usual.is_empty() { !one_in(random, 12) } else { random.bool() };
    match recent(random, guest, Token::handle(kind)) {
        Some(made) if prefers_made => made,
        _ if usual.is_empty()
            || matches!(kind, Handle::Datatype | Handle::Op) && one_in(random, 4) =>
        {
            constant_of(random, kind)
        }
        _ => pick(random, usual).into(),
    }
}

/// A value that a correct program might pass, as the element at `index` if there are several.
pub fn plausible(
    random: &mut Rng,
    guest: &Guest,
    shape: Shape,
    parameter: &Parameter,
    index: i64,
) -> i64 {
    let (rank, ranks) = (i64::from(guest.rank), i64::from(guest.ranks));
    match (parameter.kind, parameter.name) {
        (Kind::Handle(Handle::Datatype), _) if !parameter.array && !one_in(random, 8) => {
            shape.datatype
        }
        (Kind::Handle(Handle::Request), _) if parameter.array => {
            let live = guest.live(Token::handle(Handle::Request));
            live.iter().rev().nth(index as usize).map_or(mpi::REQUEST_NULL, |&live| live).into()
        }
        (Kind::Handle(kind), _) => handle(random, guest, kind),
        (Kind::Callback(_), _) => pick(random, &[0, 1, 2, 2, 2, 2]),
        (Kind::Count, _) if !one_in(random, 8) => shape.count,
        (Kind::Count, _) => count(random),
        (Kind::Displacement, _) if parameter.array => index * shape.count,
        (Kind::Void, "base") if one_in(random, 3) => {
            recent(random, guest, Token::Memory).unwrap_or(0)
        }
        (Kind::Void, "sendbuf" | "recvbuf") if one_in(random, 10) => mpi::IN_PLACE.into(),
        (Kind::Void, "base") => DATA.start.into(),
        (Kind::Void, _) => (random.u32(DATA) & !0xff).into(),
        (Kind::Rank, "dest" | "source") if one_in(random, 10) => mpi::PROC_NULL.into(),
        (Kind::Rank, "source") if one_in(random, 3) => mpi::ANY_SOURCE.into(),
        (Kind::Rank, "source") => (rank + ranks - 1) % ranks,
        (Kind::Rank, "dest") => (rank + 1) % ranks,
        (Kind::Rank, "root") if one_in(random, 6) => {
            [mpi::ROOT, 0, mpi::PROC_NULL, 0][guest.rank as usize % 4].into()
        }
        (Kind::Rank, _) if random.bool() => 0,
        (Kind::Rank, _) => random.i64(0..ranks),
        (Kind::Tag, _) => one_in(random, 12).into(),
        (Kind::Range, _) => [0, random.i64(0..ranks), random.i64(1..3)][index as usize % 3],
        (Kind::Span, "size" | "insize" | "outsize") => 8192,
        (Kind::Span, _) => pick(random, &[0, 1, 4, 8, 8, 16, 24, 64, -8]) * (index + 1),
        _ => by_name(random, guest, parameter, index),
    }
}

fn by_name(random: &mut Rng, guest: &Guest, parameter: &Parameter, index: i64) -> i64 {
    let (rank, ranks) = (i64::from(guest.rank), i64::from(guest.ranks));
    let made = Token::of(parameter).and_then(|token| recent(random, guest, token));
    match parameter.name {
        _ if made.is_some() && !one_in(random, 5) => made.unwrap_or(0),
        "comm_keyval" | "keyval" => random.i32(mpi::TAG_UB..=mpi::UNIVERSE_SIZE).into(),
        "win_keyval" => random.i32(mpi::WIN_BASE..=mpi::WIN_MODEL).into(),
        "amode" if one_in(random, 4) => random.i64(0..512),
        "amode" => (mpi::MODE_CREATE | mpi::MODE_RDWR).into(),
        "assert" if one_in(random, 4) => named(random, "MPI_MODE_NO"),
        "assert" => 0,
        "array_of_dargs" if random.bool() => mpi::DISTRIBUTE_DFLT_DARG.into(),
        "array_of_distribs" => named(random, "MPI_DISTRIBUTE_"),
        "lock_type" => named(random, "MPI_LOCK_"),
        "order" => named(random, "MPI_ORDER_"),
        "split_type" => named(random, "MPI_COMM_TYPE_"),
        "typeclass" => named(random, "MPI_TYPECLASS_"),
        "whence" => named(random, "MPI_SEEK_"),
        "color" => pick(
            random,
            &[0, rank % 2, rank % 2, rank / 2, [0, mpi::UNDEFINED.into()][rank as usize % 2]],
        ),
        "key" | "high" => pick(random, &[0, -rank, rank % 2]),
        "ranks" | "ranks1" | "edges" => index % ranks,
        "sources" => (rank + ranks - 1) % ranks,
        "destinations" => (rank + 1) % ranks,
        "index" => index + 1,
        "dims" => pick(random, &[0, 1, 1, 2, if index == 0 { ranks } else { 1 }]),
        "array_of_sizes" | "array_of_gsizes" => random.i64(4..9),
        "array_of_psizes" | "disp_unit" => pick(random, &[1, 1, 1, 2]),
        "size" if parameter.kind == Kind::Int => pick(random, &[1, 1, 2, 4, 8]),
        "size" | "insize" | "outsize" => pick(random, &[0, 600, 8192, 8192]),
        name if name.starts_with("max") => 8,
        _ => pick(random, &[0, 1, 1, 1, 2, 2, 3]),
    }
}

pub fn text(random: &mut Rng, parameter: &Parameter) -> &'static str {
    let texts: &[&str] = match parameter.name {
        "datarep" => &["native", "external32", "external32", "internal"],
        "pset_name" => &["mpi://WORLD", "mpi://SELF"],
        "key" => &["a", "b", "no_locks", "mpi_assert_no_any_tag", "thread_level", "mpi_pset_name"],
        _ => &["true", "true", "7", "mpi://WORLD"],
    };
    pick(random, texts)
}

/// A number at the edge of something, a stale or forged handle, or any constant.
pub fn wild(random: &mut Rng, guest: &Guest, kind: Kind, is_wide: bool) -> i64 {
    let bits = if is_wide { 64 } else { 32 };
    let is_handle = matches!(kind, Kind::Handle(_));
    let value = match random.u32(..10) {
        0..6 if is_handle => {
            i64::from(pick(random, &guest.seen)) + pick(random, &[0, 0, 0, 1, 2, -1])
        }
        6..9 if is_handle => {
            let kind = pick(random, &Handle::ALL);
            constant_of(random, kind)
        }
        0 => wasmpi_abi::constants()[below(random, wasmpi_abi::constants().len())].value,
        1 | 2 => random.i64(-4..12),
        3 => (i64::MAX >> (64 - bits)).wrapping_add(random.i64(-1..3)),
        4 => random.i64(..) >> random.u32(..64),
        5 => random.i64(0..guest.memory_bytes()),
        _ => {
            let power = (1_i64 << random.u32(..bits)).wrapping_add(pick(random, &[-1, 0, 0, 1]));
            if one_in(random, 4) { power.wrapping_neg() } else { power }
        }
    };
    if is_wide { value } else { (value as i32).into() }
}

/// A sentinel, an address at an end of memory or of the address space, or any address in memory.
pub fn wild_pointer(random: &mut Rng, guest: &Guest) -> i64 {
    let end = guest.memory_bytes();
    let near_end = end - random.i64(-1..40);
    let anywhere = random.i64(0..end);
    pick(random, &[0, 0, 1, 2, 10, 11, end, near_end, near_end, anywhere, -1, -4, i32::MIN.into()])
}
