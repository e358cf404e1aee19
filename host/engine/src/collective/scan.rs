//! Prefix reductions across a hypercube: log₂ n steps, each with one message per rank. A rank's
//! result has the bits that a reduction over the ranks up to it would have.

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
        // The total is that of the ranks which differ from this one only below `distance`.
        let mut total = self.read(send);
        let mut result = inclusive.then(|| total.clone());
        for distance in (0..).map(|level| 1 << level).take_while(|&distance| distance < self.size())
        {
            let partner = self.rank ^ distance;
            // Only ranks beyond both halves have a use for their joint total.
            let has_use = (self.rank | (2 * distance - 1)) + 1 < self.size();
            let sends = partner < self.size() && (partner > self.rank || has_use);
            let sent = sends.then(|| self.send(partner, Outgoing::Bytes(&total)));
            if partner < self.rank {
                let lower = self.collect(partner, Some(send.bytes)).await;
                if has_use {
                    total = prepend(lower.clone(), &total).await;
                }
                result = Some(match result {
                    Some(upper) => prepend(lower, &upper).await,
                    None => lower,
                });
            } else if has_use {
                total = prepend(total, &self.collect(partner, Some(send.bytes)).await).await;
            }
            self.finish_all(sent).await;
        }
        result.inspect(|result| self.write(receive, result));
        Ok(())
    }
}
