//! One reply to each request. A refused request changes nothing.

use std::sync::Arc;

use super::duel::{circle_of, duel};
use super::patch::Change;
use super::solve::solve_once;
use crate::engine::facts::observed::{Observed, seen_moves};
use crate::engine::facts::store::{Facts, MAX_BOMBS};
use crate::engine::publish::clients::Subscription;
use crate::engine::publish::publisher::Publisher;
use crate::engine::run::event::{Event, Ignored, Reporter};
use crate::engine::settings::given_rate;
use crate::engine::step::Output;
use crate::engine::view::warnings;
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{
    self, BombEnded, BombEvent, BombState, Clear, Cleared, ClientId, ErrorCode, EventKind, Failure,
    Id, Identified, ModuleEvent, ModuleName, PastBombs, Pong, Refusal, Request, Response,
    ServerMessage, Subscribe, Warning, WarningCode,
};

/// An older event is more likely a time on the wrong clock, or in seconds.
const OLDEST_EVENT: TimeSpan = TimeSpan::from_secs(60);
/// A client's estimate of our clock can be ahead by this much.
const CLOCK_ERROR: TimeSpan = TimeSpan::from_millis(250);

pub fn answer(facts: &mut Facts, publisher: &mut Publisher, client: ClientId, text: &str) {
    // The reply goes out ahead of the pushes that the request causes.
    let place = publisher.step.outputs.len();
    let (id, reply) = match wire::decode(text) {
        Ok(mut request) => {
            (request.take_id(), Handler { facts, publisher, client }.handle(request))
        }
        Err(Refusal { id, failure }) => (id, Err(failure)),
    };
    let message = ServerMessage { body: reply.unwrap_or_else(Response::Error), id };
    publisher.step.outputs.insert(place, Output { to: vec![client], message, is_push: false });
}

struct Handler<'a> {
    facts: &'a mut Facts,
    publisher: &'a mut Publisher,
    client: ClientId,
}

