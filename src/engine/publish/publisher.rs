//! Remembers what clients were last told, and pushes what differs from it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::announce;
use super::clients::{Clients, Subscription};
use crate::engine::facts::store::{Changes, Facts};
use crate::engine::facts::verdict::Verdict;
use crate::engine::step::{Output, Step};
use crate::engine::view::cue::cue;
use crate::engine::view::schedule;
use crate::fanfare::Timestamp;
use crate::wire::{
    Active, Cleared, ClientId, Cue, CuePush, Hello, LogStatus, ModuleName, PROTOCOL, Response,
    Schedule, ServerMessage, Snapshot, Topic,
};

struct Published {
    /// Orders the modules by their age.
    first_revision: u64,
    schedule: Arc<Schedule>,
    verdict: Verdict,
    /// Made when someone first asks for it.
    with_working: OnceCell<Arc<Schedule>>,
}

impl Published {
    fn schedule(&self, with_working: bool) -> Arc<Schedule> {
        let add_working = || {
            let mut schedule = Schedule::clone(&self.schedule);
            schedule.answer.working = Some(Box::new(self.verdict.working()));
            Arc::new(schedule)
        };
        Arc::clone(if with_working {
            self.with_working.get_or_init(add_working)
        } else {
            &self.schedule
        })
    }
}

#[derive(Default)]
pub struct Publisher {
    pub clients: Clients,
    pub log_status: LogStatus,
    active: Option<ModuleName>,
    /// What the current step has put out so far.
    pub step: Step,
    published: BTreeMap<ModuleName, Published>,
    revision: u64,
    /// When the first client was greeted.
    launch: Option<Timestamp>,
    cue: Option<Cue>,
}

impl Publisher {
    pub fn schedule(&self, name: &ModuleName, with_working: bool) -> Option<Arc<Schedule>> {
        self.published.get(name).map(|it| it.schedule(with_working))
    }

    /// The schedules of the modules that are `wanted`, oldest first.
    pub fn schedules(
        &self,
        wanted: impl Fn(&ModuleName) -> bool,
        with_working: bool,
    ) -> Vec<Arc<Schedule>> {
        let mut found =
            Vec::from_iter(self.published.iter().filter(|it| wanted(it.0)).map(|it| it.1));
        found.sort_by_key(|it| it.first_revision);
        found.into_iter().map(|it| it.schedule(with_working)).collect()
    }

    pub fn snapshot(&self, facts: &Facts, subscription: &Subscription) -> Snapshot {
        let schedules =
            self.schedules(|name| subscription.covers(name), subscription.has(Topic::Working));
        let LogStatus { log, log_warning } = self.log_status.clone();
        Snapshot {
            now: facts.now(),
            log,
            log_warning,
            active: self.active.clone(),
            cue: self.cue.clone(),
            tally: facts.history().tally(),
            schedules,
        }
    }

    pub fn publish(&mut self, facts: &Facts, changes: Changes) {
        // Whatever changes the active module or its cue touches a module.
        if changes.modules.is_empty() && changes.removed.is_empty() {
            return;
        }
        if !changes.removed.is_empty() {
            for name in &changes.removed {
                self.published.remove(name);
            }
            let to = self.clients.audience(|it| changes.removed.iter().any(|name| it.covers(name)));
            self.push(to, Response::Cleared(Cleared { modules: changes.removed }));
        }
        // Beats are more urgent than schedules.
        for (name, round) in changes.beats {
            let to = self.clients.audience(|it| it.has(Topic::Beat) && it.covers(&name));
            if let Some(beat) = schedule::beat(facts, name, round) {
                self.push(to, Response::Beat(beat));
            }
        }
        for (name, verdict) in changes.modules {
            let schedule = schedule::schedule(facts, &name, &verdict);
            self.publish_schedule(schedule, &name, verdict);
        }
        for push in changes.outcomes {
            let name = ModuleName::new(&push.bomb, &push.module);
            self.push(
                self.clients.audience(|it| it.has(Topic::Outcome) && it.covers(&name)),
                Response::Outcome(push),
            );
        }
        if self.active.as_ref() != facts.active() {
            self.active = facts.active().cloned();
            let to = self.clients.audience(|it| it.has(Topic::Active));
            self.push(to, Response::Active(Active { active: self.active.clone() }));
        }
        self.publish_cue(facts);
    }

    fn publish_cue(&mut self, facts: &Facts) {
        let schedule = facts.active().and_then(|name| self.schedule(name, false));
        let module = facts.active().and_then(|name| facts.module(name));
        let cue = schedule.as_ref().zip(module).and_then(|(it, module)| cue(it, &module.progress));
        if cue == self.cue {
            return;
        }
        if let Some(last) = &self.cue {
            let name = ModuleName { bomb: last.bomb.clone(), module: last.module.clone() };
            let its_schedule = self.schedule(&name, false);
            let line = announce::withdrawal(last, cue.as_ref(), its_schedule.as_deref());
            self.step.announcements.extend(line);
        }
        if let Some((schedule, cue)) = schedule.zip(cue.as_ref()) {
            self.step.announcements.extend(announce::call(&schedule, cue));
        }
        self.cue.clone_from(&cue);
        self.push(self.clients.audience(|it| it.has(Topic::Cue)), Response::Cue(CuePush { cue }));
    }

    fn publish_schedule(&mut self, mut schedule: Schedule, name: &ModuleName, verdict: Verdict) {
        let last = self.published.get(name);
        schedule.revision = last.map_or(0, |it| it.schedule.revision);
        if last.is_some_and(|it| *it.schedule == schedule) {
            return;
        }
        self.revision += 1;
        schedule.revision = self.revision;
        self.step.announcements.extend(announce::news(
            last.map(|it| &*it.schedule),
            &schedule,
            &verdict,
        ));
        let published = Published {
            first_revision: last.map_or(self.revision, |it| it.first_revision),
            schedule: Arc::new(schedule),
            verdict,
            with_working: OnceCell::new(),
        };
        self.published.insert(name.clone(), published);
        for topic in [Topic::Schedule, Topic::Working] {
            let wants = |it: &Subscription| it.schedule_topic() == Some(topic) && it.covers(name);
            let to = self.clients.audience(wants);
            if !to.is_empty()
                && let Some(schedule) = self.schedule(name, topic == Topic::Working)
            {
                self.push(to, Response::Schedule(schedule));
            }
        }
    }

    pub fn greet(&mut self, facts: &Facts, client: ClientId, read_only: bool) {
        self.clients.add(client, read_only, facts.now());
        let (now, rules) = (facts.now(), facts.settings().rules);
        let launch = *self.launch.get_or_insert(now);
        let LogStatus { log, log_warning } = self.log_status.clone();
        self.push(
            vec![client],
            Response::Hello(Hello {
                protocol: PROTOCOL,
                now,
                launch,
                rules,
                read_only,
                log,
                log_warning,
            }),
        );
    }

    pub fn set_log_status(&mut self, status: LogStatus) {
        if std::mem::replace(&mut self.log_status, status.clone()) != status {
            self.push(self.clients.audience(|it| it.has(Topic::Log)), Response::Log(status));
        }
    }

    pub fn announce(&mut self, lines: Vec<String>) {
        self.step.announcements.extend(lines);
    }

    fn push(&mut self, to: Vec<ClientId>, body: Response) {
        if !to.is_empty() {
            self.step.outputs.push(Output {
                to,
                message: ServerMessage { body, id: None },
                is_push: true,
            });
        }
    }
}
