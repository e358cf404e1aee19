//! A job's time on this machine.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Machines start a moment apart and drift. So that no arrow of a trace points backwards, a traced
/// job's frames carry their sender's time, and a clock that is behind that jumps forward.
pub struct Clock {
    pub started: Instant,
    lead_nanoseconds: AtomicU64,
}

impl Clock {
    pub fn start() -> Self {
        Self { started: Instant::now(), lead_nanoseconds: AtomicU64::new(0) }
    }

    #[inline]
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed() + Duration::from_nanos(self.lead_nanoseconds.load(Relaxed))
    }

    pub fn stamped(&self, frame: &[u8]) -> Vec<u8> {
        [frame, &(self.elapsed().as_nanos() as u64).to_le_bytes()].concat()
    }

    /// Takes the stamp off a frame, and moves the clock past it.
    pub fn unstamped<'a>(&self, frame: &'a [u8]) -> Option<&'a [u8]> {
        let (frame, stamp) = frame.split_last_chunk()?;
        let stamp = u64::try_from(i64::from_le_bytes(*stamp)).ok()?;
        let lead = (stamp + 1).saturating_sub(self.started.elapsed().as_nanos() as u64);
        self.lead_nanoseconds.fetch_max(lead, Relaxed);
        Some(frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_never_arrives_before_it_was_sent() {
        let hour = Duration::from_secs(3600);
        let (ahead, behind) = (
            Clock { lead_nanoseconds: (hour.as_nanos() as u64).into(), ..Clock::start() },
            Clock::start(),
        );
        let earlier = behind.stamped(b"old");
        assert_eq!(behind.unstamped(&ahead.stamped(b"frame")), Some(&b"frame"[..]));
        assert_eq!(behind.unstamped(&earlier), Some(&b"old"[..]));
        assert!(behind.elapsed() > hour);
        assert_eq!((behind.unstamped(b"short"), behind.unstamped(&[0xff; 8])), (None, None));
    }
}
