//! What the game calls its log files.

use std::path::Path;

pub const WINDOWS_LOG: &str = "output_log.txt";
/// On Linux and macOS.
pub const UNIX_LOG: &str = "Player.log";
/// The log of the latest launch.
pub const LOGS: [&str; 2] = [WINDOWS_LOG, UNIX_LOG];
/// The log of the launch before. The mod Tweaks writes the first two, and newer Unity the third.
pub const EARLIER_LOGS: [&str; 3] = ["output_log_2.txt", "Player_2.log", "Player-prev.log"];
/// The game's other log, which holds no mod output.
pub const KTANE_LOG: &str = "ktane.log";

pub fn is_named(path: &Path, names: &[&str]) -> bool {
    let Some(file_name) = path.file_name() else { return false };
    names.iter().any(|name| file_name.eq_ignore_ascii_case(name))
}
