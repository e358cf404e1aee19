//! Calls that come at the wrong time, or that MPI refuses.

use super::Checker;
use super::call::Call;
use crate::{Code, Finding, Label};
use wasmpi_engine::{Lifecycle, Shard, mpi};

/// The starts of the names that MPI allows at any time.
const ALWAYS_ALLOWED: [&str; 15] = [
    "Init",
    "Finalized",
    "Get_version",
    "Get_library_version",
    "Abi_",
    "Abort",
    "Info_",
    "Session_",
    "Errhandler_",
    "Error_",
    "Add_error_",
    "Remove_error_",
    "T_",
    "Aint_",
    "Pcontrol",
];

impl Checker {
    pub(super) fn check_lifecycle(&mut self, shard: &Shard, call: &Call) {
        let when = match shard.lifecycle(call.rank) {
            Lifecycle::Initialized => return,
            Lifecycle::Uninitialized => "before MPI_Init",
            Lifecycle::Finalized => "after MPI_Finalize",
        };
        let (own, row) = (&mut self.ranks[call.rank as usize], call.row());
        own.has_session |= row == "Session_init";
        let is_allowed =
            ALWAYS_ALLOWED.iter().any(|start| row.starts_with(start)) || row.ends_with("int");
        if !own.has_session && !is_allowed {
            self.report.at(Code::OutsideInit, call, |report| {
                (
                    format!("{} is called {when}", call.name()),
                    vec![report.label(call, "calls it here")],
                )
            });
        }
    }

    pub fn forgot_finalize(&mut self, rank: u32) {
        let place = self.report.guests.locate(rank, self.ranks[rank as usize].site);
        let labels = vec![Label::new(rank, place, "makes its last MPI call here")];
        self.report.add(Finding::new(
            Code::OutsideInit,
            "a rank ends without calling MPI_Finalize".to_owned(),
            labels,
        ));
    }

    pub fn refused(&mut self, rank: u32, message: &str) {
        let own = &self.ranks[rank as usize];
        let Some(call) = own.activities.last().map(|activity| &activity.call) else { return };
        let code = match own.latest_error {
            mpi::ERR_RMA_SYNC => Code::Epoch,
            mpi::ERR_TRUNCATE => Code::Truncation,
            _ => Code::InvalidCall,
        };
        // What follows from a mistake that is already known would only distract.
        let is_known = !self.report.is_new(Code::OutsideInit, rank, call.site)
            || self.report.has(Code::CollectiveMismatch)
            || code == Code::Truncation && self.report.has(Code::TypeMismatch);
        let is_about_message = [mpi::ERR_TRUNCATE, mpi::ERR_IN_STATUS].contains(&own.latest_error);
        let finding =
            is_about_message.then(|| self.messages.truncation(&self.report, rank)).flatten();
        let plain = || {
            Finding::new(
                code,
                message.to_owned(),
                vec![self.report.label(call, format!("calls {}", call.describe()))],
            )
        };
        let finding = finding.unwrap_or_else(plain);
        if !is_known {
            self.report.add(finding);
        }
    }
}
