//! Follows the game's log. It has a thread of its own, because a disk can block.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::log_names::{EARLIER_LOGS, is_named};
use super::tail::{Look, Tail};
use crate::daemon::hub::Hub;
use crate::engine::{Engine, Input, WrongLog};
use crate::gamelog::{Line, Scanner};
use crate::notation::printable_path;
use crate::wire::LogState;

/// The pause between looks. We poll because Windows delays change notifications for a file that is
/// open, and a network drive may send none.
const PAUSE: Duration = Duration::from_millis(50);
const PAUSE_IN_FANFARE: Duration = Duration::from_millis(8);
/// Every so many looks, it checks whether another of the places has a newer log.
const LOOKS_PER_SEARCH: u32 = 32;
/// Growth by lines that are not ours is a sign of life, which the engine need not hear of more often.
const SIGN_OF_LIFE_INTERVAL: Duration = Duration::from_secs(30);
/// The start-up lines of more modules than the store holds.
const MAX_BACKLOG_LINES: usize = 20_000;

struct Follower {
    hub: Arc<Hub>,
    places: Vec<PathBuf>,
    file: Option<(Tail, Scanner)>,
    state: LogState,
    wrong: Option<WrongLog>,
    last_trouble: Option<String>,
    /// When the engine last heard that the file grew.
    told_growth_at: Option<Instant>,
}

/// Follows whichever of `places` was written last, for as long as the process runs.
pub fn follow(hub: Arc<Hub>, places: Vec<PathBuf>) -> io::Result<()> {
    hub.step(Input::LogState(LogState::Waiting));
    let mut follower = Follower {
        hub,
        places,
        file: None,
        state: LogState::Off,
        wrong: None,
        last_trouble: None,
        told_growth_at: None,
    };
    let thread = std::thread::Builder::new().name("follower".into()).spawn(move || {
        for look in (0..LOOKS_PER_SEARCH).cycle() {
            if look == 0 || follower.state != LogState::Following {
                follower.search();
            }
            follower.look();
            std::thread::sleep(if follower.hub.read(Engine::is_fanfare_playing) {
                PAUSE_IN_FANFARE
            } else {
                PAUSE
            });
        }
    });
    thread.map(drop)
}

impl Follower {
    fn search(&mut self) {
        let written = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
        let newest = self.places.iter().filter_map(|path| Some((written(path)?, path))).max();
        if let Some((_, path)) =
            newest.filter(|it| self.file.as_ref().is_none_or(|(tail, _)| tail.path != *it.1))
        {
            self.file = Some((Tail::new(path.clone()), Scanner::default()));
        }
    }

    fn look(&mut self) {
        let Err(error) = self.read() else { return };
        // Trouble such as a virus scanner's lock passes, and reading then goes on where it was.
        if error.kind() == io::ErrorKind::NotFound {
            self.set_wrong(None);
        } else {
            self.complain(&format!("cannot read it: {error}"));
        }
        self.set_state(LogState::Waiting);
    }

    fn read(&mut self) -> io::Result<()> {
        let (tail, scanner) = self.file.as_mut().ok_or(io::ErrorKind::NotFound)?;
        let mut lines = VecDeque::new();
        match tail.look()? {
            Look::Same => return Ok(()),
            Look::Grown(mut growth) => {
                while let Some(piece) = growth.next_piece()? {
                    scanner.feed(piece, false, |_, text| lines.push_back(text.to_owned()));
                    let is_sign_due =
                        self.told_growth_at.is_none_or(|at| at.elapsed() >= SIGN_OF_LIFE_INTERVAL);
                    if !lines.is_empty() || is_sign_due {
                        self.hub.step(Input::Log(lines.make_contiguous()));
                        self.told_growth_at = Some(Instant::now());
                        lines.clear();
                    }
                }
            }
            Look::New(mut content) => {
                *scanner = Scanner::default();
                while let Some(piece) = content.next_piece()? {
                    scanner.feed(piece, false, |line, text| {
                        keep_current_mission(&mut lines, &line, text)
                    });
                }
                self.hub.step(Input::Backlog {
                    lines: lines.make_contiguous(),
                    age: content.age().into(),
                });
            }
        }
        let is_copy = is_named(&tail.path, &EARLIER_LOGS);
        let wrong = scanner.is_ktane_log().then_some(WrongLog::KtaneLog);
        self.set_wrong(wrong.or(is_copy.then_some(WrongLog::EarlierLaunch)));
        self.set_state(LogState::Following);
        Ok(())
    }

    fn complain(&mut self, trouble: &str) {
        let Some((tail, _)) = &self.file else { return };
        if self.last_trouble.replace(trouble.to_owned()).as_deref() != Some(trouble) {
            tracing::warn!("{}: {trouble}", printable_path(&tail.path));
        }
    }

    fn set_wrong(&mut self, wrong: Option<WrongLog>) {
        if std::mem::replace(&mut self.wrong, wrong) != wrong {
            self.hub.step(Input::WrongLog(wrong));
            wrong.inspect(|why| self.complain(&why.to_string()));
        }
    }

    fn set_state(&mut self, state: LogState) {
        if std::mem::replace(&mut self.state, state) == state {
            return;
        }
        self.hub.step(Input::LogState(state));
        if let Some((tail, _)) = self.file.as_ref().filter(|_| state == LogState::Following) {
            return self.hub.terminal.line(&format!("Following {}", printable_path(&tail.path)));
        }
        self.hub.terminal.line("Waiting for the game's log. Start the game, or name the log with serve --follow LOG. Looking at:");
        self.places
            .iter()
            .for_each(|path| self.hub.terminal.line(&format!("  {}", printable_path(path))));
    }
}

fn keep_current_mission(lines: &mut VecDeque<String>, line: &Line, text: &str) {
    match line {
        Line::Reset => lines.clear(),
        _ => lines.push_back(text.to_owned()),
    }
    if lines.len() > MAX_BACKLOG_LINES {
        lines.pop_front();
    }
}
