//! What involves the game's log or a recording.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::rig::{
    PROGRAM, SCHEDULES, Server, baseline, percentile, report, report_against_baseline,
    report_growth, seconds, seconds_on_core, updates,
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

/// Each command that reads a recording. The first is the measure of the others. The expectations
/// never hold, so every step is held against them.
const READS: [(&str, i32); 11] = [
    ("replay", 0),
    ("replay --strict", 0),
    ("replay --clean", 0),
    ("replay --expect schedule.jsonl", 1),
    ("replay --expect tally.jsonl", 1),
    ("replay --clean --expect schedule.jsonl", 1),
    ("replay --bless", 0),
    ("show", 0),
    ("show --json", 0),
    ("cut --bomb #1 --overwrite -o cut.jsonl", 0),
    ("cut --from 0:00 --overwrite -o cut.jsonl", 0),
];

fn record_log(inputs: impl Iterator<Item = (usize, String)>, path: &Path) {
    let line = |(t, text): (usize, String)| {
        format!("{}\n", json!({"t": t, "in": "log", "lines": Vec::from_iter(text.lines())}))
    };
    let header = r#"{"format":"roshambo-session","version":1}"#;
    fs::write(path, format!("{header}\n{}", String::from_iter(inputs.map(line)))).unwrap();
    replay_with(PROGRAM, &["--bless"], path);
}

/// A night of so many missions, each with a strike and a win.
fn record_missions(count: usize, path: &Path) {
    let later = MISSION[start_up().len()..].lines();
    let inputs = std::iter::once(start_up()).chain(later).map(String::from);
    let night = std::iter::repeat_n(inputs, count).flatten();
    record_log((0..).step_by(2000).zip(night), path);
}

/// One bomb with so many modules, each of which is logged and then started.
fn record_modules(count: usize, path: &Path) {
    let (bomb, module) = start_up().split_at(start_up().find("[Roshambo #1]").unwrap());
    let numbered = |n| {
        [module, "[Roshambo #1] Entering the tournament"]
            .map(|text| (n, text.replace("#1]", &format!("#{n}]"))))
    };
    record_log(std::iter::once((0, bomb.into())).chain((1..=count).flat_map(numbered)), path);
}

/// The processor time of one command, which other work on the machine disturbs less than the clock's.
fn read_time((words, code): (&str, i32), path: &Path) -> f64 {
    let mut command = Command::new(PROGRAM);
    command.args(words.split(' ')).arg(path).current_dir(path.parent().unwrap());
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    // A process that has ended keeps its readings until it is waited for.
    let process = Path::new("/proc").join(child.id().to_string());
    while !fs::read_to_string(process.join("stat")).unwrap().contains(") Z ") {
        sleep(Duration::from_millis(5));
    }
    let taken = seconds_on_core(&process);
    assert_eq!(child.wait().unwrap().code(), Some(code), "{words}");
    taken
}

type Record = fn(usize, &Path);

pub fn reads() {
    let folder = tempfile::tempdir().unwrap();
    let [small, large, schedule, tally] =
        ["small", "large", "schedule.jsonl", "tally.jsonl"].map(|it| folder.path().join(it));
    fs::write(schedule, r#"{"expect":{"rounds_won":6}}"#).unwrap();
    fs::write(tally, r#"{"expect":{"tally":{"solves":-1}}}"#).unwrap();
    let recordings: [(&str, usize, Record); 3] = [
        ("updates", 5000, |count, path| record_updates(PROGRAM, count, path)),
        ("missions", 300, record_missions),
        ("logged modules", 1000, record_modules),
    ];
    for (what, count, record) in recordings {
        record(count / 10, &small);
        record(count, &large);
        let turn = |_| READS.map(|read| [&small, &large].map(|path| read_time(read, path)));
        let turns = Vec::from_iter((0..3).map(turn));
        let median = |read: usize, size: usize| {
            percentile(turns.iter().map(|turn| turn[read][size]).collect(), 50)
        };
        println!("      a plain replay of {count} {what}: {:.0} ms", median(0, 1) * 1e3);
        for (read, (words, _)) in READS.into_iter().enumerate() {
            let taken = median(read, 1);
            let ratio = taken / median(0, 1);
            if read > 0 {
                report(words, format!("{ratio:.2}x a plain replay's time"), "2x", ratio <= 2.0);
            }
            report_growth(what, median(read, 0), taken);
        }
    }
}
