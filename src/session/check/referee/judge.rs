//! Takes what each step of a session says to the three questions, and collects what they find.

use std::collections::{BTreeMap, VecDeque};

use super::agreement::{self, Heard, LoggedEnding, Step, denied};
use super::course::{Course, Report};
use super::finding::{Fault, Finding, LONGEST_LAG, Lateness, Objection, Place};
use super::module::{Coverage, Module};
use super::moves::Moves;
use super::{descriptions, timing};
use crate::engine::{self, Content, Engine, Event, Input, ModuleKey, Reporter, Statement};
use crate::fanfare::Timestamp;
use crate::gamelog::Ending;
use crate::session::driver::Moment;
use crate::session::format::lines::Closed;
use crate::wire::{
    self, ClientId, EventKind, LogState, ModuleEvent, ModuleName, Request, Response,
};

/// The WebSocket close codes for an invalid, binary, non-UTF-8 or oversized frame.
const BAD_FRAME_CODES: [u16; 4] = [1002, 1003, 1007, 1009];
/// Twice what the engine holds. The oldest make room.
const MAX_MODULES: usize = 2048;

#[derive(Default)]
pub struct Referee {
    /// For the caller to take away, as `lateness` is.
    pub findings: Vec<Finding>,
    pub lateness: Vec<Lateness>,
    modules: BTreeMap<ModuleKey, Module>,
    /// What to look at once the other witness has had its time, oldest first.
    pending: VecDeque<(Timestamp, ModuleKey, Question)>,
    clients: BTreeMap<ClientId, Client>,
    bridge: Bridge,
    is_log_unreadable: bool,
    now: Timestamp,
    /// The bomb of the last finding on an ending, which its other modules need not repeat.
    misended_bomb: Option<u64>,
    counts: Counts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Description,
    Name,
    Told(u32, Step),
    Ending,
}

#[derive(Default)]
struct Client {
    requests: u64,
    is_bridge: bool,
}

/// What the bridge has shown of itself.
#[derive(Default)]
struct Bridge {
    reports_runs: bool,
    reports_checks: bool,
    /// Its last connection brought one request, as each does over HTTP.
    is_posting: bool,
    /// The module that it last called new under each name, and when, unless it has left since.
    introduced: BTreeMap<ModuleName, (ModuleKey, Timestamp)>,
}

/// For saying what could not be judged.
#[derive(Default)]
struct Counts {
    checks_without_played: u64,
    /// The bridge's starts, checks and outcomes, and how many of them the log has told too.
    reports: u64,
    compared: u64,
}

impl Referee {
    pub fn take_moment(&mut self, moment: &Moment<'_>) {
        let line = moment.recorded.map_or(0, |recorded| recorded.source.line);
        let place = Place { line, at: moment.at };
        if let Some(closed) = moment.recorded.and_then(|recorded| recorded.input.closed.as_ref()) {
            self.take_closing(place, closed);
        }
        self.take(place, moment.input, &moment.step, moment.engine);
    }

    fn take_closing(&mut self, place: Place, Closed { code, reason }: &Closed) {
        if BAD_FRAME_CODES.contains(code) {
            let text = format!("the daemon closed the connection: {reason}");
            self.findings.push(Finding { place, module: None, fault: Fault::BadFrame, text });
        }
    }

    /// Takes one step. `engine` is as that step has left it.
    pub fn take(&mut self, place: Place, input: Input<'_>, step: &engine::Step, engine: &Engine) {
        self.now = place.at;
        while let Some(&(since, key, question)) = self.pending.front()
            && place.at - since > LONGEST_LAG
        {
            self.pending.pop_front();
            self.ask(key, question, engine);
        }
        match input {
            Input::Text { client, .. } => self.clients.entry(client).or_default().requests += 1,
            Input::Disconnected { client } => self.take_disconnection(client),
            Input::Backlog { .. } => self.take_break_in_log(),
            Input::LogState(state) => {
                self.is_log_unreadable = state != LogState::Following;
                self.take_break_in_log();
            }
            _ => {}
        }
        if let Some(Response::Error(failure)) = step.reply() {
            let text = format!("refused: {failure}");
            self.findings.push(Finding { place, module: None, fault: Fault::Refused, text });
        }
        for statement in &step.statements {
            self.take_statement(statement, place, input, engine);
        }
    }

    /// A recording that `was_cut` may have lost the end of a run, so it is not held to that.
    pub fn finish(&mut self, was_cut: bool, engine: &Engine) {
        for (_, key, question) in std::mem::take(&mut self.pending) {
            if matches!(question, Question::Description | Question::Name) {
                self.ask(key, question, engine);
            }
        }
        for module in self.modules.values_mut().filter(|_| !was_cut) {
            let objection = module.bridge.close(self.now);
            self.findings.extend(objection.map(|it| Finding::about(&module.name, it)));
        }
    }

