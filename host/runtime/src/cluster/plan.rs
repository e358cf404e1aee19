//! Checks that all processes mean the same job, and shares out their machines' cores.

use crate::Job;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// What one process was asked to run, and what it has for that.
#[derive(Clone, Serialize, Deserialize)]
pub struct Offer {
    /// Each program's digest.
    programs: Vec<String>,
    ranks: Vec<u32>,
    records: [bool; 2],
    workers: Option<u32>,
    seat: Seat,
}

/// Processes with the same seat share their cores.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Seat {
    boot: String,
    allowed: String,
    cores: u32,
    machine_cores: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    /// The most on each machine.
    pub workers: Vec<u32>,
    pub notice: Option<String>,
}

impl Offer {
    pub fn new(job: &Job, cores: u32) -> Self {
        let read = |path| std::fs::read_to_string(path).unwrap_or_default();
        let status = read("/proc/self/status");
        let allowed = status.lines().find(|line| line.starts_with("Cpus_allowed:"));
        // SAFETY: the call takes no pointers.
        let machine_cores = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) } as u32;
        let boot = read("/proc/sys/kernel/random/boot_id");
        Self {
            programs: job.parts.iter().map(|part| part.program.digest()).collect(),
            ranks: job.parts.iter().map(|part| part.ranks).collect(),
            records: [job.observation.trace.is_some(), job.observation.keeps_stats],
            workers: job.workers,
            seat: Seat {
                boot,
                allowed: allowed.unwrap_or_default().to_owned(),
                cores,
                machine_cores,
            },
        }
    }

    fn difference(&self, first: &Self) -> Option<String> {
        let listed =
            |ranks: &[u32]| ranks.iter().map(u32::to_string).collect::<Vec<_>>().join(" + ");
        if self.programs != first.programs {
            Some("another program than machine 0".to_owned())
        } else if self.ranks != first.ranks {
            Some(format!("{} ranks, and machine 0 {}", listed(&self.ranks), listed(&first.ranks)))
        } else {
            (self.records != first.records)
                .then(|| "another choice of --trace or --stats than machine 0".to_owned())
        }
    }
}

impl Plan {
    pub fn new(offers: &[Offer]) -> Result<Self, String> {
        for (machine, offer) in offers.iter().enumerate() {
            if let Some(difference) = offer.difference(&offers[0]) {
                return Err(format!(
                    "the processes disagree: machine {machine} was given {difference}"
                ));
            }
        }
        let mut sharers = HashMap::<_, u32>::new();
        offers.iter().for_each(|offer| *sharers.entry(&offer.seat).or_default() += 1);
        let workers =
            |offer: &Offer| offer.workers.unwrap_or(offer.seat.cores / sharers[&offer.seat]);
        Ok(Self { workers: offers.iter().map(workers).collect(), notice: binding_notice(offers) })
    }
}

/// Launchers bind each process to one core by default, which may count as two.
fn binding_notice(offers: &[Offer]) -> Option<String> {
    let all_ranks = offers[0].ranks.iter().sum();
    (0..).zip(offers).find_map(|(machine, Offer { seat: Seat { cores, machine_cores, .. }, .. })| {
        let ranks = wasmpi_engine::Placement::share(all_ranks, offers.len() as u32, machine).len();
        (*cores <= 2 && cores < machine_cores && ranks > *cores as usize).then(|| {
            format!(
                "the launcher has bound the {ranks} ranks of machine {machine} to {cores} of its {machine_cores} cores; \
                give mpiexec --bind-to none, or srun --cpus-per-task {machine_cores}"
            )
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offer(boot: &str, allowed: &str, cores: u32) -> Offer {
        let seat = Seat { boot: boot.into(), allowed: allowed.into(), cores, machine_cores: 8 };
        Offer {
            programs: vec!["a".into()],
            ranks: vec![12],
            records: [false; 2],
            workers: None,
            seat,
        }
    }

    #[test]
    fn processes_that_share_cores_divide_them() {
        let chosen = Offer { workers: Some(3), ..offer("c", "ff", 8) };
        let plan =
            Plan::new(&[offer("a", "ff", 8), offer("a", "ff", 8), offer("b", "ff", 8), chosen])
                .unwrap();
        assert_eq!((plan.workers, plan.notice), (vec![4, 4, 8, 3], None));
    }

    #[test]
    fn a_binding_to_one_core_is_told_unless_each_rank_has_one() {
        let bound = |processes| Plan::new(&vec![offer("a", "01", 1); processes]).unwrap().notice;
        assert!(bound(2).unwrap().contains("the 6 ranks of machine 0 to 1 of its 8 cores"));
        assert_eq!(bound(12), None);
    }
}
