//! One reply to each request. A refused request changes nothing.

use super::clients::Subscription;
use super::run::{Event, Ignored};
use super::{ClientId, Engine, circle_of, duel, patch, solve_once};
use crate::fanfare::FrameRate;
use crate::rules::{Edgework, EdgeworkUpdate};
use crate::wire::{
    self, BombState, Clear, Cleared, ErrorCode, Failure, Id, ModuleEvent, ModuleName, Pong,
    Refusal, Request, Response, Snapshot, Subscribe, Topic, Warning, WarningCode,
};

/// An older event is more likely a time on the wrong clock, or in seconds.
const OLDEST_EVENT_MS: u64 = 60_000;
/// A client's estimate of our clock can be ahead by this much.
const CLOCK_ERROR_MS: u64 = 250;

impl Engine {
    pub(super) fn answer(&mut self, client: ClientId, text: &str) {
        let (id, reply) = match wire::decode(text) {
            Ok(mut request) => (request.take_id(), self.handle(client, request)),
            Err(Refusal { id, failure }) => (id, Err(failure)),
        };
        self.send(vec![client], reply.unwrap_or_else(Response::Error).encode(id.as_ref()), None);
    }

    fn handle(&mut self, client: ClientId, request: Request) -> Result<Response, Failure> {
        match request {
            Request::BombState(_) | Request::ModuleEvent(_) | Request::Clear(_)
                if self.clients.is_read_only(client) =>
            {
                let message = "this connection may watch and solve, but not change anything";
                Err(Failure::new(ErrorCode::ReadOnly, "type", message))
            }
            Request::BombState(state) => self.update(state),
            Request::ModuleEvent(event) => self.take_event(event),
            Request::Clear(clear) => self.clear(&clear),
            Request::Subscribe(subscribe) => Ok(self.subscribe(client, subscribe)),
            Request::Unsubscribe(_) => {
                self.clients.unsubscribe(client);
                Ok(Response::Unsubscribed)
            }
            Request::Ping(_) => Ok(Response::Pong(Pong { now: self.now })),
            Request::Duel(request) => {
                let circle = circle_of(request.circle.as_deref())?;
                duel(&circle, &request.first, &request.second).map(Response::DuelResult)
            }
            Request::Solve(bomb) => Ok(Response::Solution(solve_once(bomb, self.settings)?.into())),
        }
    }

    fn update(&mut self, state: BombState) -> Result<Response, Failure> {
        let name = module_name(state.bomb, state.module);
        let mut notes = Vec::new();
        let update = patch::edgework(state.edgework, &mut notes)?;
        let stored = self.store.get(&name).map(|(_, module)| module.board);
        let board = patch::board(state.buttons, stored.unwrap_or_default())?;
        self.store.ensure(&name)?;

        let rate = state.fps.map(|fps| fps.map_or(FrameRate::Unknown, |it| FrameRate::Given(it.0)));
        self.store.edit_bomb(&name.bomb, |bomb| {
            notes.extend(kept_from_another_serial(&update, &bomb.edgework));
            let rate_changed = rate.is_some_and(|it| std::mem::replace(&mut bomb.rate, it) != it);
            bomb.learn_from_client(update) || rate_changed
        });
        self.store.edit_module(&name, |module| {
            module.is_entered = true;
            std::mem::replace(&mut module.board, board) != board
        });
        self.schedule_reply(&name, state.working == Some(true), notes)
    }

    fn take_event(&mut self, report: ModuleEvent) -> Result<Response, Failure> {
        let event = Event {
            kind: report.event,
            at: self.time_of(&report)?,
            round: report.round.map(|round| usize::from(round.0) - 1),
            played: report.played,
        };
        let name = module_name(report.bomb, report.module);
        let ignored = self.store.report(&name, event, self.now).err().map(|Ignored(why)| Warning {
            code: WarningCode::EventIgnored,
            message: format!("The event {} changed nothing: {why}.", event.kind.name()),
        });
        self.schedule_reply(&name, false, ignored.into_iter().collect())
    }

    fn time_of(&self, report: &ModuleEvent) -> Result<u64, Failure> {
        let now = self.now;
        let (path, age) = match (report.at, report.ago_ms) {
            (None, None) => return Ok(now),
            (Some(_), Some(_)) => {
                return Err(Failure::invalid("ago_ms", "give at or ago_ms, not both"));
            }
            (None, Some(ago)) => ("ago_ms", Some(ago.0)),
            (Some(at), None) => {
                ("at", (at.0 <= now + CLOCK_ERROR_MS).then(|| now.saturating_sub(at.0)))
            }
        };
        age.filter(|&age| age <= OLDEST_EVENT_MS).map(|age| now.saturating_sub(age)).ok_or_else(
            || {
                let clock = "in milliseconds on the daemon's clock, which ping gives";
                Failure::invalid(path, format!("expected a time within the last minute, {clock}"))
            },
        )
    }

    fn schedule_reply(
        &mut self,
        name: &ModuleName,
        with_working: bool,
        mut notes: Vec<Warning>,
    ) -> Result<Response, Failure> {
        self.store.judge(name);
        let mut schedule = self.schedule(name, with_working).ok_or_else(|| {
            let (bomb, module) = (name.bomb.as_str(), name.module.as_str());
            let message =
                format!("bomb {bomb:?} has no module {module:?}; send its bomb_state first");
            let path = if self.store.bomb(&name.bomb).is_some() { "module" } else { "bomb" };
            Failure::new(ErrorCode::UnknownModule, path, message)
        })?;
        schedule.answer.warnings.append(&mut notes);
        Ok(Response::Schedule(schedule.into()))
    }

    fn clear(&mut self, clear: &Clear) -> Result<Response, Failure> {
        if clear.module.is_some() && clear.bomb.is_none() {
            return Err(Failure::invalid("bomb", "to clear one module, name its bomb too"));
        }
        let mut modules = self.store.names();
        modules.retain(|name| name.matches(clear.bomb.as_ref(), clear.module.as_ref()));
        modules.iter().for_each(|name| self.store.remove(name));
        Ok(Response::Cleared(Cleared { modules }))
    }

    fn subscribe(&mut self, client: ClientId, request: Subscribe) -> Response {
        let subscription = Subscription::new(request);
        let covered = self.store.names().into_iter().filter(|name| subscription.covers(name));
        let with_working = subscription.has(Topic::Working);
        let schedules = covered.filter_map(|name| self.schedule(&name, with_working)).collect();
        self.clients.subscribe(client, subscription);
        Response::Snapshot(Snapshot { now: self.now, log: self.log_state, schedules })
    }
}

fn module_name(bomb: Option<Id>, module: Option<Id>) -> ModuleName {
    ModuleName { bomb: bomb.unwrap_or_default(), module: module.unwrap_or_default() }
}

/// A new serial may be a corrected typo, or the next bomb on top of the last one's widgets.
fn kept_from_another_serial(update: &EdgeworkUpdate, stored: &Edgework) -> Option<Warning> {
    let (old, new) = (stored.serial?, update.serial??);
    let keeps_widgets = update.battery_holders.is_none() && stored.battery_holders.is_some()
        || update.indicators.is_none() && stored.indicators.is_some()
        || update.port_plates.is_none() && stored.port_plates.is_some();
    (old != new && keeps_widgets).then(|| Warning {
        code: WarningCode::EdgeworkKept,
        message: format!(
            "Widgets given for {old} were kept. If {new} is another bomb, clear first."
        ),
    })
}