impl Handler<'_> {
    fn handle(self, request: Request) -> Result<Response, Failure> {
        match request {
            Request::BombState(_)
            | Request::ModuleEvent(_)
            | Request::BombEvent(_)
            | Request::Clear(_)
                if self.publisher.clients.is_read_only(self.client) =>
            {
                let message = "this connection may watch and solve, but not change anything";
                Err(Failure::new(ErrorCode::ReadOnly, "type", message))
            }
            Request::BombState(state) => self.update(state),
            Request::ModuleEvent(event) => self.take_event(event),
            Request::BombEvent(event) => self.end_bomb(event),
            Request::Clear(clear) => self.clear(&clear),
            Request::Subscribe(subscribe) => Ok(self.subscribe(subscribe)),
            Request::Unsubscribe(_) => {
                self.publisher.clients.unsubscribe(self.client);
                Ok(Response::Unsubscribed)
            }
            Request::Identify(it) => Ok(Response::Identified(Identified { name: it.name })),
            Request::History(_) => {
                let all = self.publisher.history.bombs();
                let bombs = all.iter().skip(all.len().saturating_sub(MAX_BOMBS)).cloned().collect();
                Ok(Response::PastBombs(PastBombs { bombs }))
            }
            Request::Ping(_) => Ok(Response::Pong(Pong { now: self.facts.now() })),
            Request::Duel(request) => {
                let circle = circle_of(request.circle.as_deref())?;
                duel(&circle, &request.first, &request.second).map(Response::DuelResult)
            }
            Request::Solve(bomb) => {
                Ok(Response::Solution(solve_once(bomb, self.facts.settings())?.into()))
            }
        }
    }

    fn update(self, state: BombState) -> Result<Response, Failure> {
        let name = module_name(state.bomb, state.module);
        let (before, is_new) = (
            (self.facts.edgework(&name.bomb), self.facts.board(&name)),
            self.facts.module(&name).is_none(),
        );
        let mut change = Change::read(state.edgework, state.buttons)?.whole()?;
        let seen = state.observed.map(|it| seen_moves(&it.unwrap_or_default())).transpose()?;
        // It must fit the buttons on show, the log's included, but only what clients said is kept.
        change.board(before.1)?;
        let said = self.facts.module(&name).and_then(|it| it.said).unwrap_or_default();
        let board = change.board(said)?;
        self.facts.add(&name)?;

        let parts = change.parts();
        self.facts.edit_bomb(&name.bomb, |bomb| {
            change.edgework.apply(&mut bomb.said);
            bomb.rate = state.fps.map_or(bomb.rate, given_rate);
        });
        let edgework = self.facts.edgework(&name.bomb);
        let left_serial = before.0.serial.filter(|&it| Some(it) != edgework.serial);
        left_serial.inspect(|&it| self.facts.leave_serial(&name.bomb, it));
        self.facts.edit_bomb(&name.bomb, |bomb| bomb.origins.renew(&parts));
        self.facts.edit_module(&name, |module| {
            module.said = Some(board);
            module.origins.renew(&parts);
        });
        if let Some(moves) = seen {
            let on = self.facts.verdict(&name).identity();
            self.facts.edit_module(&name, |module| module.observed = Observed { moves, on });
        }
        // A bridge repeats itself, and says what the log has said. That is no turn to this module.
        if is_new || self.facts.board(&name) != before.1 || edgework != before.0 {
            self.facts.claim_for_client(&name, self.client);
        }
        let is_solved = self.facts.logged(&name).is_some_and(|it| it.is_solved);
        if is_new && is_solved {
            let solve = Event::new(EventKind::Solved, Reporter::Log, self.facts.now());
            _ = self.facts.report(&name, Event { is_history: true, ..solve });
        }
        if let Some((old, new)) = left_serial.zip(edgework.serial) {
            self.publisher.publish(self.facts);
            let schedule = self.publisher.schedule(&name, false);
            change.notes.extend(
                schedule
                    .iter()
                    .flat_map(|it| warnings::kept_from_another_serial(old, new, &it.kept)),
            );
        }
        self.reply_with_schedule(&name, state.working == Some(true), change.notes)
    }

    fn take_event(self, report: ModuleEvent) -> Result<Response, Failure> {
        let event = Event {
            kind: report.event,
            by: Reporter::Client(self.client),
            at: time_of(&report, self.facts.now())?,
            round: report.round.map(|round| usize::from(round.0) - 1),
            played: report.played,
            reports_checks: report.reports_checks == Some(true),
            is_history: false,
        };
        let name = self.named(report.bomb, report.module, report.active)?;
        let ignored = self.facts.report(&name, event).err().map(|Ignored(why)| Warning {
            code: WarningCode::EventIgnored,
            message: format!("The event {} changed nothing: {why}.", event.kind.name()),
        });
        self.reply_with_schedule(&name, false, ignored.into_iter().collect())
    }

    fn end_bomb(self, report: BombEvent) -> Result<Response, Failure> {
        let (bomb, now) = (self.named(report.bomb, None, report.active)?.bomb, self.facts.now());
        let modules = self.facts.modules().names_on(&bomb);
        if modules.is_empty() {
            let message =
                format!("there is no bomb {:?}; send its bomb_state first", bomb.as_str());
            return Err(Failure::new(ErrorCode::UnknownModule, "bomb", message));
        }
        modules
            .iter()
            .for_each(|name| _ = self.facts.edit_module(name, |it| it.progress.end_bomb(now)));
        Ok(Response::BombEnded(BombEnded { event: report.event, modules }))
    }

    fn named(
        &self,
        bomb: Option<Id>,
        module: Option<Id>,
        active: Option<bool>,
    ) -> Result<ModuleName, Failure> {
        if active != Some(true) {
            return Ok(module_name(bomb, module));
        }
        if bomb.is_some() || module.is_some() {
            return Err(Failure::invalid("active", "give active or a name, not both"));
        }
        let none = || Failure::new(ErrorCode::UnknownModule, "active", "no module is active now");
        self.facts.active().cloned().ok_or_else(none)
    }

    /// `notes` are warnings for this reply alone.
    fn reply_with_schedule(
        self,
        name: &ModuleName,
        with_working: bool,
        notes: Vec<Warning>,
    ) -> Result<Response, Failure> {
        self.publisher.publish(self.facts);
        let mut schedule = self.publisher.schedule(name, with_working).ok_or_else(|| {
            let (bomb, module) = (name.bomb.as_str(), name.module.as_str());
            let message =
                format!("bomb {bomb:?} has no module {module:?}; send its bomb_state first");
            let path = if self.facts.bomb(&name.bomb).is_some() { "module" } else { "bomb" };
            Failure::new(ErrorCode::UnknownModule, path, message)
        })?;
        for note in notes {
            Arc::make_mut(&mut schedule).answer.warnings.push(note);
        }
        Ok(Response::Schedule(schedule))
    }

    fn clear(self, clear: &Clear) -> Result<Response, Failure> {
        if clear.module.is_some() && clear.bomb.is_none() {
            return Err(Failure::invalid("bomb", "to clear one module, name its bomb too"));
        }
        let is_named = |name: &ModuleName| name.matches(clear.bomb.as_ref(), clear.module.as_ref());
        let modules =
            Vec::from_iter(self.publisher.schedules(is_named, false).iter().map(|it| it.name()));
        modules.iter().for_each(|name| self.facts.remove(name));
        Ok(Response::Cleared(Cleared { modules }))
    }

    fn subscribe(self, request: Subscribe) -> Response {
        let subscription = Subscription::new(request);
        let snapshot = self.publisher.snapshot(self.facts, &subscription);
        self.publisher.clients.subscribe(self.client, subscription);
        Response::Snapshot(snapshot)
    }
}

fn module_name(bomb: Option<Id>, module: Option<Id>) -> ModuleName {
    ModuleName { bomb: bomb.unwrap_or_default(), module: module.unwrap_or_default() }
}

fn time_of(report: &ModuleEvent, now: Timestamp) -> Result<Timestamp, Failure> {
    let at = report.at.map(|it| Timestamp::from_millis(it.0));
    let (path, age) = match (at, report.ago_ms) {
        (None, None) => return Ok(now),
        (Some(_), Some(_)) => {
            return Err(Failure::invalid("ago_ms", "give at or ago_ms, not both"));
        }
        (None, Some(ago)) => ("ago_ms", Some(TimeSpan::from_millis(ago.0))),
        (Some(at), None) => ("at", (at <= now + CLOCK_ERROR).then(|| now - at)),
    };
    age.filter(|&age| age <= OLDEST_EVENT).map(|age| now - age).ok_or_else(|| {
        let clock = "in milliseconds on the daemon's clock, which ping gives";
        Failure::invalid(path, format!("expected a time within the last minute, {clock}"))
    })
}
