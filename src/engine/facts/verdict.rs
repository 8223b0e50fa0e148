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
    pub solution: Solution,
    pub moves: [Option<Move>; ROUNDS],
    pub source: Source,
    /// How the logged answer differs from ours.
    pub mismatch: Option<String>,
    /// The winning moves that someone has seen on the module.
    pub seen: [Option<Move>; ROUNDS],
}

impl Verdict {
    pub fn new(
        edgework: Edgework,
        board: Board,
        rules: Rules,
        logged: Option<&LoggedModule>,
    ) -> Self {
        let solution = rules::solve(&edgework, board, rules.into());
        let (moves, source) = match logged.and_then(|it| it.answer).map(|it| it.map(Some)) {
            None => (solution.moves, Source::Computed),
            Some(moves) if moves == solution.moves => (moves, Source::Confirmed),
            Some(moves) => (moves, Source::Log),
        };
        let mismatch = logged.and_then(|logged| mismatch(&solution, rules, logged));
        let logged_board = logged.map(LoggedModule::board).unwrap_or_default();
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

    /// Whether no move and no button's place that both know is different.
    pub fn agrees_with(&self, other: &Self) -> bool {
        fn fits<T: PartialEq>(own: Option<T>, other: Option<T>) -> bool {
            own.is_none() || other.is_none() || own == other
        }
        let same_move = |round: usize| fits(self.moves[round], other.moves[round]);
        let same_place = |it: Move| fits(self.button(it).position, other.button(it).position);
        (0..ROUNDS).all(same_move) && Move::ALL.into_iter().all(same_place)
    }

    pub fn is_complete(&self) -> bool {
        !self.moves.contains(&None)
    }

    /// How what lit up differs from what was expected, if it does.
    pub fn sighting_conflict(&self) -> Option<String> {
        let is_ours = self.source == Source::Computed;
        let expected = if is_ours { self.solution.moves } else { self.moves };
        let (round, seen, expected) = (0..ROUNDS).find_map(|round| {
            Some((round + 1, self.seen[round]?, expected[round]?)).filter(|it| it.1 != it.2)
        })?;
        let (lit, seen, expected) = (seen.prey().name(), seen.name(), expected.name());
        let advice = match round {
            _ if !is_ours => {
                return Some(format!(
                    "The module logged {expected} for move {round}, so it cannot have lit {lit}."
                ));
            }
            ROUNDS if self.follows_wrong_manual() => "The printed manual may be to blame",
            ROUNDS => "Something was misread",
            _ => "Something was misread, and the later moves may be wrong too",
        };
        Some(format!("Round {round} lit {lit}, so play {seen} and not {expected}. {advice}."))
    }

    pub fn follows_wrong_manual(&self) -> bool {
        self.rules == Rules::Manual
            && self.solution.other_rules_move.is_some()
            && self.source == Source::Computed
    }
}

fn mismatch(solution: &Solution, rules: Rules, logged: &LoggedModule) -> Option<String> {
    let answer = logged.answer?;
    let round =
        (0..ROUNDS).find(|&it| solution.moves[it].is_some_and(|ours| ours != answer[it]))?;
    let (wanted, ours, number) = (answer[round].name(), solution.moves[round]?.name(), round + 1);
    let whose = if rules == Rules::Manual { "the manual's" } else { "our" };
    let cause = first_difference(solution, logged).unwrap_or_default();
    Some(format!(
        "The game wants {wanted} for move {number}, not {whose} {ours}, so these are the game's moves.{cause}"
    ))
}

fn first_difference(solution: &Solution, logged: &LoggedModule) -> Option<String> {
    let names =
        |moves: &[Option<Move>]| moves.iter().map(|it| it.map(|it| it.name().to_owned())).collect();
    logged.working.iter().find_map(|(&stage, theirs)| {
        let ours: Vec<Option<String>> = match stage {
            Stage::Seeding => vec![solution.bracket.as_ref().map(|it| it.symbols(0))],
            Stage::Survivors(round) => vec![solution.bracket.as_ref().map(|it| it.symbols(round))],
            Stage::FurthestUp => names(&[solution.furthest_up]),
            Stage::FurthestLeft => names(&[solution.furthest_left]),
            Stage::WizardMoves => names(&solution.wizard_moves[..4]),
            Stage::WizardList => names(&solution.wizard_list.map(|it| it.gesture)),
        };
        let mut pairs = ours.into_iter().zip(theirs.split(", ")).zip(1..);
        pairs.find_map(|((ours, theirs), number)| {
            let (ours, place) = (ours.filter(|it| it != theirs)?, describe(stage, number));
            Some(format!(
                " The first difference is {place}: the game has {theirs}, and we have {ours}."
            ))
        })
    })
}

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
