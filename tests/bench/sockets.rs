//! What goes over sockets. Servers take turns, so that noise falls on all of them alike.

use std::process::{Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::rig::{
    SCHEDULES, Server, baseline, percentile, report, report_against_baseline, report_growth,
    seconds, updates,
};

fn mean_reply_size() -> usize {
    let (server, updates) = (Server::ours(&[]), updates());
    let mut client = server.connect();
    updates.iter().map(|it| client.ask(it).len()).sum::<usize>() / updates.len()
}

/// For each server, the median time from an update until its sender and all subscribers have read.
fn medians<const N: usize>(
    servers: [(Server, usize); N],
    turns: usize,
    per_turn: usize,
) -> [f64; N] {
    let updates = updates();
    let mut rigs = servers
        .each_ref()
        .map(|(it, count)| (it.connect(), it.subscribers(*count, SCHEDULES), Vec::new()));
    for turn in 0..turns {
        for (bridge, subscribers, samples) in &mut rigs {
            for update in
                updates.iter().cycle().skip(turn * per_turn % updates.len()).take(per_turn)
            {
                samples.push(seconds(|| {
                    bridge.ask(update);
                    subscribers.iter_mut().for_each(|it| _ = it.receive());
                }));
            }
        }
    }
    rigs.map(|it| percentile(it.2, 50))
}

/// Servers that `work` starts inherit the core, so no result depends on where the system puts them.
fn on_one_core<T>(work: impl FnOnce() -> T) -> T {
    let pin = |cores: &str| {
        let mut command = Command::new("taskset");
        command.args(["-pc", cores, &std::process::id().to_string()]).stdout(Stdio::null());
        assert!(command.status().unwrap().success());
    };
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let cores = status.lines().find_map(|it| it.strip_prefix("Cpus_allowed_list:")).unwrap().trim();
    pin(cores.split([',', '-']).next().unwrap());
    let result = work();
    pin(cores);
    result
}

pub fn reply() {
    let size = mean_reply_size();
    let [ours, bare] =
        on_one_core(|| medians([(Server::ours(&[]), 0), (Server::bare(size), 0)], 100, 500));
    println!(
        "      update to reply: {:.1} us, bare {:.1} us, {:.2}x, {size} bytes",
        ours * 1e6,
        bare * 1e6,
        ours / bare
    );
    if let Some(program) = baseline() {
        let servers = || [(Server::ours(&[]), 0), (Server::of_build(&program, &[]), 0)];
        let [ours, theirs] = on_one_core(|| medians(servers(), 100, 500));
        report_against_baseline("update to reply", ours, theirs);
    }
}

pub fn fan_out() {
    let size = mean_reply_size();
    let servers = [
        (Server::ours(&[]), 1000),
        (Server::bare(size), 1000),
        (Server::node(size), 1000),
        (Server::ours(&[]), 100),
        (Server::bare(size), 100),
    ];
    let [ours, bare, node, few, bare_few] = medians(servers, 30, 10).map(|it| it * 1e3);
    let figure = format!(
        "{ours:.2} ms, bare {bare:.2} ms, {:.2}x; Node {node:.2} ms, {:.2}x",
        ours / bare,
        ours / node
    );
    report("1,000 subscribers", figure, "1.15x, ahead of Node", ours / bare <= 1.15 && ours < node);
    report_growth("subscribers", few, ours);
    println!("      the same for the bare server: {:.1}x the time", bare / bare_few);
}

pub fn memory() {
    let (server, updates) = (Server::ours(&[]), updates());
    let mut bridge = server.connect();
    bridge.ask(&updates[0]);
    let idle = server.kib("VmRSS");
    let mut subscribers = server.subscribers(1000, r#"{"type":"subscribe"}"#);
    for update in &updates[1..20] {
        bridge.ask(update);
        subscribers.iter_mut().for_each(|it| _ = it.receive());
    }
    let each = (server.kib("VmRSS") - idle) / 1000.0;
    let figure = format!("{:.1} MiB idle, {each:.1} KiB a subscriber", idle / 1024.0);
    report("memory", figure, "8 MiB, 16 KiB", idle <= 8192.0 && each <= 16.0);
}

pub fn beat_lateness() {
    let (server, updates) = (Server::ours(&[]), updates());
    let (mut bridge, _stalled) =
        (server.connect(), server.subscribers(1, r#"{"type":"subscribe"}"#));
    updates.iter().for_each(|it| _ = bridge.ask(it));
    let mut subscribers = server.subscribers(100, r#"{"type":"subscribe","topics":["beat"]}"#);
    let (mut late, mut overslept) = (Vec::new(), Vec::new());
    for module in 0..500 {
        overslept.push(1e3 * seconds(|| std::thread::sleep(Duration::from_millis(20))) - 20.0);
        bridge.ask(&json!({"type": "bomb_state", "module": module}).to_string());
        let start =
            json!({"type": "module_event", "module": module, "event": "started", "ago_ms": 4490});
        let run: Value = serde_json::from_str(&bridge.ask(&start.to_string())).unwrap();
        let due = run["beats"][0]["check_at"].as_f64().unwrap();
        for subscriber in &mut subscribers {
            subscriber.receive();
            late.push(UNIX_EPOCH.elapsed().unwrap().as_secs_f64() * 1e3 - due);
        }
        bridge.ask(
            &json!({"type": "module_event", "module": module, "event": "stopped"}).to_string(),
        );
    }
    let ([p50, p99], floor) =
        ([50, 99].map(|it| percentile(late.clone(), it)), percentile(overslept, 99));
    let figure = format!(
        "p50 {p50:.2} ms, p99 {p99:.2} ms; a plain sleep here is {floor:.2} ms late at p99"
    );
    report("beat lateness", figure, "p99 3 ms", p99 < 3.0);
}

pub fn many_modules() {
    let create_start_and_list = |count: usize| {
        let server = Server::ours(&[]);
        let mut bridge = server.connect();
        seconds(|| {
            for module in 0..count {
                let name = format!(r#""bomb":{},"module":{module}"#, module / 4);
                bridge.ask(&format!(
                    r#"{{"type":"bomb_state",{name},"edgework":{{"serial":"2V5BQ9"}}}}"#
                ));
                bridge.ask(&format!(r#"{{"type":"module_event",{name},"event":"started"}}"#));
            }
            bridge.ask(SCHEDULES);
        })
    };
    let (small, large) = on_one_core(|| {
        (0..15).map(|_| (create_start_and_list(100), create_start_and_list(1000))).unzip()
    });
    report_growth("modules", percentile(small, 50), percentile(large, 50));
}

/// A hundred clients subscribe to 1,024 modules just before a beat is due, while a recording runs.
pub fn beat_under_load() {
    let (folder, updates) = (tempfile::tempdir().unwrap(), updates());
    let server = Server::ours(&["--record", folder.path().join("it").to_str().unwrap()]);
    let mut bridge = server.connect();
    for module in 0..1024 {
        let name = format!(r#"{{"bomb":{},"module":{module},"#, module / 4);
        bridge.ask(&updates[module / 4].replacen('{', &name, 1));
    }
    let late = [2, 5, 10, 20, 50, 100, 300, 700].map(|lead_ms| {
        let mut watcher = server.subscribers(1, r#"{"type":"subscribe","topics":["beat"]}"#).remove(0);
        let mut crowd = Vec::from_iter((0..100).map(|_| server.connect()));
        let mut report = |event| {
            let request = json!({"type": "module_event", "bomb": 0, "module": 0, "event": event, "ago_ms": 3500});
            serde_json::from_str::<Value>(&bridge.ask(&request.to_string())).unwrap()
        };
        let due = report("started")["beats"][0]["check_at"].as_f64().unwrap();
        let since_due = || UNIX_EPOCH.elapsed().unwrap().as_secs_f64() * 1e3 - due;
        std::thread::sleep(Duration::from_secs_f64((-since_due() - f64::from(lead_ms)) / 1e3));
        crowd.iter_mut().for_each(|it| it.send(r#"{"type":"subscribe"}"#));
        let late = std::thread::scope(|scope| {
            scope.spawn(|| crowd.iter_mut().for_each(|it| _ = it.receive()));
            watcher.receive();
            since_due()
        });
        report("stopped");
        // The next start is dated back, and must not fall before this stop.
        std::thread::sleep(Duration::from_secs(1));
        late
    });
    let worst = percentile(late.into(), 100);
    report(
        "a beat among 100 subscribes",
        format!("worst {worst:.1} ms late"),
        "50 ms",
        worst < 50.0,
    );
}
