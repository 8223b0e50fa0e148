//! The moves to play: our own, unless the module logged others or was seen to want others.

use crate::gamelog::{LoggedModule, Stage};
use crate::rules::{self, Board, Button, Edgework, Move, ROUNDS, Solution};
use crate::wire::{Basis, Rules, Source, Working};

/// The moves to play, and what they rest on.
pub struct Verdict {
    pub edgework: Edgework,
    pub board: Board,
    /// The buttons as the module itself logged them.
    logged_board: Board,
    pub rules: Rules,
    /// Our own answer, which `moves` may overrule.
    pub solution: Solution,
    pub moves: [Option<Move>; ROUNDS],
    pub source: Source,
    /// How the logged answer differs from ours.
    pub mismatch: Option<String>,
    /// The winning moves that someone has seen on the module.
    pub seen: [Option<Move>; ROUNDS],
}

impl Verdict {
    pub fn new(edgework: Edgework, board: Board, rules: Rules, logged: &LoggedModule) -> Self {
        let solution = rules::solve(&edgework, board, rules.into());
        let (moves, source) = match logged.answer.map(|answer| answer.map(Some)) {
            None => (solution.moves, Source::Computed),
            Some(moves) if moves == solution.moves => (moves, Source::Confirmed),
            Some(moves) => (moves, Source::Log),
        };
        let mismatch = mismatch(&solution, rules, logged);
        let logged_board = logged.board();
        Self {
            edgework,
            board,
            logged_board,
            rules,
            solution,
            moves,
            source,
            mismatch,
            seen: [None; ROUNDS],
        }
    }

    /// What was seen overrules our own moves, but not those that the module logged.
    pub fn with_seen(mut self, seen: [Option<Move>; ROUNDS]) -> Self {
        if self.source == Source::Computed {
            self.moves = std::array::from_fn(|round| seen[round].or(self.moves[round]));
        }
        Self { seen, ..self }
    }

    pub fn working(&self) -> Working {
        Working::new(&self.edgework, &self.solution)
    }

    /// Where to find a button. The module knows that better than anyone who describes it.
    pub fn button(&self, gesture: Move) -> Button {
        let logged = self.logged_board.given()[gesture];
        if logged.position.is_some() { logged } else { self.board.button(gesture) }
    }

    pub fn is_complete(&self) -> bool {
        !self.moves.contains(&None)
    }

    /// How what lit up differs from what was expected, if it does.
    pub fn sighting_conflict(&self) -> Option<String> {
        let is_computed = self.source == Source::Computed;
        // Computed `moves` have the sightings in them already.
        let expected_moves = if is_computed { self.solution.moves } else { self.moves };
        for (index, pair) in self.seen.into_iter().zip(expected_moves).enumerate() {
            if let (Some(seen), Some(expected)) = pair
                && seen != expected
            {
                return Some(self.describe_conflict(index + 1, seen, expected));
            }
        }
        None
    }

    /// `round` is counted from 1.
    fn describe_conflict(&self, round: usize, seen: Move, expected: Move) -> String {
        let lit = seen.defeated_move().name();
        let seen = seen.name();
        let expected = expected.name();
        if self.source != Source::Computed {
            return format!(
                "The module logged {expected} for move {round}, so it cannot have lit {lit}."
            );
        }
        let advice = if round < ROUNDS {
            "Something was misread, and the later moves may be wrong too"
        } else if self.follows_wrong_manual() {
            "The printed manual may be to blame"
        } else {
            "Something was misread"
        };
        format!("Round {round} lit {lit}, so play {seen} and not {expected}. {advice}.")
    }

    /// Whether the moves come from the printed manual, on a bomb where the game wants another last
    /// move.
    pub fn follows_wrong_manual(&self) -> bool {
        self.rules == Rules::Manual
            && self.solution.other_rules_move.is_some()
            && self.source == Source::Computed
    }
}

/// Describes the first move in which the module's logged answer differs from ours.
fn mismatch(solution: &Solution, rules: Rules, logged: &LoggedModule) -> Option<String> {
    let answer = logged.answer?;
    let round = (0..ROUNDS)
        .find(|&round| solution.moves[round].is_some_and(|ours| ours != answer[round]))?;
    let wanted = answer[round].name();
    let ours = solution.moves[round]?.name();
    let number = round + 1;
    let whose = if rules == Rules::Manual { "the manual's" } else { "our" };
    let cause = first_difference(solution, logged).unwrap_or_default();
    Some(format!(
        "The game wants {wanted} for move {number}, not {whose} {ours}, so these are the game's moves.{cause}"
    ))
}

/// A sentence on where the module's logged working first differs from ours.
fn first_difference(solution: &Solution, logged: &LoggedModule) -> Option<String> {
    for (&stage, logged_items) in &logged.working {
        let pairs = items_at(stage, solution).into_iter().zip(logged_items.split(", "));
        for (index, (ours, theirs)) in pairs.enumerate() {
            if let Some(ours) = ours
                && ours != theirs
            {
                let place = describe(stage, index + 1);
                return Some(format!(
                    " The first difference is {place}: the game has {theirs}, and we have {ours}."
                ));
            }
        }
    }
    None
}

/// Our working at one stage, item by item as the module logs it. An unknown item is `None`.
fn items_at(stage: Stage, solution: &Solution) -> Vec<Option<String>> {
    let symbols = |round| vec![solution.bracket.as_ref().map(|bracket| bracket.symbols(round))];
    let name = |gesture: &Option<Move>| gesture.map(|gesture| gesture.name().to_owned());
    match stage {
        Stage::Seeding => symbols(0),
        Stage::Survivors(round) => symbols(round),
        Stage::FurthestUp => vec![name(&solution.furthest_up)],
        Stage::FurthestLeft => vec![name(&solution.furthest_left)],
        Stage::WizardMoves => solution.wizard_moves[..4].iter().map(name).collect(),
        Stage::WizardList => {
            solution.wizard_list.iter().map(|entry| name(&entry.gesture)).collect()
        }
    }
}

/// Names one item of a stage. `number` is counted from 1.
fn describe(stage: Stage, number: usize) -> String {
    match stage {
        Stage::Seeding => "the seeding".into(),
        Stage::Survivors(round) => format!("the bracket after round {round}"),
        Stage::FurthestUp => "the button furthest up".into(),
        Stage::FurthestLeft => "the button furthest left".into(),
        Stage::WizardMoves => format!("the Wizard's move {number}"),
        Stage::WizardList => {
            let basis = Basis::ALL[number - 1].description();
            format!("entry {number} of the Wizard's list ({basis})")
        }
    }
}
