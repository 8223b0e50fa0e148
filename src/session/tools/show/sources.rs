//! Holds what a bridge says against what the game's log says of the same module.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::entry::{Entry, Kind};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::gamelog::{self, GameLog, ModuleEvent};
use crate::rules::Move;
use crate::session::driver::Moment;
use crate::wire::{self, EdgeworkParts, EventKind, ModuleName, Played, Request, Response};

/// The two reports of one event are never further apart than this.
const PATIENCE: TimeSpan = TimeSpan::from_secs(15);
const MAX_WAITING: usize = 1000;

struct Report {
    module: ModuleName,
    is_logged: bool,
    kind: EventKind,
    /// Counted from 1.
    round: Option<usize>,
    played: Option<Played>,
    /// When it came, and how long before that the event was, by its own word.
    t: TimeSpan,
    age: TimeSpan,
}

#[derive(Default)]
pub struct Sources {
    log: GameLog,
    /// Reports that the other source has yet to make.
    waiting: Vec<Report>,
    /// The modules of the log on which a client has reported a check.
    bridged: BTreeSet<ModuleName>,
    /// The differences in edgework and buttons that were told already.
    told: BTreeMap<ModuleName, BTreeSet<String>>,
}

impl Sources {
    pub fn take(&mut self, moment: &Moment<'_>) -> Vec<Entry> {
        let mut entries = self.give_up(moment.t, |it| moment.t - it.t > PATIENCE);
        for report in self.logged_reports(moment).into_iter().chain(sent_report(moment)) {
            entries.extend(self.pair(report));
        }
        for push in moment.pushes() {
            match push {
                Response::Schedule(it) => entries.extend(self.compare_facts(it.name(), moment)),
                Response::Cleared(it) => {
                    it.modules.iter().for_each(|name| _ = self.told.remove(name))
                }
                _ => {}
            }
        }
        if let Some(Response::Schedule(it)) = moment.step.reply() {
            entries.extend(self.compare_facts(it.name(), moment));
        }
        entries
    }

    pub fn finish(&mut self, t: TimeSpan) -> Vec<Entry> {
        self.give_up(t, |_| true)
    }

    fn logged_reports(&mut self, moment: &Moment<'_>) -> Vec<Report> {
        let Some((input, lines)) = moment.input().and_then(|it| Some((it, it.lines.as_ref()?)))
        else {
            return Vec::new();
        };
        let mut reports = Vec::new();
        for event in Vec::from_iter(
            gamelog::parse_all(lines, input.backlog).flat_map(|it| self.log.read(it)),
        ) {
            let gamelog::Event::Module(name, event) = event else { continue };
            let (kind, check) = match event {
                ModuleEvent::Left => {
                    self.log.release_module(&name);
                    self.log.release_bomb(&name.bomb);
                    continue;
                }
                _ if input.backlog => continue,
                ModuleEvent::Started => (EventKind::Started, None),
                ModuleEvent::Checked(check) => (EventKind::Checked, check),
                ModuleEvent::Struck(check) => (EventKind::Struck, check),
                ModuleEvent::Solved => (EventKind::Solved, None),
                _ => continue,
            };
            let (round, played) = check.map(|it| (it.round + 1, it.held.into())).unzip();
            reports.push(Report {
                module: name.into(),
                is_logged: true,
                kind,
                round,
                played,
                t: moment.t,
                age: TimeSpan::ZERO,
            });
        }
        reports
    }

