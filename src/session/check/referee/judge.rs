//! Takes each step of a session to the referee's parts, and collects what they find.

use std::collections::BTreeMap;

use super::agreement::LoggedEvents;
use super::course::Account;
use super::descriptions::LoggedBombs;
use super::finding::{Fault, Finding, Lateness, Place};
use super::moves::Moves;
use super::outcomes::OwedOutcomes;
use crate::engine::{Engine, HandledEvent, Ignored, Input, Step};
use crate::session::driver::Moment;
use crate::session::format::lines::Closed;
use crate::wire::{self, BombEnding, ClientId, EventKind, ModuleName, Request, Response};

/// The WebSocket close codes for an invalid, binary, non-UTF-8 or oversized frame.
const BAD_FRAME_CODES: [u16; 4] = [1002, 1003, 1007, 1009];
/// With more modules than this, those that the engine no longer has are forgotten.
const MAX_MODULES: usize = 2048;

#[derive(Default)]
pub struct Referee {
    /// For the caller to take away, as `lateness` is.
    pub findings: Vec<Finding>,
    pub lateness: Vec<Lateness>,
    modules: BTreeMap<ModuleName, Module>,
    /// How many requests each connected client has sent.
    requests: BTreeMap<ClientId, u64>,
    outcomes: OwedOutcomes,
    logged_events: LoggedEvents,
    logged_bombs: LoggedBombs,
}

#[derive(Default)]
struct Module {
    generation: (u64, u64),
    /// One for each connected client that has reported an event on it.
    accounts: BTreeMap<ClientId, Account>,
    /// Over HTTP each request has a connection of its own, so these share an account.
    http_account: Option<Account>,
    /// The log, or a connection that has since closed, has reported an event on it.
    has_other_source: bool,
}

impl Referee {
    pub fn take_moment(&mut self, moment: &Moment<'_>) {
        let line = moment.recorded.map_or(0, |recorded| recorded.source.line);
        let place = Place { line, at: moment.at };
        if let Some(closed) = moment.recorded.and_then(|recorded| recorded.input.closed.as_ref()) {
            self.note_closing(place, closed);
        }
        self.take(place, moment.input, &moment.step, moment.engine);
    }

    pub fn note_closing(&mut self, place: Place, Closed { code, reason }: &Closed) {
        if BAD_FRAME_CODES.contains(code) {
            let text = format!("the daemon closed the connection: {reason}");
            self.findings.push(Finding { place, module: None, fault: Fault::BadFrame, text });
        }
    }

    /// Takes one step. `engine` is as that step has left it.
    pub fn take(&mut self, place: Place, input: Input<'_>, step: &Step, engine: &Engine) {
        self.outcomes.note_time(place.at);
        match input {
            Input::Text { client, text } => self.take_request(place, client, text, step, engine),
            Input::Disconnected { client } => self.take_disconnection(client),
            Input::Backlog { .. } | Input::LogState(_) => self.logged_events.note_break_in_log(),
            _ => {}
        }
        for handled in &step.events {
            if handled.event.by.client().is_none() {
                self.module_of(handled, engine).has_other_source = true;
            }
            let is_followed = engine.is_followed_in_log(&handled.module.bomb);
            let (lateness, finding) = self.logged_events.take(handled, place, is_followed);
            self.lateness.extend(lateness);
            self.findings.extend(finding);
        }
        let has_log_spoken = matches!(input, Input::Log([_, ..]) | Input::Backlog { .. });
        if has_log_spoken || matches!(step.reply(), Some(Response::Schedule(_))) {
            self.logged_bombs.compare(place, engine);
        }
        self.findings.extend(self.outcomes.settle(engine));
        self.findings.extend(self.logged_events.overdue(place.at));
        self.findings.extend(self.logged_bombs.lasting(Some(place.at), engine));
    }

