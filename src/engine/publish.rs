//! Turns the store's news into pushes.

use super::answer::Situation;
use super::clients::Subscription;
use super::{Engine, Subject, announce};
use crate::wire::{BeatPush, Cleared, ModuleName, Response, Schedule, Topic};

impl Engine {
    /// The module's state as of the last step.
    pub fn schedule(&self, name: &ModuleName, with_working: bool) -> Option<Schedule> {
        let (bomb, module) = self.store.get(name)?;
        let (progress, run) = (&module.progress, module.progress.run());
        let situation = Situation {
            edgework: &bomb.edgework,
            board: module.board,
            verdict: &module.verdict,
            timeline: &run.map_or_else(|| self.store.plan_for(bomb), |run| run.timeline),
            run,
        };
        Some(Schedule {
            bomb: name.bomb.clone(),
            module: name.module.clone(),
            revision: module.revision,
            status: progress.status(module.verdict.is_complete()),
            answer: situation.answer(with_working),
            started_at: run.map(|run| run.started_at),
            paused_at: progress.paused_at(),
            paused_ms: run.map_or(0, |run| run.paused_ms),
            ready_at: progress.ready_at(),
            outcome: progress.outcome.clone(),
        })
    }

    pub(super) fn publish(&mut self) {
        let Some(news) = self.store.news.take() else { return };
        if !news.removed.is_empty() {
            let wants = |it: &Subscription| news.removed.iter().any(|name| it.covers(name));
            self.push(wants, None, |_| {
                Some(Response::Cleared(Cleared { modules: news.removed.clone() }))
            });
        }
        // Beats are the more urgent.
        for (name, round) in &news.beats {
            self.push_beat(name, *round);
        }
        for (revision, name) in &news.changed {
            let current = self.store.get(name).filter(|(_, it)| it.revision == *revision);
            let Some(number) = current.map(|(_, module)| module.number) else { continue };
            self.store.judge(name);
            self.push_schedule(name, Subject::Schedule(number));
            if let Some((edgework, module)) = self.store.get_mut(name) {
                announce::news_of(name, edgework.serial, module, &mut self.step.announcements);
            }
        }
    }

    fn push_beat(&mut self, name: &ModuleName, round: usize) {
        let Some((_, module)) = self.store.get(name) else { return };
        // If the run is over by now, the beat is of no use.
        let Some(run) = module.progress.run() else { return };
        let gesture = module.verdict.moves[round];
        let beat = BeatPush {
            bomb: name.bomb.clone(),
            module: name.module.clone(),
            round: round + 1,
            r#move: gesture.map(Into::into),
            opponent_move: gesture.map(|it| it.prey().into()),
            check_at: run.check_at(round),
        };
        let wants = |it: &Subscription| it.has(Topic::Beat) && it.covers(name);
        self.push(wants, Some(Subject::Beat(module.number)), |_| Some(Response::Beat(beat)));
    }

    fn push_schedule(&mut self, name: &ModuleName, subject: Subject) {
        for topic in [Topic::Schedule, Topic::Working] {
            let wants = |it: &Subscription| it.schedule_topic() == Some(topic) && it.covers(name);
            self.push(wants, Some(subject), |engine| {
                Some(Response::Schedule(engine.schedule(name, topic == Topic::Working)?.into()))
            });
        }
    }

    /// Builds the message only if someone wants it.
    pub(super) fn push(
        &mut self,
        wants: impl Fn(&Subscription) -> bool,
        subject: Option<Subject>,
        message: impl FnOnce(&Self) -> Option<Response>,
    ) {
        let audience = self.clients.audience(wants);
        if !audience.is_empty()
            && let Some(message) = message(self)
        {
            self.send(audience, message.encode(None), subject);
        }
    }
}
