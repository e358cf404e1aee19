//! Ordered sets of ranks.

use crate::budget::{Budget, Charge};
use crate::error::Result;
use foldhash::HashMap;
use std::rc::Rc;

/// Members are ranks in `MPI_COMM_WORLD`. Evenly spaced ones take no memory, which keeps the
/// usual communicators as cheap in a job of 10,000 as in a job of two.
#[derive(Clone, Default)]
pub struct Group {
    first: u32,
    step: u32,
    size: u32,
    listed: Option<Rc<(Vec<u32>, Charge)>>,
    /// The handle of the session that the group descends from, or 0.
    pub session: i32,
}

impl Group {
    pub fn range(first: u32, size: u32) -> Self {
        Self { first, step: 1, size, ..Self::default() }
    }

    /// The members must be distinct.
    pub fn new(budget: &Rc<Budget>, members: Vec<u32>) -> Result<Self> {
        let (first, size) = (members.first().copied().unwrap_or(0), members.len() as u32);
        let step = members.get(1).map_or(1, |second| second.wrapping_sub(first));
        let mut group = Self { first, step, size, ..Self::default() };
        if !group.members().eq(members.iter().copied()) {
            let charge = budget.charge(4 * u64::from(size))?;
            group.listed = Some(Rc::new((members, charge)));
        }
        Ok(group)
    }

    pub fn in_session(self, session: i32) -> Self {
        Self { session, ..self }
    }

    #[inline]
    pub fn size(&self) -> u32 {
        self.size
    }

    #[inline]
    pub fn member(&self, rank: u32) -> u32 {
        match &self.listed {
            Some(listed) => listed.0[rank as usize],
            None => self.first.wrapping_add(self.step.wrapping_mul(rank)),
        }
    }

    pub fn members(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.size).map(|rank| self.member(rank))
    }

    /// The members, if they are consecutive and ascend.
    #[inline]
    pub fn as_range(&self) -> Option<std::ops::Range<u32>> {
        (self.listed.is_none() && self.step == 1).then_some(self.first..self.first + self.size)
    }

    pub fn rank_of(&self, member: u32) -> Option<u32> {
        if self.listed.is_some() {
            return self.members().position(|other| other == member).map(|rank| rank as u32);
        }
        let rank =
            (i64::from(member) - i64::from(self.first)).checked_div((self.step as i32).into())?;
        u32::try_from(rank).ok().filter(|&rank| rank < self.size && self.member(rank) == member)
    }

    /// [`Group::rank_of`] for many questions.
    pub fn ranks(&self) -> impl Fn(u32) -> Option<u32> {
        let index: Option<HashMap<u32, u32>> =
            self.listed.as_ref().map(|_| self.members().zip(0..).collect());
        move |member| {
            index.as_ref().map_or_else(|| self.rank_of(member), |index| index.get(&member).copied())
        }
    }

    /// Appends the group to a message between engines.
    pub fn encode(&self, words: &mut Vec<u64>) {
        let listed = self.listed.as_ref().map_or(&[][..], |listed| &listed.0);
        words.extend([self.first, self.step, self.size, listed.len() as u32].map(u64::from));
        words.extend(listed.iter().map(|&member| u64::from(member)));
    }

    /// Takes a group of a job of `ranks` from the front of a message, if one is there.
    pub fn decode(budget: &Rc<Budget>, ranks: u32, words: &mut &[u64]) -> Option<Self> {
        let &[first, step, size, listed] = words.split_off(..4)? else { return None };
        let mut group =
            Self { first: first as u32, step: step as u32, size: size as u32, ..Self::default() };
        if listed > 0 {
            let members: Vec<_> =
                words.split_off(..listed as usize)?.iter().map(|&word| word as u32).collect();
            group.size = members.len() as u32;
            group.listed = Some(Rc::new((members, budget.record(4 * listed))));
        }
        let last = i64::from(group.first)
            + i64::from(group.step as i32) * (i64::from(group.size.max(1)) - 1);
        let in_job = match group.listed {
            Some(_) => group.members().all(|member| member < ranks),
            None => group.first < ranks && (0..ranks.into()).contains(&last),
        };
        (in_job && group.size <= ranks).then_some(group)
    }
}

impl PartialEq for Group {
    fn eq(&self, other: &Self) -> bool {
        match self.as_range().zip(other.as_range()) {
            Some((own, other)) => own == other,
            None => self.size == other.size && self.members().eq(other.members()),
        }
    }
}
