//! Solves a bomb that is not stored anywhere.

use super::patch::Change;
use crate::engine::facts::observed::seen_moves;
use crate::engine::facts::verdict::Verdict;
use crate::engine::settings::{Settings, given_rate};
use crate::engine::view::schedule;
use crate::fanfare::{Cues, LOCKOUT, Timeline};
use crate::rules::{self, Edgework};
use crate::wire::{Answer, Failure, Fanfare, Misreading, Solve};

pub fn solve_once(request: Solve, settings: Settings) -> Result<Answer, Failure> {
    let is_lenient = request.lenient == Some(true);
    let mut change = Change::read(request.edgework.map(Some), request.buttons.map(Some))?;
    let (mut edgework, board) = (Edgework::default(), change.board_without_clashes());
    let mut change = if is_lenient { change } else { change.whole()? };
    change.edgework.apply(&mut edgework);
    let seen = request.observed.as_deref().map(seen_moves).transpose()?;
    let verdict = Verdict::new(edgework, board, request.rules.unwrap_or(settings.rules), None)
        .with_seen(seen.unwrap_or_default());

    let rate = given_rate(request.fps.or(settings.fps));
    let mut answer = schedule::answer(&verdict, &Timeline::new(rate), None);
    answer.warnings.append(&mut change.notes);
    answer.working = Some(Box::new(verdict.working()));
    let Cues { notes, intro, strikes } = Cues::new(rate);
    answer.fanfare = Some(Box::new(Fanfare {
        notes_ms: notes,
        intro_ms: intro,
        strikes_ms: strikes,
        lockout_ms: LOCKOUT,
    }));
    answer.problems = is_lenient.then_some(change.problems);
    answer.misreadings = seen.map(|_| misreadings(&verdict));
    Ok(answer)
}

fn misreadings(verdict: &Verdict) -> Vec<Misreading> {
    let found =
        rules::misreadings(&verdict.edgework, verdict.board, verdict.rules.into(), verdict.seen);
    Vec::from_iter(found.into_iter().map(|it| Misreading {
        moves: it.moves(verdict.rules.into()).map(|gesture| gesture.map(Into::into)),
        edgework: (&it.edgework).into(),
        buttons: schedule::buttons(it.board),
        message: it.description,
    }))
}
