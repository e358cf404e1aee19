//! Cancelling. The receiver's shard alone matches and withdraws, so a message meets only one fate.

use super::{Envelope, Kind, Message};
use crate::request::Undo;
use crate::state::State;

impl State {
    /// Takes back whatever of the request is still unmatched.
    #[inline(always)]
    pub fn cancel(&mut self, rank: u32, handle: i32) {
        let process = &mut self.processes[rank];
        let Some(request) = process.requests.get_mut(handle) else { return };
        match request.undo {
            Undo::Nothing | Undo::Forbidden => {}
            Undo::Posted(key) => {
                request.undo = Undo::Nothing;
                request.landing.clear();
                request.status.cancelled = true;
                let completion = request.finish_part();
                process.mailbox.posted.withdraw(key, move |&posted| posted == handle);
                self.notify(rank, handle, completion);
            }
            Undo::Sent(envelope) => {
                request.undo = Undo::Nothing;
                request.pending += 1;
                self.tell(envelope.to, Kind::Cancel { envelope, request: handle });
            }
        }
    }

    pub(super) fn withdraw(&mut self, sent: &Envelope, request: i32) {
        let unexpected = &mut self.processes[sent.to].mailbox.unexpected;
        let is_it = |Message { envelope, .. }: &Message| {
            (envelope.from, envelope.serial) == (sent.from, sent.serial)
        };
        let rank = sent.from;
        match unexpected.withdraw(sent.key(), is_it) {
            Some(message) => {
                self.observe(|observer| observer.withdrawn(sent));
                self.let_go(message);
                self.tell(rank, Kind::Withdrawn { rank, request });
            }
            None => self.tell(rank, Kind::Finished { rank, request }),
        }
    }
}
