//! What involves the game's log or a recording.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::rig::{
    PROGRAM, SCHEDULES, Server, percentile, report, report_growth, seconds, seconds_on_core,
    updates,
};

const ROUND: &str = include_str!("../data/example.log");

/// A round whose module waits for its first press.
fn armed_round() -> &'static str {
    &ROUND[..ROUND.find("[Roshambo #1] Entering").unwrap()]
}

fn following(log: &Path) -> Server {
    Server::ours(&["--follow", log.to_str().unwrap()])
}

/// A daemon with a module armed. Unless `is_notified`, it polls as it does on Windows and macOS,
/// because a copy of the log took the place of the file that it watched.
fn armed(log: &Path, is_notified: bool) -> Server {
    fs::write(log, armed_round()).unwrap();
    let server = following(log);
    sleep(Duration::from_millis(500));
    if !is_notified {
        let copy = log.with_extension("copy");
        fs::write(&copy, armed_round().to_owned() + "\n").unwrap();
        fs::rename(copy, log).unwrap();
        sleep(Duration::from_millis(500));
    }
    server
}

pub fn idle() {
    let folder = tempfile::tempdir().unwrap();
    let log = |name| folder.path().join(name);
    fs::write(log("over"), ROUND).unwrap();
    let servers = [
        Server::ours(&[]),
        following(&log("over")),
        armed(&log("notified"), true),
        armed(&log("polled"), false),
    ];
    let before = servers.each_ref().map(Server::activity);
    sleep(Duration::from_secs(20));
    let after = servers.each_ref().map(Server::activity);
    let wakes = after[0].0 - before[0].0;
    report("idle", format!("{wakes} wake-ups in 20 s"), "none", wakes == 0.0);
    let percent = |index: usize| (after[index].1 - before[index].1) / 20.0 * 100.0;
    for (index, what) in
        [(1, "a quiet log"), (2, "the same, armed"), (3, "the same, armed and polled")]
    {
        let wakes = (after[index].0 - before[index].0) / 20.0;
        let figure = format!("{:.3}% of a core, {wakes:.0} wake-ups a second", percent(index));
        report(what, figure, "0.2%", percent(index) < 0.2);
    }
    println!(
        "      sleeping as often as polling does, and nothing else: {:.3}%",
        sleeping_percent()
    );
}

fn sleeping_percent() -> f64 {
    let on_core = || seconds_on_core(Path::new("/proc/thread-self"));
    let before = on_core();
    let took = seconds(|| (0..300).for_each(|_| sleep(Duration::from_millis(14))));
    (on_core() - before) / took * 100.0
}

fn line_to_push(what: &str, log: &Path, is_notified: bool) {
    let server = armed(log, is_notified);
    let mut overlay = server.subscribers(1, SCHEDULES).remove(0);
    let mut file = File::options().append(true).open(log).unwrap();
    let events =
        ["Entering the tournament", "The Rock Paper Wizard wins again!"].into_iter().cycle();
    let delays: Vec<_> = events
        .take(400)
        .zip(0..)
        .map(|(event, turn)| {
            sleep(Duration::from_micros(turn * 1009 % 40_000));
            1e3 * seconds(|| {
                file.write_all(format!("[Roshambo #1] {event}\n").as_bytes()).unwrap();
                overlay.receive();
            })
        })
        .collect();
    let [p50, p99, worst] = [50, 99, 100].map(|it| percentile(delays.clone(), it));
    let figure = format!("p50 {p50:.1} ms, p99 {p99:.1} ms, worst {worst:.1} ms");
    report(what, figure, "20 ms", worst < 20.0);
}

pub fn log() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    line_to_push("log line to push", &path, true);
    line_to_push("the same, polled", &path, false);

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
    let round = chatter.repeat(500) + ROUND;
    fs::write(path, round.repeat(bytes / round.len()) + armed_round()).unwrap();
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

pub fn replay() {
    let (folder, updates) = (tempfile::tempdir().unwrap(), updates());
    let [small, large] = [10_000, 100_000].map(|inputs| {
        let path = folder.path().join(format!("{inputs}.jsonl"));
        let lines = updates
            .iter()
            .cycle()
            .zip(0..inputs)
            .map(|(it, t)| format!("{{\"t\":{t},\"in\":\"message\",\"message\":{it}}}\n"));
        fs::write(
            &path,
            "{\"format\":\"roshambo-session\",\"version\":1}\n".to_owned()
                + &lines.collect::<String>(),
        )
        .unwrap();
        let replay = |option| {
            assert!(
                Command::new(PROGRAM)
                    .args(["replay", option])
                    .arg(&path)
                    .stdout(Stdio::null())
                    .status()
                    .unwrap()
                    .success()
            )
        };
        replay("--bless");
        percentile((0..5).map(|_| seconds(|| replay("--strict"))).collect(), 50)
    });
    report("replay", format!("{:.0} inputs a second", 100_000.0 / large), "100,000", large <= 1.0);
    report_growth("recording", small, large);
}