    /// A recording that `was_cut` may have lost the end of a run, so it is not held to that.
    pub fn finish(&mut self, was_cut: bool, engine: &Engine) {
        if !was_cut {
            self.findings.extend(self.outcomes.finish());
        }
        self.findings.extend(self.logged_bombs.lasting(None, engine));
    }

    fn take_request(
        &mut self,
        place: Place,
        client: ClientId,
        text: &str,
        step: &Step,
        engine: &Engine,
    ) {
        *self.requests.entry(client).or_default() += 1;
        let Some(reply) = step.reply() else { return };
        match reply {
            Response::Error(failure) => {
                let text = format!("refused: {failure}");
                self.findings.push(Finding { place, module: None, fault: Fault::Refused, text });
            }
            Response::Schedule(schedule) => {
                self.outcomes.note_mention(&schedule.name(), client);
                if engine.is_followed_in_log(&schedule.bomb) {
                    self.logged_events.note_mention(&schedule.name(), client);
                }
            }
            Response::BombEnded(ended) if ended.event == BombEnding::Defused => {
                for name in &ended.modules {
                    self.take_defusal(place, client, name);
                }
            }
            Response::Cleared(cleared) => {
                for name in &cleared.modules {
                    self.outcomes.note_mention(name, client);
                    self.logged_events.note_removal(name);
                }
            }
            _ => {}
        }
        // A request can also bring back events from the log, which are not the client's.
        let own_event = step.events.iter().find(|handled| handled.event.by.client().is_some());
        let Some(handled) = own_event else { return };
        let is_excused = self.is_excused(handled, client, engine);
        let Ok(Request::ModuleEvent(report)) = wire::decode(text) else { return };
        if report.forced == Some(true) {
            self.excuse_run(client, handled, engine);
        }
        let is_dated = report.at.is_some() || report.ago_ms.is_some();
        let is_explained = self.take_event(place, client, handled, is_dated, engine);
        if let Some(why) = handled.ignored
            && !is_excused
            && !is_explained
        {
            let kind = handled.event.kind.name();
            let text = format!(
                "ignored: The event {kind} changed nothing, as {why}; {}.",
                likely_bug(why)
            );
            self.findings.push(Finding::about(&handled.module, place, Fault::Ignored, text));
        }
    }

    /// Another mod may stop a fanfare or pass a module at any moment, and the log shows neither.
    fn excuse_run(&mut self, client: ClientId, handled: &HandledEvent, engine: &Engine) {
        if !matches!(handled.event.kind, EventKind::Solved | EventKind::Stopped) {
            return;
        }
        self.logged_events.note_removal(&handled.module);
        if let Some(account) = self.module_of(handled, engine).accounts.get_mut(&client) {
            account.forget_run();
        }
    }

    /// A bomb is not defused before each of its modules is solved.
    fn take_defusal(&mut self, place: Place, client: ClientId, name: &ModuleName) {
        let account = self.modules.get(name).and_then(|module| module.accounts.get(&client));
        if account.is_some_and(|account| account.is_bridge && account.is_in_run()) {
            let text = "the bomb is defused in mid-run, with no solve; the bridge probably does not \
                        report it, or passes on another bomb's defusal.";
            let finding = Finding::about(name, place, Fault::MissingOutcome, text.into());
            self.outcomes.add_overdue(name, client, finding);
        }
    }

    /// Whether the daemon may have ignored an event only because another source, or its own clock,
    /// was quicker.
    fn is_excused(&mut self, handled: &HandledEvent, client: ClientId, engine: &Engine) -> bool {
        let is_ended_by_log = handled.ignored == Some(Ignored::BombOver)
            && engine.is_followed_in_log(&handled.module.bomb);
        let may_be_http = self.may_be_http(client);
        let module = self.module_of(handled, engine);
        let own = module.accounts.get(&client);
        if own.is_some_and(|account| account.is_repeated_by(handled.event)) {
            return false;
        }
        let is_pause = matches!(handled.event.kind, EventKind::Paused | EventKind::Resumed);
        let has_ended_by_clock = handled.ignored == Some(Ignored::NotPlaying);
        if is_pause && has_ended_by_clock && own.is_some_and(Account::may_be_paused) {
            return true;
        }
        let has_other_client = module.accounts.keys().any(|&other| other != client);
        let has_http_client = !may_be_http && module.http_account.is_some();
        is_ended_by_log || module.has_other_source || has_other_client || has_http_client
    }

