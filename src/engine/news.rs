//! What subscribers have yet to hear.

use crate::wire::ModuleName;

#[derive(Default)]
pub struct News {
    /// Each with the revision that it was given, lowest first. Some may be gone since.
    pub changed: Vec<(u64, ModuleName)>,
    pub beats: Vec<(ModuleName, usize)>,
    pub removed: Vec<ModuleName>,
    /// The highest revision so far.
    pub revision: u64,
}

impl News {
    /// Gives a module a new `revision`, unless it has one from this batch of news.
    pub fn note_change(&mut self, revision: &mut u64, name: impl FnOnce() -> ModuleName) {
        if self.changed.first().is_none_or(|(first, _)| *revision < *first) {
            self.revision += 1;
            *revision = self.revision;
            self.changed.push((self.revision, name()));
        }
    }

    /// Ends the batch, if it holds anything.
    pub fn take(&mut self) -> Option<Self> {
        let is_empty = self.changed.is_empty() && self.beats.is_empty() && self.removed.is_empty();
        (!is_empty)
            .then(|| std::mem::replace(self, Self { revision: self.revision, ..Self::default() }))
    }
}
