//! One reply to each request. A refused request changes nothing.

use std::sync::Arc;

use super::bomb_state;
use super::duel::{circle_of, duel};
use super::solve::solve_once;
use crate::engine::facts::limits::MAX_BOMBS;
use crate::engine::facts::store::Facts;
use crate::engine::publish::clients::Subscription;
use crate::engine::publish::publisher::Publisher;
use crate::engine::run::event::{Event, Reporter};
use crate::engine::run::times::{CLOCK_ERROR, OLDEST_EVENT};
use crate::engine::step::Output;
use crate::engine::view::warnings;
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{
    self, BombEnded, BombEvent, BombState, Clear, Cleared, ClientId, ErrorCode, EventKind, Failure,
    Id, Identified, ModuleEvent, ModuleName, PastBombs, Pong, Refusal, Request, Response, Schedule,
    ServerMessage, Subscribe, Warning, WarningCode,
};

pub fn answer(facts: &mut Facts, publisher: &mut Publisher, client: ClientId, text: &str) {
    // The reply goes out ahead of the pushes that the request causes.
    let reply_index = publisher.step.outputs.len();
    let message = match wire::decode(text) {
        Ok(mut request) => {
            let id = request.take_id();
            let reply = Handler { facts, publisher, client }.handle(request);
            ServerMessage { body: reply.unwrap_or_else(Response::Error), id }
        }
        Err(Refusal { id, failure }) => ServerMessage { body: Response::Error(failure), id },
    };
    publisher
        .step
        .outputs
        .insert(reply_index, Output { to: vec![client], message, is_push: false });
}

struct Handler<'a> {
    facts: &'a mut Facts,
    publisher: &'a mut Publisher,
    client: ClientId,
}