    fn pair(&mut self, new: Report) -> Vec<Entry> {
        if !new.is_logged && !self.log.names().any(|it| ModuleName::from(it) == new.module) {
            return Vec::new();
        }
        // A person at the console reports a start and no more, and is not held to the rest.
        if !new.is_logged && new.kind != EventKind::Started {
            self.bridged.insert(new.module.clone());
        }
        let is_other = |it: &Report| {
            it.module == new.module && it.is_logged != new.is_logged && it.kind == new.kind
        };
        let same_round = self.waiting.iter().position(|it| is_other(it) && it.round == new.round);
        let Some(place) = same_round.or_else(|| self.waiting.iter().position(is_other)) else {
            self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING));
            self.waiting.push(new);
            return Vec::new();
        };
        let (t, old) = (new.t, self.waiting.remove(place));
        let (logged, sent) = if new.is_logged { (new, old) } else { (old, new) };
        let happened = logged.t.min(sent.t - sent.age);
        let (bridge_ms, log_ms) = ((sent.t - happened).millis(), (logged.t - happened).millis());
        let text = format!(
            "{}: the bridge was {bridge_ms} ms late, and the log {log_ms} ms",
            logged.describe()
        );
        let data = json!({"event": logged.kind, "round": logged.round, "bridge_ms": bridge_ms, "log_ms": log_ms});
        let mut entries =
            vec![Entry::new(t, Kind::Lateness, text).about(logged.module.clone(), data)];
        if sent.round.zip(logged.round).is_some_and(|it| it.0 != it.1)
            || sent.played.zip(logged.played).is_some_and(|it| it.0 != it.1)
        {
            entries.push(disagreement(
                t,
                &logged.module,
                "event",
                json!(sent.describe()),
                json!(logged.describe()),
            ));
        }
        entries
    }

    fn give_up(&mut self, t: TimeSpan, is_late: impl Fn(&Report) -> bool) -> Vec<Entry> {
        let lone = Vec::from_iter(self.waiting.extract_if(.., |it| is_late(it)));
        let entries =
            Vec::from_iter(lone.iter().filter(|it| self.bridged.contains(&it.module)).map(|it| {
                let source = if it.is_logged { "log" } else { "bridge" };
                let data = json!({"only": source, "event": it.kind, "round": it.round, "t": it.t});
                Entry::new(
                    t,
                    Kind::Disagreement,
                    format!("only the {source} told of: {}", it.describe()),
                )
                .about(it.module.clone(), data)
            }));
        if !lone.is_empty() || self.bridged.len() > MAX_WAITING {
            let waiting = &self.waiting;
            self.bridged.retain(|name| waiting.iter().any(|it| it.module == *name));
        }
        entries
    }

    /// Without the log's ids, a client's module is another one, and nothing can be compared.
    fn other_name(&mut self, name: ModuleName, moment: &Moment<'_>) -> Option<Entry> {
        let serial = moment.engine.schedule(&name)?.answer.serial.clone()?;
        let mut logged = self.log.names().map(ModuleName::from);
        let ModuleName { bomb, module } = logged.find(|it| it.bomb.as_str() == serial)?;
        self.told.entry(name.clone()).or_default().insert("ids".into()).then(|| {
            let said = json!(format!("{}/{}", name.bomb, name.module));
            disagreement(moment.t, &name, "ids", said, json!(format!("{bomb}/{module}")))
        })
    }

    /// Clients win where both speak, so a schedule that differs from the log holds a client's word.
    fn compare_facts(&mut self, name: ModuleName, moment: &Moment<'_>) -> Vec<Entry> {
        let in_log = self.log.names().find(|it| ModuleName::from(it.clone()) == name);
        if in_log.is_none() {
            return Vec::from_iter(self.other_name(name, moment));
        }
        let logged = in_log.and_then(|it| self.log.module(&it).zip(self.log.edgework(&it.bomb)));
        let Some(((module, edgework), schedule)) = logged.zip(moment.engine.schedule(&name)) else {
            return Vec::new();
        };
        let (ours, theirs) = (json!(schedule.answer), json!(EdgeworkParts::from(edgework)));
        let widgets = theirs.as_object().into_iter().flatten().map(|(part, it)| {
            (part.clone(), sorted(&ours["working"]["edgework"][part]), sorted(it))
        });
        let buttons = Move::ALL.into_iter().flat_map(|gesture| {
            let (button, said) = (module.board().button(gesture), &ours["buttons"][gesture.name()]);
            let parts = [("position", json!(button.position)), ("color", json!(button.color))];
            parts.map(|(part, logged)| {
                (format!("{}.{part}", gesture.name()), said[part].clone(), logged)
            })
        });
        let told = self.told.entry(name.clone()).or_default();
        let differing = widgets.chain(buttons).filter(|(part, said, logged)| {
            !logged.is_null() && said != logged && told.insert(part.clone())
        });
        differing
            .map(|(part, said, logged)| disagreement(moment.t, &name, &part, said, logged))
            .collect()
    }
}

fn sent_report(moment: &Moment<'_>) -> Option<Report> {
    let (Ok(Request::ModuleEvent(event)), Response::Schedule(schedule)) =
        (wire::decode(moment.input()?.frame()), moment.step.reply()?)
    else {
        return None;
    };
    let dated = event.at.map(|it| moment.at - Timestamp::from_millis(it.0));
    let age = dated.or(event.ago_ms.map(|it| TimeSpan::from_millis(it.0))).unwrap_or_default();
    let (kind, round) = (event.event, event.round.map(|it| it.0.into()));
    let is_ever_logged = matches!(
        kind,
        EventKind::Started | EventKind::Checked | EventKind::Struck | EventKind::Solved
    );
    is_ever_logged.then(|| Report {
        module: schedule.name(),
        is_logged: false,
        kind,
        round,
        played: event.played,
        t: moment.t,
        age,
    })
}

impl Report {
    fn describe(&self) -> String {
        let details = [
            self.round.map(|it| format!(" in round {it}")),
            self.played.map(|it| format!(" with {}", it.name())),
        ];
        format!("{}{}", self.kind.name(), String::from_iter(details.into_iter().flatten()))
    }
}

fn disagreement(t: TimeSpan, module: &ModuleName, part: &str, said: Value, logged: Value) -> Entry {
    let text = format!("{part}: a client says {said}, and the log {logged}");
    Entry::new(t, Kind::Disagreement, text)
        .about(module.clone(), json!({"part": part, "client": said, "log": logged}))
}

/// Widgets come in any order.
fn sorted(value: &Value) -> Value {
    let mut value = value.clone();
    value.as_array_mut().into_iter().for_each(|it| it.sort_by_key(Value::to_string));
    value
}
