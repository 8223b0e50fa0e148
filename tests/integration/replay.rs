//! Recording, replaying and the simulated game, through the real program.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Daemon, eventually, files_in, root, run, sent, state, text};

fn session(name: &str) -> String {
    text(&root().join("tests/sessions").join(name).with_extension("jsonl")).to_owned()
}

fn wait_for(path: &Path, words: &str) {
    eventually(words, || fs::read_to_string(path).unwrap().contains(words).then_some(()));
}

#[test]
fn the_corpus_replays_exactly() {
    let folder = root().join("tests/sessions");
    let files = files_in(&folder, "jsonl");
    assert!(files.len() >= 15);
    run(&["replay", "--strict", text(&folder)]).says(0, &[&format!("{} same", files.len())]);
    for path in files {
        let recording = fs::read_to_string(&path).unwrap();
        assert!(
            recording.contains("{\"expect\":") && recording.contains("{\"end\":true}"),
            "{path:?}"
        );
    }
}

#[test]
fn the_corpus_passes_the_schemas() {
    let [line_schema, client, server] = ["recording", "client", "server"].map(|name| {
        let schema = fs::read_to_string(root().join(format!("protocol/schema/{name}.json")));
        jsonschema::validator_for(&serde_json::from_str(&schema.unwrap()).unwrap()).unwrap()
    });
    let mut requests = 0;
    for path in files_in(&root().join("tests/sessions"), "jsonl") {
        let recording = fs::read_to_string(&path).unwrap();
        let lines: Vec<Value> =
            recording.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        for (index, line) in lines.iter().enumerate() {
            assert!(line_schema.is_valid(line), "{path:?}: {line}");
            assert!(line.get("out").is_none_or(|it| server.is_valid(it)), "{path:?}: {line}");
            if let Some(request) =
                line.get("message").filter(|_| lines[index + 1]["out"]["type"] != "error")
            {
                assert!(client.is_valid(request), "{path:?}: {line}");
                requests += 1;
            }
        }
    }
    assert!(requests > 100 && !client.is_valid(&json!({"type": "ping", "extra": 1})));
}

#[test]
fn a_real_session_replays_even_after_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let (path, token) = (folder.path().join("run.jsonl"), "a-secret-of-some-length");
    let daemon =
        Daemon::start(&["serve", "--record", text(&path), "--fps", "30", "--read-token", token]);
    let (mut bridge, mut overlay) = (daemon.connect(), daemon.subscriber());
    let mut watcher = daemon.try_connect(&format!("?token={token}"), &[]).unwrap();
    bridge.ask(state(0));
    assert_eq!(watcher.ask(state(1))["code"], "read_only");
    drop(watcher);
    bridge.ask(json!({"type": "module_event", "event": "started", "ago_ms": 4000}));
    overlay.until(|it| it["type"] == "beat");
    bridge.ask(json!({"type": "duel", "first": "lizard", "second": "spock"}));
    wait_for(&path, "duel_result");
    drop(daemon);

    run(&["replay", "--strict", text(&path)]).says(0, &["was cut short", "1 same"]);
    let recording = fs::read_to_string(&path).unwrap();
    assert!(
        recording.contains("\"tick\"")
            && !recording.contains(token)
            && !recording.contains("127.0.0.1")
    );
}

