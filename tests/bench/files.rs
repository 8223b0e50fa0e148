//! What involves the game's log or a recording.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::rig::{
    PROGRAM, SCHEDULES, Server, baseline, percentile, report, report_against_baseline,
    report_growth, seconds, updates,
};

const MISSION: &str = include_str!("../data/example.log");

/// A mission whose module waits for its first press.
fn start_up() -> &'static str {
    &MISSION[..MISSION.find("[Roshambo #1] Entering").unwrap()]
}

fn following(log: &Path) -> Server {
    Server::ours(&["--follow", log.to_str().unwrap()])
}

/// A daemon whose module waits for its first press.
fn waiting(log: &Path) -> Server {
    fs::write(log, start_up()).unwrap();
    let server = following(log);
    sleep(Duration::from_millis(500));
    server
}

pub fn idle() {
    let folder = tempfile::tempdir().unwrap();
    let servers = [Server::ours(&[]), waiting(&folder.path().join("log"))];
    let before = servers.each_ref().map(Server::activity);
    sleep(Duration::from_secs(20));
    let after = servers.each_ref().map(Server::activity);
    let wakes = after[0].0 - before[0].0;
    report("idle", format!("{wakes} wake-ups in 20 s"), "none", wakes == 0.0);
    let percent = (after[1].1 - before[1].1) / 20.0 * 100.0;
    report("a module waiting", format!("{percent:.3}% of a core"), "0.25%", percent < 0.25);
}

fn line_to_push(log: &Path) {
    let server = waiting(log);
    let mut overlay = server.subscribers(1, SCHEDULES).remove(0);
    let mut file = File::options().append(true).open(log).unwrap();
    let mut delay_of = |line: &str, turn: u64| {
        sleep(Duration::from_micros(turn * 1009 % 40_000));
        1e3 * seconds(|| {
            file.write_all(format!("[Roshambo #1] {line}\n").as_bytes()).unwrap();
            overlay.receive();
        })
    };
    let (mut starts, mut checks) = (Vec::new(), Vec::new());
    for run in 0..80 {
        starts.push(delay_of("Entering the tournament", run));
        checks.extend((0..5).map(|round| delay_of("Played: Rock", run * 5 + round)));
        delay_of("The Rock Paper Wizard wins again!", 0);
    }
    let [p50, p99, worst] = [50, 99, 100].map(|it| percentile(checks.clone(), it));
    let figure = format!("p50 {p50:.1} ms, p99 {p99:.1} ms, worst {worst:.1} ms");
    report("log line to push, in a fanfare", figure, "20 ms", worst < 20.0);
    println!("      the line that starts the fanfare: worst {:.1} ms", percentile(starts, 100));
}

pub fn log() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    line_to_push(&path);

    let [(small, small_kib), (large, large_kib)] =
        [2_500_000, 25_000_000].map(|bytes| backlog(&path, bytes));
    let figure = format!(
        "{:.0} ms; peak {:.1} MiB, against {:.1} MiB for a tenth",
        large * 1e3,
        large_kib / 1024.0,
        small_kib / 1024.0
    );
    report(
        "25 MB backlog",
        figure,
        "150 ms, constant memory",
        large < 0.15 && large_kib < small_kib + 1024.0,
    );
    report_growth("log", small, large);
}

/// The time from starting the daemon until a client has the current round, and its peak memory.
fn backlog(path: &Path, bytes: usize) -> (f64, f64) {
    let chatter = "[Some Other Module #12] Pressed the third wire's button, which was correct.\r\r\n(Filename: Line: 51)\r\n\r\n";
    let round = chatter.repeat(500) + MISSION;
    fs::write(path, round.repeat(bytes / round.len()) + start_up()).unwrap();
    let mut peak = 0.0;
    let once = |_| {
        let mut server = None;
        let took = seconds(|| {
            let mut overlay = server.insert(following(path)).connect();
            if !overlay.ask(SCHEDULES).contains("confirmed") {
                assert!(overlay.receive().contains("confirmed"));
            }
        });
        peak = server.unwrap().kib("VmHWM");
        took
    };
    (percentile((0..9).map(once).collect(), 50), peak)
}

fn replay_with(program: &str, options: &[&str], path: &Path) {
    let mut command = Command::new(program);
    command.arg("replay").args(options).arg(path).stdout(Stdio::null());
    assert!(command.status().unwrap().success());
}

/// Writes a recording of so many updates, with the outputs that `program` gives.
fn record_updates(program: &str, inputs: usize, path: &Path) {
    let updates = updates();
    let line = |(it, t)| format!("{{\"t\":{t},\"in\":\"message\",\"message\":{it}}}\n");
    let lines = String::from_iter(updates.iter().cycle().zip(0..inputs).map(line));
    // A scenario would gain a subscriber when it is blessed, but not from an earlier release.
    let header = r#"{"format":"roshambo-session","version":1,"outputs":true}"#;
    fs::write(path, format!("{header}\n{lines}")).unwrap();
    replay_with(program, &["--bless"], path);
}

/// The median time of each program on its recording. They take turns.
fn replay_times<const N: usize>(runs: [(&str, &Path); N], options: &[&str]) -> [f64; N] {
    let mut samples = runs.map(|_| Vec::new());
    for _ in 0..5 {
        for ((program, path), samples) in runs.iter().zip(&mut samples) {
            samples.push(seconds(|| replay_with(program, options, path)));
        }
    }
    samples.map(|it| percentile(it, 50))
}

pub fn replay() {
    let folder = tempfile::tempdir().unwrap();
    let [small, large, theirs] = ["small", "large", "baseline"].map(|it| folder.path().join(it));
    record_updates(PROGRAM, 10_000, &small);
    record_updates(PROGRAM, 100_000, &large);
    if let Some(program) = baseline() {
        record_updates(&program, 100_000, &theirs);
    }
    for (what, options) in [("replay", &[][..]), ("strict replay", &["--strict"])] {
        let [for_small, for_large] = replay_times([(PROGRAM, &small), (PROGRAM, &large)], options);
        println!("      {what}: {:.0} inputs a second", 100_000.0 / for_large);
        report_growth("recording", for_small, for_large);
        if let Some(program) = baseline() {
            let [ours, theirs] = replay_times([(PROGRAM, &large), (&program, &theirs)], options);
            report_against_baseline(what, ours, theirs);
        }
    }
}
