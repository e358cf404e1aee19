//! Tells from the environment who started this process, and as which of how many.

use std::fmt;
use std::time::{Duration, Instant};

/// What started this process as one of several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launcher {
    pub(crate) kind: Kind,
    pub(crate) process: u32,
    processes: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The `mpiexec` of MPICH, Intel MPI and MVAPICH, or another that speaks its PMI.
    Hydra,
    OpenMpi,
    Srun(Plugin),
    Pals,
    /// One that speaks PMIx and does not say who it is.
    Pmix,
}

/// The choice of `srun --mpi`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plugin {
    /// Also `cray_shasta`.
    Pmi2,
    Pmix,
    None,
}

/// From here on, Slurm's step numbers stand for a batch script, `salloc`'s shell and the like.
const FIRST_SPECIAL_STEP: u32 = 0xffff_fff0;

impl Launcher {
    /// Gives `None` if there is no launcher, or if it says that it started only this process.
    pub fn detect() -> Option<Self> {
        Self::from_variables(|name| std::env::var(name).ok())
    }

    /// How many it started, if it tells.
    pub fn processes(&self) -> Option<u32> {
        self.processes
    }

    pub fn is_first(&self) -> bool {
        self.process == 0
    }

    /// For a process that could not join, and has said why. Hydra would leave the others waiting in
    /// `MPI_Init` for ever, unless it is asked to end the job. It may end this process too.
    pub fn end_the_others(&self, status: u8) {
        let socket = std::env::var("PMI_FD").ok().and_then(|number| number.parse().ok());
        if let (Kind::Hydra, Some(socket)) = (self.kind, socket) {
            await_last_words();
            let request = format!("cmd=abort exitcode={status}\n");
            // SAFETY: the pointer and the length are the request's. What is no socket is refused.
            unsafe { libc::send(socket, request.as_ptr().cast(), request.len(), 0) };
        }
    }

    fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let is_set = |name| variable(name).is_some();
        let number = |name| variable(name)?.parse::<u32>().ok();
        let read = |kind, process, processes: Option<_>| {
            Some(Self { kind, process: number(process)?, processes: processes.and_then(number) })
        };

        let pmi = read(Kind::Hydra, "PMI_RANK", Some("PMI_SIZE"))
            .or_else(|| read(Kind::Hydra, "PMI_ID", None).filter(|_| is_set("PMI_PORT")));
        let plugin = match (is_set("PMIX_RANK"), is_set("PMI_RANK") || is_set("PALS_RANKID")) {
            (true, _) => Plugin::Pmix,
            (false, true) => Plugin::Pmi2,
            (false, false) => Plugin::None,
        };
        let is_step = number("SLURM_STEP_ID").is_some_and(|step| step < FIRST_SPECIAL_STEP);
        let srun = read(Kind::Srun(plugin), "SLURM_PROCID", Some("SLURM_STEP_NUM_TASKS"));
        // Inside an allocation other launchers start their daemons with `srun`, whose variables
        // then count the daemons. So `srun` comes after all that can be told from it.
        let is_nested = |srun: &Self| {
            is_set("MPI_LOCALNRANKS")
                || is_set("PRTE_LAUNCHED")
                || number("PMI_SIZE").is_some_and(|size| Some(size) != srun.processes)
        };
        read(Kind::OpenMpi, "OMPI_COMM_WORLD_RANK", Some("OMPI_COMM_WORLD_SIZE"))
            .or(srun.filter(|srun| is_step && !is_nested(srun)))
            .or_else(|| read(Kind::Pals, "PALS_RANKID", Some("PMI_SIZE")))
            .or(pmi)
            .or_else(|| read(Kind::Pmix, "PMIX_RANK", None))
            .filter(|launcher| launcher.processes != Some(1))
    }
}

