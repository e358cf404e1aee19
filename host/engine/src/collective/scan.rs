//! Prefix reductions by doubling the distance: log₂ n steps, each with one message per rank.

use super::reduce::SCRATCH_VECTORS;
use super::{Combiner, Team};
use crate::buffer::Buffer;
use crate::error::Result;
use crate::protocol::{Bytes, Outgoing};

impl Team {
    pub async fn scan(
        &self,
        combiner: &Combiner,
        send: &Buffer,
        receive: &Buffer,
        inclusive: bool,
    ) -> Result {
        let _scratch = self.reserve((SCRATCH_VECTORS + 2) * u64::from(send.bytes))?;
        let prepend = async |mut lower: Bytes, upper: &[u8]| {
            combiner
                .apply(&self.task, &mut lower, upper)
                .await
                .unwrap_or_else(|error| self.fail(error));
            lower
        };
        let (mut with_own, mut before): (_, Option<Bytes>) = (self.read(send), None);
        for distance in (0..).map(|level| 1 << level).take_while(|&distance| distance < self.size())
        {
            let next = Some(self.rank + distance).filter(|&next| next < self.size());
            let sent = next.map(|next| self.send(next, Outgoing::Bytes(&with_own)));
            if let Some(previous) = self.rank.checked_sub(distance) {
                let lower = self.collect(previous, Some(send.bytes)).await;
                before = match before {
                    _ if inclusive => None,
                    Some(upper) => Some(prepend(lower.clone(), &upper).await),
                    None => Some(lower.clone()),
                };
                with_own = prepend(lower, &with_own).await;
            }
            self.finish_all(sent).await;
        }
        if let Some(result) = if inclusive { Some(with_own) } else { before } {
            self.write(receive, &result);
        }
        Ok(())
    }
}
