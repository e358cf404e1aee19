//! Sorts what comes from other machines: frames to their stations, and notes to whoever awaits them.

use super::Hub;
use super::notes::{Channel, Frames, JobNote, Note, Talk};
use crate::shared::{Event, Shared};
use crossbeam_channel::Sender;
use std::sync::Arc;
use wasmpi_transport::Delivery;

/// Any other mailbox is a shard.
pub const NOTES: u32 = u32::MAX;

pub type Forwarded = (u32, Channel, Vec<u8>);

pub struct Desk {
    /// From when the job is set up until its ranks have stopped.
    pub job: Option<Arc<Shared>>,
    pub frames: Frames,
    /// Counts all that has come, but for signs of life.
    pub deliveries: u64,
    pub peers: Vec<Peer>,
    pub events: Option<Sender<Event>>,
    talk: Sender<(u32, Talk)>,
    forwarded: Sender<Forwarded>,
    permits: Sender<()>,
}

#[derive(Default)]
pub struct Peer {
    pub silent_beats: u32,
    pub has_left: bool,
    unfinished_note: Vec<u8>,
}

impl Desk {
    pub fn new(
        machines: u32,
        talk: Sender<(u32, Talk)>,
        forwarded: Sender<Forwarded>,
        permits: Sender<()>,
    ) -> Self {
        Self {
            job: None,
            frames: Frames::default(),
            deliveries: 0,
            peers: (0..machines).map(|_| Peer::default()).collect(),
            events: None,
            talk,
            forwarded,
            permits,
        }
    }

    /// The error names a machine, and what it has sent.
    #[inline]
    pub fn take(&mut self, hub: &Hub, delivery: Delivery<'_>) -> Result<(), (u32, &'static str)> {
        match (delivery, &self.job) {
            (Delivery::Frame { peer, mailbox: NOTES, bytes }, _) => {
                return self.take_note(hub, peer, bytes).map_err(|what| (peer, what));
            }
            (Delivery::Frame { peer, mailbox, bytes }, Some(job)) => {
                self.frames.received += 1;
                let is_stamped = job.observation.trace.is_some();
                let bytes = if is_stamped { job.clock.unstamped(bytes) } else { Some(bytes) };
                let bytes = bytes.ok_or((peer, "a frame without its time"))?;
                if !job.scheduler.deliver(mailbox, |arrivals| arrivals.add_frame(peer, bytes)) {
                    return Err((peer, "a frame for a shard that is elsewhere"));
                }
            }
            (Delivery::Moved { mailbox, ticket }, Some(job)) => {
                job.scheduler.deliver(mailbox, |arrivals| arrivals.add_moved(ticket));
            }
            (_, None) => {}
        }
        self.deliveries += 1;
        Ok(())
    }

    #[inline(never)]
    fn take_note(&mut self, hub: &Hub, peer: u32, frame: &[u8]) -> Result<(), &'static str> {
        if !hub.correspondents().contains(&peer) {
            return Err("a note that is not its to send");
        }
        let own = &mut self.peers[peer as usize];
        own.silent_beats = 0;
        own.unfinished_note.extend_from_slice(frame);
        let taken = Note::take(&mut own.unfinished_note)?;
        self.deliveries += u64::from(!matches!(
            taken,
            Some((Note::Alive | Note::Job(JobNote::Count | JobNote::Counted(_)), _))
        ));
        // A receiver that is gone has no more use for the note.
        match taken {
            None | Some((Note::Alive, _)) => {}
            Some((Note::Talk(talk), _)) => {
                own.has_left |= matches!(talk, Talk::Leaving | Talk::Exit(_));
                let _ = self.talk.send((peer, talk));
            }
            Some((Note::Job(note), _)) => {
                _ = self.events.as_ref().map(|events| events.send(Event::Note(peer, note)))
            }
            Some((Note::Write(channel), bytes)) => _ = self.forwarded.send((peer, channel, bytes)),
            Some((Note::Written, _)) => _ = self.permits.try_send(()),
        }
        Ok(())
    }
}
