//! Which functions to call, and what to call first so that they find something to work on.

use super::guest::{Guest, Token, uses_up};
use crate::harness::random::{below, one_in, pick};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use wasmpi_abi::{Form, Handle, functions};

pub fn index_of(name: &str) -> usize {
    wasmpi_abi::function_index(name).unwrap_or_else(|| panic!("{name} is in the table"))
}

/// The functions of each section. The tool interface, which does little, counts as one.
static SECTIONS: LazyLock<Vec<Vec<usize>>> = LazyLock::new(|| {
    let mut sections = BTreeMap::<_, Vec<_>>::new();
    for (index, function) in functions().iter().enumerate() {
        let is_minor = function.section.contains("::") || !function.is_supported();
        sections.entry(if is_minor { "tools" } else { function.section }).or_default().push(index);
    }
    sections.into_values().collect()
});

/// The functions that make each kind of token.
static MAKERS: LazyLock<BTreeMap<Token, Vec<usize>>> = LazyLock::new(|| {
    let mut makers = BTreeMap::<_, Vec<_>>::new();
    for (index, function) in functions().iter().enumerate() {
        let is_real = function.is_supported() && !function.section.contains("::");
        let made = (0..function.parameters.len()).filter_map(|at| Token::made_by(function, at));
        made.filter(|_| is_real).for_each(|token| makers.entry(token).or_default().push(index));
    }
    makers
});

/// A job dwells on a few sections, since bugs need several related calls.
pub struct Interests(Vec<usize>);

impl Interests {
    pub fn new(random: &mut Rng) -> Self {
        Self((0..random.u32(1..6)).map(|_| below(random, SECTIONS.len())).collect())
    }

    pub fn function(&self, random: &mut Rng) -> usize {
        /// The calls that have short cuts of their own, or that most others build on.
        const BUSY: [&str; 10] = [
            "MPI_Allreduce",
            "MPI_Barrier",
            "MPI_Comm_dup",
            "MPI_Irecv",
            "MPI_Isend",
            "MPI_Recv",
            "MPI_Send",
            "MPI_Start",
            "MPI_Type_dup",
            "MPI_Wait",
        ];
        let section = match random.u32(..16) {
            0 | 1 => below(random, SECTIONS.len()),
            2 => return index_of(pick(random, &BUSY)),
            3 | 4 => {
                let function = index_of(pick(random, &BUSY));
                return sibling(random, function);
            }
            _ => pick(random, &self.0),
        };
        pick(random, &SECTIONS[section])
    }
}

/// Any function of the same section.
pub fn sibling(random: &mut Rng, function: usize) -> usize {
    pick(random, SECTIONS.iter().find(|section| section.contains(&function)).expect("a section"))
}

/// A function with which a callback can pull something away under the call that it is in.
pub fn interference(random: &mut Rng, outer: usize) -> usize {
    let tokens = |index: usize| functions()[index].parameters.iter().filter_map(Token::of);
    let is_rival = |&index: &usize| {
        tokens(index).any(|token| tokens(outer).any(|own| own == token))
            && uses_up(&functions()[index])
    };
    let rivals = (0..functions().len()).filter(is_rival);
    let all: Vec<_> = rivals.chain([outer, outer, index_of("MPI_Waitall")]).collect();
    pick(random, &all)
}

/// The calls for all ranks to make before `function`, with plausible arguments.
pub fn preparations(random: &mut Rng, guest: &Guest, function: usize) -> Vec<usize> {
    let function = &functions()[function];
    let has = |name| function.parameters.iter().any(|parameter| parameter.name == name);
    let mut calls = Vec::new();
    for (index, parameter) in function.parameters.iter().enumerate() {
        let taken = Token::of(parameter).filter(|_| Token::made_by(function, index).is_none());
        let Some((&token, makers)) = taken.and_then(|token| MAKERS.get_key_value(&token)) else {
            continue;
        };
        let has_predefined = [Handle::Comm, Handle::Datatype, Handle::Info, Handle::Op]
            .into_iter()
            .any(|kind| token == Token::handle(kind));
        let is_lacking = guest.live(token).is_empty() && (!has_predefined || one_in(random, 3));
        if is_lacking || one_in(random, 16) {
            calls.extend((token == Token::handle(Handle::Message)).then(|| index_of("MPI_Isend")));
            calls.push(pick(random, makers));
        }
    }
    let helpful: &[&[&str]] = match (function.section, function.row) {
        ("one_sided", _) => &[&["MPI_Win_fence"], &["MPI_Win_lock_all"], &["MPI_Win_attach"], &[]],
        ("neighbor" | "cartesian" | "graph", _) => &[
            &["MPI_Cart_create"],
            &["MPI_Graph_create"],
            &["MPI_Dist_graph_create_adjacent"],
            &[],
            &[],
        ],
        ("partitioned", _) => {
            &[&["MPI_Precv_init", "MPI_Start", "MPI_Psend_init", "MPI_Start"], &[]]
        }
        ("completion", _) => {
            &[&["MPI_Irecv", "MPI_Isend"], &["MPI_Grequest_start", "MPI_Grequest_complete"], &[]]
        }
        ("buffered", _) => &[&["MPI_Buffer_attach", "MPI_Bsend"], &[]],
        ("file_access", _) => &[&["MPI_File_set_view"], &[], &[], &[]],
        ("attributes", _) => {
            &[&["MPI_Comm_dup"], &["MPI_Comm_set_attr"], &["MPI_Comm_free"], &[], &[]]
        }
        ("collective" | "reduction" | "pack" | "status", _) if one_in(random, 4) => {
            &[&["MPI_Type_vector"], &["MPI_Type_create_struct"], &["MPI_Type_create_resized"]]
        }
        (_, "Bsend") => &[&["MPI_Buffer_attach"], &[]],
        (_, "Win_complete" | "Win_wait" | "Win_test") => &[&["MPI_Win_post", "MPI_Win_start"], &[]],
        _ if function.form != Form::Blocking && function.form != Form::Plain => &[&[]],
        _ if has("source") && !has("dest") => &[&["MPI_Isend"]],
        _ if has("dest") && !has("source") => &[&["MPI_Irecv"]],
        _ => &[&[]],
    };
    calls.extend(pick(random, helpful).iter().map(|name| index_of(name)));
    calls
}

/// Builds what is otherwise built on first use, where it would look like a leak.
pub fn build_tables() {
    LazyLock::force(&SECTIONS);
    LazyLock::force(&MAKERS);
    LazyLock::force(&super::values::CONSTANTS);
}
