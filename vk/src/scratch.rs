//! Hands out scratch words.

/// The words so far. Offsets are right only if the total passes the check on its size.
#[derive(Default)]
pub struct Scratch(pub u64);

impl Scratch {
    pub fn take(&mut self, words: u64) -> u32 {
        let start = self.0;
        self.0 = start.saturating_add(words);
        start as u32
    }
}