    /// Sentences on what the recording gave no means to judge.
    pub fn unjudged(&self) -> Vec<String> {
        let Counts { checks_without_played, reports, compared } = self.counts;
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
        if compared < reports {
            sentences.push(format!(
                "{} of the bridge's {reports} reports have no line of the game's log to be held against",
                reports - compared
            ));
        }
        sentences
    }

    fn take_statement(
        &mut self,
        statement: &Statement,
        place: Place,
        input: Input<'_>,
        engine: &Engine,
    ) {
        let key = statement.key;
        if self.modules.len() == MAX_MODULES && !self.modules.contains_key(&key) {
            self.modules.pop_first();
        }
        let module = self.modules.entry(key).or_insert_with(|| Module::new(statement.name.clone()));
        match (statement.content, input) {
            (Content::Description { first_report }, Input::Text { client, .. }) => {
                self.take_description(statement, first_report, client, place, engine);
            }
            (Content::LoggedDescription, _) => {
                module.is_logged = true;
                self.ask_later(key, Question::Description);
            }
            (Content::Event { event, attempt, ignored }, Input::Text { client, text }) => {
                let Ok(Request::ModuleEvent(request)) = wire::decode(text) else { return };
                let is_dated = request.at.is_some() || request.ago_ms.is_some();
                let report =
                    Report { event, place, is_dated, is_forced: request.forced == Some(true) };
                let described = engine.descriptions(key, &statement.name.module);
                let moves = described.as_ref().map(Moves::of).unwrap_or_default();
                if self.is_bridges(client, event, &request) {
                    self.take_bridges(key, report, attempt, &moves);
                } else {
                    let objection = self.module(key).take_persons(report, ignored, &moves);
                    self.add(key, objection);
                }
            }
            (Content::Event { event, attempt, .. }, _) => {
                module.has_witness = true;
                if !event.is_from_backlog && !self.is_log_unreadable {
                    self.pair(key, attempt, Heard { event, place });
                }
            }
            (Content::Ending(ending), _) => {
                module.bridge.take_ending(ending, place, self.bridge.reports_runs);
                module.sent_ending.get_or_insert((ending, place));
                self.ask_later(key, Question::Ending);
            }
            // Among several bombs, nothing says which one a win is of.
            (Content::LoggedEnding { ending, is_only_bomb }, _)
                if is_only_bomb || ending != Ending::Win =>
            {
                module.logged_ending.get_or_insert(LoggedEnding { ending, is_only_bomb, place });
                self.ask_later(key, Question::Ending);
            }
            (Content::Clear, _) => {
                let objection =
                    module.bridge.close(place.at).filter(|_| module.coverage == Coverage::Whole);
                self.bridge.introduced.remove(&statement.name);
                self.add(key, objection);
            }
            _ => {}
        }
    }

    fn take_description(
        &mut self,
        Statement { key, name, .. }: &Statement,
        first_report: Option<bool>,
        client: ClientId,
        place: Place,
        engine: &Engine,
    ) {
        self.clients.entry(client).or_default().is_bridge |= first_report.is_some();
        if first_report == Some(true) {
            let objection = self.second_first_report(*key, name, place);
            self.add(*key, objection);
            self.module(*key).bridge = Course::from_beginning(place.at);
        }
        let module = self.module(*key);
        module.bridge.take_description();
        if module.coverage == Coverage::None {
            let is_late =
                first_report == Some(false) || (first_report.is_none() && module.has_witness);
            module.coverage = if is_late { Coverage::Broken } else { Coverage::Whole };
        }
        let Some(described) = engine.descriptions(*key, &name.module) else { return };
        let (edgework, board) = described.said;
        let is_same = module.said.as_ref().is_some_and(|it| (&it.0, it.1) == (edgework, board));
        if !is_same {
            module.said = Some((edgework.clone(), board, place));
        }
        if !is_same && module.is_logged {
            self.ask_later(*key, Question::Description);
        }
    }

    fn second_first_report(
        &mut self,
        key: ModuleKey,
        name: &ModuleName,
        place: Place,
    ) -> Option<Objection> {
        if self.bridge.introduced.len() > MAX_MODULES {
            self.bridge.introduced.pop_first();
        }
        let (last, last_at) = self.bridge.introduced.insert(name.clone(), (key, place.at))?;
        // Over HTTP, nothing shows that the game has crashed and been launched again.
        let may_be_relaunch = self.bridge.is_posting && place.at - last_at > LONGEST_LAG;
        let last = self.modules.get_mut(&last)?;
        if last.bridge.has_ended() || may_be_relaunch {
            return None;
        }
        // The log's account stays with the first, so the two can no longer be compared.
        last.has_disagreed = true;
        let text = "`first_report` comes again for a module whose bomb has not ended, which begins \
                    another bomb; the bridge probably sends it with every description.";
        Some(Objection { place, fault: Fault::SecondFirstReport, text: text.into() })
    }

