//! How ranks agree on a new communicator.
//!
//! One rank decides on the context and the groups together and tells the rest. So all holders of a
//! context agree on its members, whatever arguments they passed, and meetings rely on that.

use super::Team;
use crate::error::{Error, Result};
use crate::mpi;
use crate::objects::{Comm, Context, Errhandler, Group};
use crate::state::Rank;
use std::collections::BTreeMap;

pub struct Blueprint {
    pub context: Context,
    pub group: Group,
    pub remote: Option<Group>,
}

fn disagreement() -> Error {
    Error::new(mpi::ERR_OTHER, "the ranks disagree about the communicator to make")
}

impl Rank<'_> {
    pub fn new_context(&mut self) -> Context {
        self.rare.contexts_made += 1;
        Context::new(self.id, self.rare.contexts_made)
    }

    pub fn decode_group(&self, words: &mut &[u64]) -> Option<Group> {
        Group::decode(&self.state.budget, self.state.config.placement.ranks(), words)
    }
}

impl Blueprint {
    pub fn encode(&self) -> Vec<u64> {
        let mut words = vec![self.context.0];
        [&self.group].into_iter().chain(&self.remote).for_each(|group| group.encode(&mut words));
        words
    }

    pub fn decode(r: &Rank, mut words: &[u64]) -> Option<Self> {
        let context = Context(*words.split_off_first()?);
        Some(Self {
            context,
            group: r.decode_group(&mut words)?,
            remote: r.decode_group(&mut words),
        })
    }

    pub fn build(self, r: &Rank, session: i32, errhandler: Errhandler) -> Result<Comm> {
        let rank = self.group.rank_of(r.id).ok_or_else(disagreement)?;
        Ok(Comm::new(self.context, self.group.in_session(session), rank, self.remote, errhandler))
    }
}

impl Team {
    /// In an intercommunicator, whether the own group is the one that decides.
    pub fn leads(&self) -> bool {
        self.group.member(0) <= self.peers.member(0)
    }

    /// A new context for the team's own groups.
    pub async fn duplicate(&self) -> Result<Blueprint> {
        let own =
            if self.rank == 0 { vec![self.task.with(|r| r.new_context()).0] } else { Vec::new() };
        let theirs = self.trade_words(&own).await;
        let shared = self.share_words(0, if self.leads() { &own } else { &theirs }).await;
        let context = Context(*shared.first().ok_or_else(disagreement)?);
        Ok(Blueprint {
            context,
            group: self.group.clone(),
            remote: self.is_inter.then(|| self.peers.clone()),
        })
    }

    /// Gives the own group what one of its members has decided.
    pub async fn adopt(&self, leader: u32, decided: Option<Blueprint>) -> Result<Blueprint> {
        let words =
            self.share_words(leader, &decided.map_or_default(|blueprint| blueprint.encode())).await;
        self.task.with(|r| Blueprint::decode(r, &words)).ok_or_else(disagreement)
    }

    /// A new context for a group that each member has named for itself. Their trees may differ, and
    /// could bring one member the context twice, so each hears from the first directly.
    pub async fn found(&self) -> Result<Blueprint> {
        let decide = |r: &mut Rank| {
            Blueprint { context: r.new_context(), group: self.group.clone(), remote: None }.encode()
        };
        let decided = if self.rank == 0 { self.task.with(decide) } else { Vec::new() };
        let words = self.scatter_words(|_| decided.clone()).await;
        self.task.with(|r| Blueprint::decode(r, &words)).ok_or_else(disagreement)
    }

    /// The communicator of the members with the rank's colour, ordered by key.
    pub async fn split(&self, color: Option<u32>, key: i32) -> Result<Option<Blueprint>> {
        let _scratch =
            self.reserve(if self.rank == 0 { 256 * u64::from(self.size()) } else { 0 })?;
        let wish: Vec<u64> =
            color.into_iter().flat_map(|color| [color.into(), key as u64]).collect();
        let wishes = self.gather_words(&wish).await;
        let mut members: BTreeMap<u64, Vec<(i64, u32)>> = BTreeMap::new();
        for (member, wish) in self.group.members().zip(&wishes) {
            if let [color, key] = wish[..] {
                members.entry(color).or_default().push((key as i64, member));
            }
        }
        let mut plans = BTreeMap::new();
        for (color, mut members) in members {
            members.sort_by_key(|&(key, _)| key);
            let members = members.into_iter().map(|(_, member)| member).collect();
            let (context, group) =
                self.task.with(|r| (r.new_context(), Group::new(&r.state.budget, members)));
            plans.insert(color, Blueprint { context, group: group?, remote: None });
        }
        if self.is_inter {
            plans = self.pair_up(plans).await;
        }
        let plan_of =
            |member: u32| wishes[member as usize].first().and_then(|color| plans.get(color));
        let words =
            self.scatter_words(|member| plan_of(member).map_or_default(Blueprint::encode)).await;
        Ok(self.task.with(|r| Blueprint::decode(r, &words)))
    }

    /// Keeps the colours that both groups have, and gives each the other's members.
    async fn pair_up(&self, mut plans: BTreeMap<u64, Blueprint>) -> BTreeMap<u64, Blueprint> {
        let mut words = Vec::new();
        for (&color, plan) in &plans {
            words.extend([color, plan.context.0]);
            plan.group.encode(&mut words);
        }
        let theirs = self.trade_words(&words).await;
        let (mut rest, mut paired) = (&theirs[..], BTreeMap::new());
        while let Some(&[color, context]) = rest.split_off(..2)
            && let Some(remote) = self.task.with(|r| r.decode_group(&mut rest))
        {
            if let Some(plan) = plans.remove(&color) {
                let context = if self.leads() { plan.context } else { Context(context) };
                paired.insert(color, Blueprint { context, remote: Some(remote), ..plan });
            }
        }
        paired
    }
}
