//! Counts solves and strikes, each once.

use std::collections::VecDeque;

use crate::rules::Serial;
use crate::wire::{ModuleName, RunResult, Tally};

/// More than a bomb has modules of this kind.
const SOLVES_REMEMBERED: usize = 256;

#[derive(Default)]
pub struct Counter {
    pub tally: Tally,
    solved: VecDeque<(ModuleName, Option<Serial>)>,
}

impl Counter {
    /// Returns whether it is news. A bridge that reconnects tells of its solves again, with no run
    /// before them.
    pub fn count(
        &mut self,
        result: RunResult,
        module: (ModuleName, Option<Serial>),
        ends_a_run: bool,
    ) -> bool {
        match result {
            RunResult::Struck => self.tally.strikes += 1,
            RunResult::Solved if ends_a_run || !self.solved.contains(&module) => {
                self.tally.solves += 1;
                self.solved.push_front(module);
                self.solved.truncate(SOLVES_REMEMBERED);
            }
            _ => return false,
        }
        true
    }
}
