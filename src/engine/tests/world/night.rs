//! Plays one night's game to a daemon, through any mix of sources that fail now and then.

use fastrand::Rng;

use super::bridge::Bridge;
use super::bugs::Bug;
use super::daemon::Daemon;
use super::game::{Game, Happening, MEASURED, MINUTE, SECOND};
use super::judge::{self, Fault, Judge};
use super::log::Log;
use super::people::{Console, press_hotkey};
use super::truth::Truth;
use crate::engine::Input;
use crate::engine::tests::log::{bomb_lines, module_lines};
use crate::fanfare::TimeSpan;

/// What a night has besides its game. Each can be taken away, to make a failure smaller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Log,
    Bridge,
    Console,
    Hotkey,
    LateLog,
    UnreadableLog,
    Reconnects,
    Restarts,
    /// The bridge of release 352fd56. With no log, it cannot show that a crashed game has replayed
    /// its seed, so it only comes with the log.
    ReleasedBridge,
    /// With no log of tonight, the daemon finds one of yesterday.
    YesterdaysLog,
}

impl Feature {
    const ALL: [Self; 10] = [
        Self::Log,
        Self::Bridge,
        Self::Console,
        Self::Hotkey,
        Self::LateLog,
        Self::UnreadableLog,
        Self::Reconnects,
        Self::Restarts,
        Self::ReleasedBridge,
        Self::YesterdaysLog,
    ];
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub seed: u64,
    pub mission_seeds: Vec<u64>,
    pub features: Vec<Feature>,
    /// With one, the daemon is told untruths, and only the referee is asked.
    pub bug: Option<Bug>,
}

impl Plan {
    pub fn new(seed: u64) -> Self {
        use Feature::{Bridge, Console, Log};
        let mut random = Rng::with_seed(seed);
        let mission_seeds = Vec::from_iter((0..random.usize(2..6)).map(|_| random.u64(..)));
        let mut features = Feature::ALL.to_vec();
        features.retain(|_| random.bool());
        if !features.iter().any(|it| [Log, Bridge, Console].contains(it)) {
            features.extend([Log, Bridge]);
        }
        Self { seed, mission_seeds, features, bug: None }
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }
}

#[derive(Clone, Copy)]
enum Turn {
    Game(usize),
    LogReadable(bool),
    BridgeCutOff(bool),
    Restart,
}

pub struct Night {
    pub game: Game,
    pub daemon: Daemon,
    pub steps: u64,
    plan: Plan,
    truth: Truth,
    log: Option<Log>,
    bridge: Option<Bridge>,
    console: Option<Console>,
}

impl Night {
    pub fn new(plan: &Plan) -> Self {
        let game = Game::play(&plan.mission_seeds);
        let mut daemon = Daemon::start(0);
        let mut random = Rng::with_seed(plan.seed);
        let (for_log, for_console) = (random.fork(), random.fork());
        let most_late = if plan.has(Feature::LateLog) { 800 } else { 15 };
        let mut console =
            plan.has(Feature::Console).then(|| Console::new(for_console, &mut daemon));
        if let Some(console) = &mut console
            && plan.has(Feature::YesterdaysLog)
            && !plan.has(Feature::Log)
        {
            let lines = &[bomb_lines(&MEASURED[0]), module_lines(&MEASURED[0], 1)].concat();
            daemon.step(Input::Backlog { lines, age: TimeSpan::from_millis(24 * 60 * MINUTE) });
            console.leftover = MEASURED[0]["edgework"]["serial"].as_str();
        }
        let is_bridge_released = plan.has(Feature::ReleasedBridge) && plan.has(Feature::Log);
        Self {
            truth: Truth::new(&game),
            game,
            daemon,
            steps: 0,
            plan: plan.clone(),
            log: plan.has(Feature::Log).then(|| Log::new(for_log, most_late)),
            bridge: plan.has(Feature::Bridge).then(|| Bridge::new(is_bridge_released, plan.bug)),
            console,
        }
    }

    pub fn play(&mut self) -> Result<(), Fault> {
        for (at, turn) in self.turns() {
            self.wait_until(at)?;
            self.take(turn)?;
            self.judge()?;
        }
        self.wait_until(self.daemon.now + 11 * MINUTE)?;
        self.end_launch(false)
    }

    /// A launch that `was_killed` leaves its recording cut short.
    fn end_launch(&mut self, was_killed: bool) -> Result<(), Fault> {
        self.daemon.referee.finish(was_killed, &self.daemon.engine);
        if self.plan.bug.is_some() {
            return Ok(());
        }
        judge::the_referee_finds_nothing(&self.game, &self.daemon)?;
        judge::each_life_is_one_past_bomb(&self.game, &mut self.daemon)
    }

