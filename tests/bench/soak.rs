//! A million updates, while clients come, stall and go.

use std::collections::VecDeque;
use std::process::Command;

use crate::rig::{PROGRAM, SCHEDULES, Server, bombs, percentile, updates};

const UPDATES: usize = 1_000_000;
const STALLED: usize = 8;
const MAX_GROWTH_KIB: f64 = 1024.0;

pub fn run() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let recording = folder.path().join("soak.jsonl");
    let mut server = Server::ours(&["--record", recording.to_str().unwrap()]);
    let (mut bridge, mut stalled, mut readings) = (server.connect(), VecDeque::new(), Vec::new());
    let answers: Vec<_> = bombs().iter().map(|it| format!("\"moves\":{}", it["moves"])).collect();
    for (count, (update, answer)) in
        updates().iter().zip(&answers).cycle().take(UPDATES).enumerate()
    {
        assert!(bridge.ask(update).contains(answer.as_str()));
        if count % 100 == 0 {
            drop(server.subscribers(1, SCHEDULES));
            let event = ["started", "checked", "paused", "resumed", "struck", "solved", "stopped"]
                [count / 100 % 7];
            bridge.ask(&format!(r#"{{"type":"module_event","event":"{event}"}}"#));
        }
        if count % 5000 == 0 {
            bridge.ask(r#"{"type":"clear"}"#);
            stalled.extend(server.subscribers(1, SCHEDULES));
            stalled.drain(..stalled.len().saturating_sub(STALLED));
            readings.push(server.kib("VmRSS"));
        }
    }
    let fifth = |index: usize| {
        percentile(readings.chunks(readings.len() / 5).nth(index).unwrap().to_vec(), 50)
    };
    println!("memory by fifths of the run, KiB: {:?}", [0, 1, 2, 3, 4].map(fifth));
    assert!(fifth(4) - fifth(1) < MAX_GROWTH_KIB, "memory grew");

    drop((bridge, stalled));
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill {}", server.child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert!(server.child.wait().unwrap().success(), "the recording is incomplete");
    println!("the recording has {} MB", recording.metadata().unwrap().len() / 1_000_000);
    assert!(
        Command::new(PROGRAM)
            .args(["replay", "--strict"])
            .arg(&recording)
            .status()
            .unwrap()
            .success()
    );
}