#[test]
fn a_file_is_only_overwritten_when_asked() {
    // It is closed, because on Windows a file that is open for writing counts as a live recording.
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    fs::write(&file, "precious").unwrap();
    run(&["serve", "--record", text(&file)]).says(2, &["exists", "--overwrite"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "precious");
    let _daemon = Daemon::start(&["serve", "--record", text(&file), "--overwrite"]);
    wait_for(&file, "roshambo-session");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_stops_the_recording_and_not_the_daemon() {
    let mut daemon = Daemon::start(&["serve", "--record", "/dev/full", "--overwrite"]);
    eventually("the failure", || {
        daemon.get("/health").contains(r#""recording":"failed""#).then_some(())
    });
    assert_eq!(daemon.connect().ask(state(0))["moves"], crate::support::bomb(0)["moves"]);
    daemon.signal("TERM");
    let (code, log) = daemon.ended();
    assert!(
        code == Some(2) && log.contains("RECORDING STOPPED") && log.contains("incomplete"),
        "{log}"
    );
}

#[test]
fn a_difference_is_reported_and_can_be_blessed_unless_it_is_expected() {
    let folder = tempfile::tempdir().unwrap();
    let (path, junit) = (folder.path().join("a&b.jsonl"), folder.path().join("out.xml"));
    run(&["replay", text(folder.path())]).says(2, &["found no recording"]);
    run(&["replay", text(&path)]).says(2, &["cannot be replayed"]);

    let good = fs::read_to_string(session("win")).unwrap();
    fs::write(&path, good.replacen(r#""press_ms":0"#, r#""press_ms":1"#, 1)).unwrap();
    run(&["replay", text(folder.path()), "--junit", text(&junit)]).says(
        1,
        &["a&b.jsonl:", "bomb_state", "beats[0].press_ms: wanted 1, got 0", "1 different"],
    );
    let xml = fs::read_to_string(junit).unwrap();
    assert!(xml.contains("failures=\"1\"") && xml.contains("a&amp;b.jsonl"), "{xml}");
    run(&["replay", "--bless", text(&path)]).says(0, &["1 rewritten"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), good);

    let other_bomb = good.replace("2V5BQ9", "KT4NE8");
    fs::write(&path, &other_bomb).unwrap();
    run(&["replay", "--bless", text(&path)]).says(1, &["the expectation is not met"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), other_bomb);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_recording_checks_a_running_daemon() {
    for (rules, code, words) in
        [("game", 0, "1 same"), ("manual", 1, "wanted \"game\", got \"manual\"")]
    {
        let daemon = Daemon::start(&["serve", "--rules", rules]);
        run(&["replay", &session("reconnect"), "--url", &daemon.url(), "--tolerance", TOLERANCE])
            .says(code, &[words]);
    }
}

#[test]
fn the_dates_of_a_copy_are_moved_to_a_running_daemons_clock() {
    let folder = tempfile::tempdir().unwrap();
    let dated = |t, holders, changed_at: f64| {
        let changed_at = json!({"battery_holders": 1.7e12 + changed_at});
        sent(t, json!({"type": "bomb_state", "edgework": holders, "changed_at": changed_at}))
    };
    let lines = [
        json!({"format": "roshambo-session", "version": 1, "started_at": 1_700_000_000_000_u64}),
        sent(0, json!({"type": "bomb_state", "edgework": "5 in 3"})),
        dated(2000, "4 in 3", 1900.0),
        dated(2000, "6 in 3", -9000.0),
        json!({"expect": {"working": {"edgework": {"battery_holders": [1, 1, 2]}}}}),
    ];
    let path = folder.path().join("copies.jsonl");
    fs::write(&path, lines.map(|it| format!("{it}\n")).concat()).unwrap();
    let daemon = Daemon::start(&["serve"]);
    run(&["replay", text(&path), "--url", &daemon.url()]).says(0, &["1 same"]);
}

/// Less than the time between two checks, and far more than a busy machine needs.
const TOLERANCE: &str = "1000";

#[test]
fn a_time_that_is_off_by_one_check_fails_against_a_running_daemon() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("late.jsonl");
    let scenario = |check_ms| {
        let lines = [
            json!({"format": "roshambo-session", "version": 1}),
            json!({"t": 0, "in": "message", "message": state(0)}),
            json!({"t": 0, "in": "message", "message": {"type": "pang"}}),
            json!({"expect": {"error": {"code": "unknown_type"}, "active": {"bomb": "1"}}}),
            json!({"expect": {"beats": [{"check_ms": check_ms}, {"round": 2}, {"round": 3}, {"round": 4}, {"round": 5}]}}),
        ];
        fs::write(&path, lines.map(|it| format!("{it}\n")).concat()).unwrap();
        let daemon = Daemon::start(&["serve"]);
        run(&["replay", text(&path), "--url", &daemon.url(), "--tolerance", TOLERANCE])
    };
    scenario(4600).says(0, &["1 same"]);
    scenario(6070).says(1, &["beats[0].check_ms"]);
}

#[test]
fn a_recording_is_served_in_the_present_over_and_over() {
    let daemon = Daemon::start(&["replay", &session("win"), "--serve", "--speed", "20", "--loop"]);
    let mut overlay = daemon.subscriber();
    assert_eq!(overlay.ask(state(1))["code"], "read_only");
    let fanfare = &overlay.ask(json!({"type": "solve"}))["fanfare"];
    assert_eq!((&fanfare["notes_ms"][29], &fanfare["strikes_ms"][0]), (&json!(540), &json!(249)));
    let mut since = overlay.hello["now"].as_u64();
    for _pass in 0..2 {
        let running = overlay.until(|it| it["status"] == "running");
        assert!(running["started_at"].as_u64() >= since);
        assert!(running["beats"][4]["check_ms"].as_u64() < Some(11_000 / 20));
        since = overlay.until(|it| it["status"] == "solved")["outcome"]["at"].as_u64();
    }
}

#[test]
fn a_recording_is_served_once_to_a_client_that_is_slow_to_subscribe() {
    let mut daemon =
        Daemon::start(&["replay", &session("win"), "--serve", "--once", "--speed", "50"]);
    let mut overlay = daemon.connect();
    // Without --once, the whole recording would be over by now.
    std::thread::sleep(std::time::Duration::from_millis(1000));
    assert_eq!(overlay.ask(json!({"type": "subscribe"}))["schedules"], json!([]));
    for round in 1..=5 {
        assert_eq!(overlay.until(|it| it["type"] == "beat")["round"], round);
    }
    assert_eq!(overlay.until(|it| it["type"] == "outcome")["result"], "solved");
    assert_eq!(overlay.close_code(), 1001);
    drop(overlay);
    assert!(daemon.child.wait().unwrap().success());
}

#[test]
fn a_recording_is_served_from_a_time_or_a_bomb() {
    let path = session("two-bombs");
    let shown = run(&["show", "--json", &path]).out;
    let entries =
        Vec::from_iter(shown.lines().map(|it| serde_json::from_str::<Value>(it).unwrap()));
    let check = entries.iter().rfind(|it| it["kind"] == "check" || it["kind"] == "run").unwrap();
    let from = format!("{}", check["t"].as_f64().unwrap() / 1000.0 + 0.001);
    let mut overlay = Daemon::start(&["replay", &path, "--serve", "--from", &from]);
    let mut client = overlay.subscriber();
    client.until(|it| it["status"] == "running");
    let snapshot = client.ask(json!({"type": "subscribe"}));
    let schedule = snapshot["schedules"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["bomb"] == check["bomb"] && it["module"] == check["module"])
        .unwrap();
    let elapsed = snapshot["now"].as_u64().unwrap() - schedule["started_at"].as_u64().unwrap();
    assert!(elapsed >= check["data"]["check_ms"].as_u64().unwrap_or(0), "{elapsed}");
    assert!(
        snapshot["now"].as_u64()
            < Some(std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64 + 2)
    );
    overlay.line_with("This is a recording");
    run(&["replay", &path, "--serve", "--bomb", "nope"]).says(2, &["has no bomb nope"]);
    run(&["replay", &path, "--serve", "--from", "1:00:00"]).says(2, &["past the recording's end"]);
}

#[test]
fn the_demo_reveals_stalls_fumbles_and_then_wins() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("demo.jsonl");
    let options = "demo --seed 1 --fps 30 --fumble 100 --bombs 1 --stall 2000 --late 400 --record";
    run(&Vec::from_iter(options.split(' ').chain([text(&path)]))).says(
        0,
        &["is simulated", "freezes", "overdue", "fumbles round", "Strike in round", "Solved"],
    );
    assert!(fs::read_to_string(&path).unwrap().contains(r#""status":"incomplete""#));
    let replayed = run(&["replay", "--strict", "--clean", text(&path)]);
    replayed.says(0, &["1 same"]);
    assert!(!replayed.out.contains("cut"));
}