impl Handler<'_> {
    fn handle(self, request: Request) -> Result<Response, Failure> {
        if !request.is_read_only() {
            if self.publisher.clients.is_read_only(self.client) {
                let message = "this connection may watch and solve, but not change anything";
                return Err(Failure::new(ErrorCode::ReadOnly, "type", message));
            }
            self.publisher.clients.note_write(self.client, self.facts.now());
        }
        match request {
            Request::BombState(state) => self.update_bomb(state),
            Request::ModuleEvent(event) => self.report_event(event),
            Request::BombEvent(event) => self.end_bomb(event),
            Request::Clear(clear) => self.clear(&clear),
            Request::Subscribe(subscribe) => Ok(self.subscribe(subscribe)),
            Request::Unsubscribe(_) => {
                self.publisher.clients.unsubscribe(self.client);
                Ok(Response::Unsubscribed)
            }
            Request::Identify(identify) => {
                Ok(Response::Identified(Identified { name: identify.name }))
            }
            Request::History(_) => Ok(self.history()),
            Request::Ping(_) => Ok(Response::Pong(Pong { now: self.facts.now() })),
            Request::Duel(request) => {
                let circle = circle_of(request.circle.as_deref())?;
                duel(&circle, &request.first, &request.second).map(Response::DuelResult)
            }
            Request::Solve(bomb) => {
                let answer = solve_once(bomb, self.facts.settings())?;
                Ok(Response::Solution(Box::new(answer)))
            }
        }
    }

    fn update_bomb(mut self, mut state: BombState) -> Result<Response, Failure> {
        let name = module_name(state.bomb.take(), state.module.take());
        let with_working = state.working == Some(true);
        let mut applied = bomb_state::apply(self.facts, self.client, &name, state)?;
        let schedule = self.publish(&name, with_working)?;
        if let Some((old, new)) = applied.serials {
            applied.notes.extend(warnings::kept_from_another_serial(old, new, &schedule.kept));
        }
        Ok(with_notes(schedule, applied.notes))
    }

    fn report_event(mut self, report: ModuleEvent) -> Result<Response, Failure> {
        let event = Event {
            kind: report.event,
            by: Reporter::Client(self.client),
            at: time_of(&report, self.facts.now())?,
            round: report.round.map(|round| usize::from(round.0) - 1),
            played: report.played,
            reports_checks: report.reports_checks == Some(true),
            is_from_backlog: false,
        };
        let name = self.target_module(report.bomb, report.module, report.active)?;
        let mut notes = Vec::new();
        if let Err(why) = self.facts.report(&name, event) {
            let message = format!("The event {} changed nothing: {why}.", event.kind.name());
            notes.push(Warning { code: WarningCode::EventIgnored, message });
        }
        if self.facts.module(&name).is_some() {
            // A person can report a start or an outcome, but only a bridge reports checks and pauses.
            let is_bridge = event.promises_checks() || event.kind == EventKind::Paused;
            self.facts.note_sign_of_life(&name.bomb, self.client, is_bridge);
        }
        let schedule = self.publish(&name, false)?;
        Ok(with_notes(schedule, notes))
    }

    fn end_bomb(self, report: BombEvent) -> Result<Response, Failure> {
        let bomb = self.target_module(report.bomb, None, report.active)?.bomb;
        let now = self.facts.now();
        let modules = self.facts.modules().names_on(&bomb);
        if modules.is_empty() {
            let message =
                format!("there is no bomb {:?}; send its bomb_state first", bomb.as_str());
            return Err(Failure::new(ErrorCode::UnknownModule, "bomb", message));
        }
        self.facts.note_sign_of_life(&bomb, self.client, false);
        self.facts.end_life(&bomb, now);
        Ok(Response::BombEnded(BombEnded { event: report.event, modules }))
    }

    /// The module that a request means: the one that it names, or the active one.
    fn target_module(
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
        match self.facts.active() {
            Some(name) => Ok(name.clone()),
            None => {
                Err(Failure::new(ErrorCode::UnknownModule, "active", "no module is active now"))
            }
        }
    }

    /// Pushes what the request has changed, and gives the module's schedule after that.
    fn publish(&mut self, name: &ModuleName, with_working: bool) -> Result<Arc<Schedule>, Failure> {
        let changes = self.facts.settle();
        self.publisher.publish(self.facts, changes);
        self.publisher.schedule(name, with_working).ok_or_else(|| self.unknown_module(name))
    }

    fn unknown_module(&self, name: &ModuleName) -> Failure {
        let has_bomb = self.facts.modules().on_bomb(&name.bomb).next().is_some();
        let path = if has_bomb { "module" } else { "bomb" };
        let bomb = name.bomb.as_str();
        let module = name.module.as_str();
        let message = format!("bomb {bomb:?} has no module {module:?}; send its bomb_state first");
        Failure::new(ErrorCode::UnknownModule, path, message)
    }

    fn clear(self, clear: &Clear) -> Result<Response, Failure> {
        if clear.module.is_some() && clear.bomb.is_none() {
            return Err(Failure::invalid("bomb", "to clear one module, name its bomb too"));
        }
        let is_named = |name: &ModuleName| name.matches(clear.bomb.as_ref(), clear.module.as_ref());
        let schedules = self.publisher.schedules(is_named, false);
        let modules: Vec<ModuleName> = schedules.iter().map(|schedule| schedule.name()).collect();
        for name in &modules {
            self.facts.note_clear(&name.bomb, self.client);
            self.facts.remove(name);
        }
        Ok(Response::Cleared(Cleared { modules }))
    }

    fn history(&self) -> Response {
        let all = self.facts.history().bombs();
        let too_old = all.len().saturating_sub(MAX_BOMBS);
        let bombs = all.iter().skip(too_old).cloned().collect();
        Response::PastBombs(PastBombs { bombs })
    }

    fn subscribe(self, request: Subscribe) -> Response {
        let subscription = Subscription::new(request);
        let snapshot = self.publisher.snapshot(self.facts, &subscription);
        self.publisher.clients.subscribe(self.client, subscription);
        Response::Snapshot(snapshot)
    }
}

/// `notes` are warnings for this reply alone.
fn with_notes(mut schedule: Arc<Schedule>, notes: Vec<Warning>) -> Response {
    for note in notes {
        Arc::make_mut(&mut schedule).answer.warnings.push(note);
    }
    Response::Schedule(schedule)
}

fn module_name(bomb: Option<Id>, module: Option<Id>) -> ModuleName {
    ModuleName { bomb: bomb.unwrap_or_default(), module: module.unwrap_or_default() }
}

/// When the event happened, by its `at` or its `ago_ms`. With neither, that is now.
fn time_of(report: &ModuleEvent, now: Timestamp) -> Result<Timestamp, Failure> {
    match (report.at, report.ago_ms) {
        (None, None) => Ok(now),
        (Some(_), Some(_)) => Err(Failure::invalid("ago_ms", "give at or ago_ms, not both")),
        (None, Some(ago_ms)) => {
            let age = TimeSpan::from_millis(ago_ms.0);
            if age > OLDEST_EVENT {
                return Err(not_recent("ago_ms"));
            }
            Ok(now - age)
        }
        (Some(at), None) => {
            let at = Timestamp::from_millis(at.0);
            if at > now + CLOCK_ERROR || now - at > OLDEST_EVENT {
                return Err(not_recent("at"));
            }
            // The client's estimate of our clock may be a little ahead.
            Ok(at.min(now))
        }
    }
}

fn not_recent(path: &str) -> Failure {
    let clock = "in milliseconds on the daemon's clock, which ping gives";
    Failure::invalid(path, format!("expected a time within the last minute, {clock}"))
}