    pub fn bombs_built(&self) -> u64 {
        let happenings = self.game.happenings.iter();
        happenings.filter(|it| matches!(it.1, Happening::BombBuilt(_))).count() as u64
    }

    /// The game's happenings, and the faults of the sources among them.
    fn turns(&self) -> Vec<(u64, Turn)> {
        let happenings = self.game.happenings.iter().enumerate();
        let mut turns = Vec::from_iter(happenings.map(|(place, it)| (it.0, Turn::Game(place))));
        if self.plan.has(Feature::UnreadableLog) {
            for (from, to) in self.outages(1, 12) {
                turns.extend([(from, Turn::LogReadable(false)), (to, Turn::LogReadable(true))]);
            }
        }
        if self.plan.has(Feature::Reconnects) {
            for (from, to) in self.outages(2, 8) {
                turns.extend([(from, Turn::BridgeCutOff(true)), (to, Turn::BridgeCutOff(false))]);
            }
        }
        if self.plan.has(Feature::Restarts) {
            turns.extend(self.outages(3, 25).into_iter().map(|(at, _)| (at, Turn::Restart)));
        }
        turns.sort_by_key(|it| it.0);
        turns
    }

    /// Spans of up to five seconds, each some time after one in `rarity` of the happenings.
    fn outages(&self, salt: u64, rarity: u8) -> Vec<(u64, u64)> {
        let mut random = Rng::with_seed(self.plan.seed ^ salt << 60);
        let mut outages: Vec<(u64, u64)> = Vec::new();
        for pair in self.game.happenings.windows(2) {
            let from = random.u64(pair[0].0..=pair[1].0);
            let longest = if random.bool() { 300 } else { 5 * SECOND };
            let to = from + random.u64(50..longest);
            let is_stall = matches!(pair[0].1, Happening::Froze { .. });
            let is_chosen = random.u8(..if is_stall { 3 } else { rarity }) == 0;
            if is_chosen && outages.last().is_none_or(|last| last.1 < from) {
                outages.push((from, to));
            }
        }
        outages
    }

    fn take(&mut self, turn: Turn) -> Result<(), Fault> {
        if let Turn::Restart = turn {
            self.end_launch(true)?;
        }
        let Self { game, truth, daemon, log, bridge, console, .. } = self;
        match turn {
            Turn::Game(happening) => {
                truth.apply(game, happening);
                log.iter_mut().for_each(|it| it.hear(game, happening));
                bridge.iter_mut().for_each(|it| it.hear(game, happening, daemon));
                console.iter_mut().for_each(|it| it.hear(game, truth, daemon));
                if self.plan.has(Feature::Hotkey) {
                    press_hotkey(game, truth, daemon);
                }
            }
            Turn::LogReadable(is_readable) => {
                log.iter_mut().for_each(|it| it.set_readable(is_readable, game, daemon));
            }
            Turn::BridgeCutOff(is_cut_off) => {
                bridge.iter_mut().for_each(|it| it.set_cut_off(is_cut_off, game, daemon));
            }
            Turn::Restart => {
                *daemon = Daemon::start(daemon.now);
                // Any of the three can be the first to be back.
                let mut order = [Feature::Log, Feature::Bridge, Feature::Console];
                Rng::with_seed(daemon.now).shuffle(&mut order);
                for source in order {
                    match source {
                        Feature::Log => {
                            log.iter_mut().for_each(|it| it.meet_new_daemon(game, daemon))
                        }
                        Feature::Bridge => {
                            bridge.iter_mut().for_each(|it| it.meet_new_daemon(game, daemon))
                        }
                        _ => console
                            .iter_mut()
                            .for_each(|it| it.meet_new_daemon(game, truth, daemon)),
                    }
                }
            }
        }
        Ok(())
    }

    /// Lets the engine's deadlines pass and the log's lines arrive.
    fn wait_until(&mut self, until: u64) -> Result<(), Fault> {
        loop {
            let tick_at = self.daemon.engine.deadline().map_or(u64::MAX, |it| it.millis());
            let line_at = self.log.as_ref().and_then(Log::next_due).unwrap_or(u64::MAX);
            self.daemon.now = until.min(tick_at).min(line_at);
            if self.daemon.now == tick_at {
                self.daemon.step(Input::Tick);
            } else if let Some(log) = self.log.as_mut().filter(|_| self.daemon.now == line_at) {
                log.write_next(&self.game, &mut self.daemon);
            } else {
                return self.judge();
            }
            self.judge()?;
        }
    }

    fn judge(&mut self) -> Result<(), Fault> {
        if self.plan.bug.is_some() {
            return Ok(());
        }
        self.steps += 1;
        judge::the_referee_finds_nothing(&self.game, &self.daemon)?;
        let Self { game, truth, daemon, .. } = &*self;
        Judge { game, truth, daemon, log: self.log.as_ref(), bridge: self.bridge.as_ref() }.check()
    }
}
