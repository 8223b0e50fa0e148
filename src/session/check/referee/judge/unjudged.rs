//! What a recording that passes has not shown.

use super::state::{Counts, Referee};

impl Referee {
    /// Sentences on what the recording gave no means to judge.
    pub fn unjudged(&self) -> Vec<String> {
        let Counts { checks_without_played, reports, compared, unplaced, stops_too_soon } =
            self.counts;
        let mut sentences = Vec::new();
        if !self.bridge.reports_checks {
            sentences.push(
                "no bridge reports a check, so its edgework and timing were not tried".into(),
            );
        }
        if checks_without_played > 0 {
            sentences.push(format!(
                "{checks_without_played} of the checks have no `played`, so they say nothing of the edgework"
            ));
        }
        if compared + unplaced < reports {
            sentences.push(format!(
                "{} of the bridge's {reports} reports have no line of the game's log to be held against",
                reports - compared - unplaced
            ));
        }
        if unplaced > 0 {
            sentences.push(format!(
                "{unplaced} of the bridge's reports follow a gap and have no `attempt`, so they have no place in the game's log"
            ));
        }
        if stops_too_soon {
            sentences.push(
                "the recording stops before both the bridge and the log have told of an event or a bomb's end".into(),
            );
        }
        sentences
    }
}
