//! Collectives on lists of numbers, with which the engine sets up communicators, windows and files.

use super::Team;
use crate::protocol::Bytes;

pub fn to_bytes(words: &[u64]) -> Bytes {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn to_words(bytes: &[u8]) -> Vec<u64> {
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect()
}

impl Team {
    pub async fn share_words(&self, root: u32, words: &[u64]) -> Vec<u64> {
        to_words(&self.share(root, to_bytes(words), None).await)
    }

    pub async fn trade_words(&self, words: &[u64]) -> Vec<u64> {
        to_words(&self.trade(to_bytes(words), None).await)
    }

    pub async fn gather_words(&self, words: &[u64]) -> Vec<Vec<u64>> {
        self.gather_bytes(to_bytes(words)).await.iter().map(|bytes| to_words(bytes)).collect()
    }

    pub async fn scatter_words(&self, mut part: impl FnMut(u32) -> Vec<u64>) -> Vec<u64> {
        to_words(&self.scatter_bytes(|member| to_bytes(&part(member))).await)
    }

    /// Gives every member what the first one makes of all members' words.
    pub async fn agree(
        &self,
        words: &[u64],
        decide: impl FnOnce(Vec<Vec<u64>>) -> Vec<u64>,
    ) -> Vec<u64> {
        let all = self.gather_words(words).await;
        self.share_words(0, &if self.rank == 0 { decide(all) } else { Vec::new() }).await
    }
}