    /// Returns whether its run has a finding, which also explains why an event was ignored.
    fn take_event(
        &mut self,
        place: Place,
        client: ClientId,
        handled: &HandledEvent,
        is_dated: bool,
        engine: &Engine,
    ) -> bool {
        let HandledEvent { module: name, event, ignored, .. } = handled;
        if event.promises_checks() && engine.is_followed_in_log(&name.bomb) {
            self.logged_bombs.check_number(name, place, engine);
        }
        let Some(schedule) = engine.plain_schedule(name) else { return false };
        if event.promises_checks() {
            self.logged_bombs.check_bomb_name(&schedule, place, engine);
        }
        let moves = Moves::of(&schedule);
        let may_be_http = self.may_be_http(client);
        let module = self.module_of(handled, engine);
        let inherited = if may_be_http { module.http_account.take() } else { None };
        let account = module.accounts.entry(client).or_insert(inherited.unwrap_or_default());

        let had_fault = account.has_fault_in_run() && event.kind != EventKind::Started;
        let is_false_start = event.kind == EventKind::Started && !event.reports_checks;
        if ignored.is_some() && (is_false_start || account.is_repeated_by(*event)) {
            return had_fault;
        }
        let objection = account.take(*event, is_dated, &moves);
        let owed = account.outcome_owed(&moves);

        if event.kind != EventKind::Selected {
            self.outcomes.remove(name);
        }
        if let Some(text) = owed
            && matches!(event.kind, EventKind::Checked | EventKind::Resumed)
        {
            self.outcomes.add(
                name,
                client,
                event.at,
                Finding::about(name, place, Fault::MissingOutcome, text),
            );
        }
        let Some((fault, text)) = objection else { return had_fault };
        self.findings.push(Finding::about(name, place, fault, text));
        true
    }

    fn may_be_http(&self, client: ClientId) -> bool {
        self.requests.get(&client) == Some(&1)
    }

    fn take_disconnection(&mut self, client: ClientId) {
        self.outcomes.note_disconnection(client);
        self.logged_events.note_disconnection(client);
        let Some(requests) = self.requests.remove(&client) else { return };
        for module in self.modules.values_mut() {
            let Some(account) = module.accounts.remove(&client) else { continue };
            if requests == 1 {
                module.http_account = Some(account);
            } else {
                module.has_other_source = true;
            }
        }
    }

    /// What is known of an event's module. That is nothing if its name now means another one.
    fn module_of(&mut self, handled: &HandledEvent, engine: &Engine) -> &mut Module {
        if self.modules.len() > MAX_MODULES {
            self.modules.retain(|name, _| engine.plain_schedule(name).is_some());
        }
        let module = self.modules.entry(handled.module.clone()).or_default();
        if module.generation != handled.generation {
            *module = Module { generation: handled.generation, ..Module::default() };
        }
        module
    }
}

const fn likely_bug(why: Ignored) -> &'static str {
    match why {
        Ignored::GamePaused => "the bridge probably does not report `resumed`",
        Ignored::NotPaused => "the bridge probably does not report `paused`",
        Ignored::OutOfOrder => "the bridge probably gets its `ago_ms` or `at` wrong",
        Ignored::ModuleSolved | Ignored::BombOver => {
            "the bridge probably repeats it, or sends the next bomb without `first_report`"
        }
        _ => "the bridge probably repeats it, or sends it at the wrong moment",
    }
}