    /// An outcome that is posted looks like a person's to the engine, unless the run calls for it.
    fn is_bridges(&mut self, client: ClientId, event: Event, request: &ModuleEvent) -> bool {
        let client = self.clients.entry(client).or_default();
        let is_posted =
            self.bridge.is_posting && client.requests == 1 && request.active != Some(true);
        let is_declared = matches!(event.by, Reporter::Bridge(_));
        client.is_bridge |= is_declared && (client.requests == 1 || event.promises_checks());
        is_declared || is_posted
    }

    fn take_bridges(&mut self, key: ModuleKey, report: Report, attempt: u32, moves: &Moves) {
        let Report { event, place, is_forced, .. } = report;
        self.bridge.reports_runs |= matches!(event.kind, EventKind::Started | EventKind::Checked);
        self.bridge.reports_checks |= event.promises_checks();
        if event.kind == EventKind::Checked && event.played.is_none() {
            self.counts.checks_without_played += 1;
        }
        let reports_runs = self.bridge.reports_runs;
        let module = self.module(key);
        module.has_witness = true;
        let objection = module.bridge.take(report, reports_runs, moves);
        // The log does not show what another mod does to a module.
        if is_forced {
            module.coverage = Coverage::Broken;
        }
        let has_place = module.coverage != Coverage::Broken || event.attempt.is_some();
        let is_unlogged = !module.is_logged;
        self.add(key, objection);
        if Step::of(event).is_none() || is_forced {
            return;
        }
        self.counts.reports += 1;
        if is_unlogged && event.kind == EventKind::Started {
            self.ask_later(key, Question::Name);
        }
        // The engine counts an attempt that starts by the clock only from its next report.
        let is_uncounted = event.kind == EventKind::Started && !event.reports_checks;
        if has_place {
            self.pair(key, attempt.saturating_add(is_uncounted.into()), Heard { event, place });
        }
    }

    fn pair(&mut self, key: ModuleKey, attempt: u32, heard: Heard) {
        let Some(step) = Step::of(heard.event) else { return };
        let module = self.module(key);
        let Some((sent, logged)) = module.pair(attempt, step, heard) else {
            return self.ask_later(key, Question::Told(attempt, step));
        };
        let objection = module.compare(attempt, sent, logged);
        let lateness = timing::lateness(&module.name, sent, logged);
        self.lateness.push(lateness);
        self.counts.compared += 1;
        self.add_disagreement(key, objection);
    }

    fn take_disconnection(&mut self, client: ClientId) {
        let Some(Client { requests, is_bridge: true }) = self.clients.remove(&client) else {
            return;
        };
        self.bridge.is_posting = requests == 1;
        if self.bridge.is_posting {
            return;
        }
        self.bridge.introduced.clear();
        for module in self.modules.values_mut() {
            module.bridge.take_gap(self.now);
            module.coverage = Coverage::Broken;
        }
    }

    /// The log's lines of this time may be lost, or be read long after they were written.
    fn take_break_in_log(&mut self) {
        self.pending
            .retain(|(.., question)| !matches!(question, Question::Told(..) | Question::Ending));
    }

    fn ask_later(&mut self, key: ModuleKey, question: Question) {
        self.pending.push_back((self.now, key, question));
    }

    fn ask(&mut self, key: ModuleKey, question: Question, engine: &Engine) {
        let Some(module) = self.modules.get(&key) else { return };
        let said = module.said.as_ref();
        let objection = match question {
            Question::Description => said.and_then(|(edgework, board, place)| {
                let logged = engine.descriptions(key, &module.name.module)?.logged?;
                Some(denied(*place, descriptions::conflict((edgework, *board), logged)?))
            }),
            Question::Name if !module.is_logged => said.and_then(|(edgework, _, place)| {
                Some(denied(
                    *place,
                    descriptions::misnaming(&module.name, edgework.serial?, engine)?,
                ))
            }),
            _ if self.is_log_unreadable || !self.bridge.reports_runs => None,
            Question::Told(attempt, step) => {
                let is_owed = self.bridge.reports_checks || !matches!(step, Step::Check(_));
                module.check_told(attempt, step, is_owed)
            }
            Question::Ending if module.is_logged && module.coverage == Coverage::Whole => {
                let objection = agreement::endings(module.sent_ending, module.logged_ending);
                if objection.is_some() && self.misended_bomb.replace(key.bomb) != Some(key.bomb) {
                    self.add(key, objection);
                }
                return;
            }
            Question::Name | Question::Ending => None,
        };
        self.add_disagreement(key, objection);
    }

    fn module(&mut self, key: ModuleKey) -> &mut Module {
        self.modules.get_mut(&key).expect("each statement adds its module")
    }

    fn add(&mut self, key: ModuleKey, objection: Option<Objection>) {
        if let Some(objection) = objection {
            self.findings.push(Finding::about(&self.modules[&key].name, objection));
        }
    }

    fn add_disagreement(&mut self, key: ModuleKey, objection: Option<Objection>) {
        if objection.is_some() && !std::mem::replace(&mut self.module(key).has_disagreed, true) {
            self.add(key, objection);
        }
    }
}