/// Gives the launcher time to read our standard error, which Hydra drops once a job is aborted.
pub(crate) fn await_last_words() {
    const PATIENCE: Duration = Duration::from_secs(1);
    let has_unread_bytes = || {
        let mut bytes: libc::c_int = 0;
        // SAFETY: this request writes one `int`.
        unsafe { libc::ioctl(libc::STDERR_FILENO, libc::FIONREAD, &mut bytes) };
        bytes > 0
    };
    let start = Instant::now();
    while has_unread_bytes() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl fmt::Display for Launcher {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.kind {
            Kind::Hydra => "MPICH's mpiexec",
            Kind::OpenMpi => "Open MPI's mpiexec",
            Kind::Srun(_) => "srun",
            Kind::Pals => "Cray's mpiexec",
            Kind::Pmix => "a PMIx launcher",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALLOCATION: &str = "SLURM_JOB_ID=7 SLURM_NTASKS=4 SLURM_PROCID=0";
    const STEP: &str = "SLURM_NTASKS=8 SLURM_STEP_ID=0 SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4";
    const HYDRA: &str = "PMI_FD=9 PMI_RANK=2 PMI_SIZE=4 MPI_LOCALNRANKS=2";
    const OPEN_MPI: &str = "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=6 PMIX_RANK=5";

    fn detect(parts: &[&str]) -> Option<(Kind, u32, Option<u32>)> {
        let pairs =
            || parts.iter().flat_map(|part| part.split(' ')).flat_map(|v| v.split_once('='));
        Launcher::from_variables(|name| Some(pairs().find(|pair| pair.0 == name)?.1.to_owned()))
            .map(|launcher| (launcher.kind, launcher.process, launcher.processes))
    }

    #[test]
    fn each_launcher_is_known_by_its_variables() {
        assert_eq!(detect(&[HYDRA]), Some((Kind::Hydra, 2, Some(4))));
        assert_eq!(detect(&["PMI_PORT=node:35729 PMI_ID=1"]), Some((Kind::Hydra, 1, None)));
        assert_eq!(detect(&[OPEN_MPI]), Some((Kind::OpenMpi, 5, Some(6))));
        assert_eq!(detect(&["PALS_RANKID=3 PMIX_RANK=3"]), Some((Kind::Pals, 3, None)));
        assert_eq!(
            detect(&["PALS_RANKID=3 PMI_RANK=3 PMI_SIZE=4"]),
            Some((Kind::Pals, 3, Some(4)))
        );
        assert_eq!(detect(&["PMIX_RANK=0"]), Some((Kind::Pmix, 0, None)));
    }

    #[test]
    fn srun_counts_the_tasks_of_its_step_under_any_plugin() {
        for (variables, plugin) in [
            ("", Plugin::None),
            ("PMI_FD=3 PMI_RANK=1 PMI_SIZE=4", Plugin::Pmi2),
            ("PALS_RANKID=1", Plugin::Pmi2),
            ("PMIX_RANK=1", Plugin::Pmix),
        ] {
            assert_eq!(detect(&[STEP, variables]), Some((Kind::Srun(plugin), 1, Some(4))));
        }
    }

    #[test]
    fn an_allocation_without_a_step_is_no_launch() {
        assert_eq!(detect(&[ALLOCATION]), None);
        assert_eq!(detect(&[ALLOCATION, "SLURM_STEP_ID=4294967290 SLURM_STEP_NUM_TASKS=4"]), None);
    }

    #[test]
    fn mpiexec_inside_an_allocation_is_mpiexec() {
        for slurm in [ALLOCATION, STEP] {
            assert_eq!(detect(&[HYDRA, slurm]), Some((Kind::Hydra, 2, Some(4))));
            assert_eq!(detect(&[OPEN_MPI, slurm]), Some((Kind::OpenMpi, 5, Some(6))));
            assert_eq!(detect(&["PMI_RANK=7 PMI_SIZE=9", slurm]), Some((Kind::Hydra, 7, Some(9))));
        }
    }

    #[test]
    fn one_process_is_no_launch() {
        assert_eq!(detect(&[]), None);
        assert_eq!(detect(&["PMI_RANK=0 PMI_SIZE=1 MPI_LOCALNRANKS=1", STEP]), None);
        assert_eq!(detect(&["OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1 PMIX_RANK=0"]), None);
        assert_eq!(detect(&["SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1"]), None);
    }

    #[test]
    fn stray_variables_are_no_launch() {
        assert_eq!(detect(&["PMI_ID=1 PMI_SIZE=2 PMI_RANK=first"]), None);
    }
}
