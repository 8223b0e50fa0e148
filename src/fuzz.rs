//! The targets of `scripts/fuzz`. Each asserts what must hold for any input.

use crate::engine::{Engine, Input, Settings};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::gamelog::Scanner;
use crate::notation::{edgework_text, read_buttons, read_edgework};
use crate::rules::Edgework;
use crate::session::{
    Detail, FileReport, Importer, ReadError, Reader, Strictness, bless, replay, show,
};
use crate::wire::ClientId;

pub fn run(target: &str, data: &[u8]) {
    match target {
        "engine" => engine(&String::from_utf8_lossy(data)),
        "edgework" => edgework(&String::from_utf8_lossy(data)),
        "log" => log(data),
        "recording" => recording(data),
        _ => panic!("there is no target {target}"),
    }
}

/// Each line is a request, after one character whose code, squared, is the delay in milliseconds.
fn engine(text: &str) {
    const SENDER: ClientId = 1;
    const SUBSCRIBER: ClientId = 2;
    let mut engine = Engine::new(Settings::default(), Timestamp::default());
    let mut now = Timestamp::default();
    engine.step(now, Input::Text { client: SUBSCRIBER, text: r#"{"type":"subscribe"}"# });
    for line in text.lines() {
        let mut characters = line.chars();
        let delay_code = characters.next().map_or(0, u64::from);
        now += TimeSpan::from_millis(delay_code.pow(2));
        let step = engine.step(now, Input::Text { client: SENDER, text: characters.as_str() });
        assert!(step.deadline.is_none_or(|due| due > now));
        assert!(step.outputs.iter().any(|output| output.to == [SENDER]), "no reply");
        for output in &step.outputs {
            let decoded = serde_json::from_str(&output.message.encode()).ok();
            assert_eq!(decoded.as_ref(), Some(&output.message));
        }
        assert!(!step.announcements.concat().contains(char::is_control));
    }
}

/// Problems point inside the text, and edgework that is printed reads back as the same.
fn edgework(text: &str) {
    let read = |text: &str| {
        let typed = read_edgework(text);
        let mut edgework = Edgework::default();
        typed.update.apply(&mut edgework);
        (edgework, typed.problems)
    };
    let (edgework, problems) = read(text);
    for problem in problems.iter().chain(&read_buttons(text).problems) {
        let [start, end] = problem.span;
        assert!(start <= end && end <= text.chars().count());
    }
    assert_eq!(read(&edgework_text(&edgework)), (edgework, vec![]));
}

/// Any log imports to a recording that replays exactly.
fn log(data: &[u8]) {
    let mut importer = Importer::new();
    Scanner::default().feed(data, true, |line, text| importer.take(&line, text));
    importer.finish();
    let report =
        replay_bytes(&importer.take_text(), Strictness::Exact).expect("an import is readable");
    assert!(!report.has_faults());
}

/// Once a recording is blessed, only its unmet expectations differ.
fn recording(data: &[u8]) {
    let Ok(before) = replay_bytes(data, Strictness::Compatible) else { return };
    let mut blessed = Vec::new();
    let reader = Reader::new(data).expect("it was readable");
    let unmet = bless(reader, &mut blessed).expect("it was readable");
    let after = replay_bytes(&blessed, Strictness::Exact).expect("a blessed file is readable");
    assert_eq!((after.differences.count, after.failure_count), (0, unmet.failure_count));
    assert!(!before.remarks("", Detail::All).contains('\u{1b}'), "an escape code would be printed");
    // This runs the referee too.
    show::tell(Reader::new(data).expect("it was readable"), |_| Ok(())).expect("it was readable");
}

fn replay_bytes(recording: &[u8], strictness: Strictness) -> Result<FileReport, ReadError> {
    replay(Reader::new(recording)?, strictness, Default::default())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_seeds_and_every_finding_pass() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/inputs");
        let mut count = 0;
        for path in folder.read_dir().unwrap().map(|it| it.unwrap().path()) {
            let target = path.file_name().unwrap().to_str().unwrap().split('-').next().unwrap();
            super::run(target, &std::fs::read(&path).unwrap());
            count += 1;
        }
        assert!(count >= 4);
    }
}
