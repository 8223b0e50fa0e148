mod compare;
mod referee;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::tools::recorder::VirtualRecorder;
use super::*;
use crate::engine::tests::{example, measured_bombs, state_of, with};
use crate::engine::{Input, Settings};
use crate::fanfare::{TimeSpan, Timestamp};
use crate::wire::{LogState, generated};

const ORIGIN: Timestamp = Timestamp::from_millis(1_700_000_000_000);

/// Records as the daemon does, ticks included. Each input comes with the time since the last.
fn record(inputs: &[(u64, Input<'_>)]) -> String {
    let mut recorder = VirtualRecorder::new(&Header::finished(ORIGIN, Settings::default()));
    let mut now = ORIGIN;
    for &(wait, input) in inputs {
        now += TimeSpan::from_millis(wait);
        recorder.play(now, input);
    }
    Transcript::end(&mut recorder.text);
    String::from_utf8(recorder.text).unwrap()
}

fn a_run() -> String {
    let say = |text| Input::Text { client: 1, text };
    record(&[
        (0, Input::Connected { client: 1, read_only: false }),
        (5, say(r#"{"type":"subscribe","topics":["beat"]}"#)),
        (5, say(&example().to_string())),
        (90, say(r#"{"type":"module_event","event":"started"}"#)),
        (5000, say(r#"{"type":"ping"}"#)),
    ])
}

fn check(text: impl AsRef<[u8]>, strictness: Strictness) -> Result<FileReport, String> {
    Reader::new(text.as_ref())
        .and_then(|it| replay(it, strictness, ClientChecks::default()))
        .map_err(|it| it.to_string())
}

fn differences(text: &str, strictness: Strictness) -> String {
    check(text, strictness).unwrap().remarks("it", Detail::All)
}

fn blessed(text: &str) -> (String, FileReport) {
    let mut out = Vec::new();
    let report = bless(Reader::new(text.as_bytes()).unwrap(), &mut out).unwrap();
    (String::from_utf8(out).unwrap(), report)
}

#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old} in {text}");
    text.replacen(old, new, 1)
}

#[test]
fn a_difference_names_its_line_input_and_fields() {
    let text = edited(&a_run(), r#""rock","paper"],"missing""#, r#""rock","rock"],"missing""#);
    let found = differences(&text, Strictness::Compatible);
    let wanted = "it: moves: 1 difference\n  \
        line 7: 1/1 (2V5BQ9): moves[4]: wanted \"rock\", got \"paper\"\n    after the input {\"t\":10,";
    assert!(found.starts_with(wanted), "{found}");
}

#[test]
fn receivers_deadlines_and_the_number_of_outputs_count_in_a_strict_replay() {
    let text = a_run();
    let beat = text.lines().find(|it| it.contains(r#""type":"beat""#)).unwrap();
    for (old, new, verdict) in [
        (r#"{"to":[1]"#, r#"{"to":[2]"#, "to: wanted [2], got [1]"),
        (r#"{"deadline":4613}"#, r#"{"deadline":4614}"#, "deadline: wanted 4614, got 4613"),
        (beat, "", "sent, but not recorded"),
        (beat, &format!("{beat}\n{beat}"), "no longer sent"),
    ] {
        let found = differences(&edited(&text, old, new), Strictness::Exact);
        assert!(found.contains(verdict), "{verdict}: {found}");
    }
}

#[test]
fn a_finished_file_that_is_cut_anywhere_fails_and_is_not_blessed() {
    let killed = edited(&edited(&a_run(), r#","finished":true"#, ""), "{\"end\":true}\n", "");
    for text in [a_run(), blessed(&killed).0] {
        assert!(check(&text, Strictness::Exact).unwrap().has_passed());
        for length in (text.find('\n').unwrap()..text.len() - 2).step_by(31) {
            let found = differences(&text[..length], Strictness::Compatible);
            assert!(found.contains("has lost its end"), "{length}: {found}");
            assert!(blessed(&text[..length]).1.has_faults());
        }
    }
    assert!(check(blessed(&killed).0, Strictness::Exact).unwrap().was_cut);
}

#[test]
fn the_cue_and_the_tally_can_be_expected() {
    let verdict = |expect: Value| {
        differences(&format!("{}{}\n", a_run(), json!({"expect": expect})), Strictness::Exact)
    };
    assert_eq!(verdict(json!({"cue": {"action": "hold", "move": "rock"}})), "");
    assert_eq!(verdict(json!({"status": "running", "tally": {"solves": 0, "strikes": 0}})), "");
    assert!(verdict(json!({"cue": {"move": "paper"}})).contains(r#"cue.move: wanted "paper""#));
    assert!(verdict(json!({"cue": null})).contains("cue: wanted null"));
    assert!(verdict(json!({"tally": {"solves": 1}})).contains("tally.solves: wanted 1, got 0"));
}

#[test]
fn an_earlier_releases_schedule_gets_the_fields_that_it_implies() {
    let file = include_bytes!("../../../tests/released/352fd56/strike-in-round-3.jsonl");
    let text = String::from_utf8(convert(Reader::new(&file[..]).unwrap()).unwrap()).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut states =
        Vec::from_iter(lines.filter(|it| it["out"]["type"] == "schedule").map(|it| {
            json!([it["out"]["status"], it["out"]["playable"], it["out"]["rounds_won"]])
        }));
    states.dedup();
    let running = |won| json!(["running", true, won]);
    assert_eq!(states[..4], [json!(["ready", true, 0]), running(0), running(1), running(2)]);
    assert_eq!(states.last().unwrap(), &json!(["solved", false, 5]));
}

#[test]
fn a_killed_daemons_file_replays_its_whole_lines() {
    let text = edited(&a_run(), r#","finished":true"#, "");
    for length in (text.find('\n').unwrap()..text.len() - 2).step_by(7) {
        let report = check(&text[..length], Strictness::Exact).unwrap();
        assert!(report.was_cut && !report.has_faults(), "{length}: {report:?}");
    }
    assert!(!check(&text, Strictness::Exact).unwrap().was_cut);
}

#[test]
fn editors_may_save_it_their_way() {
    let text = a_run();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [windows.into_bytes(), utf16, text.trim_end().into()] {
        let report = check(saved, Strictness::Exact).unwrap();
        assert_eq!((report.inputs, report.has_faults(), report.was_cut), (6, false, false));
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let text = a_run();
    for (old, new, complaint) in [
        (r#""version":1"#, r#""version":2,"novel":1"#, "format version 2"),
        (r#""version":1"#, r#""version":0"#, "line 1 is damaged"),
        ("roshambo-session", "other", "no recording"),
        (r#"{"t":5,"#, r#"{"t":5,,"#, "line 4 is damaged"),
        (r#""type":"hello""#, r#""type":hello"#, "line 3 is damaged"),
        (r#"{"t":10,"#, r#"{"t":1,"#, "line 6 is damaged: time goes back from 5 to 1"),
        (r#"{"t":10,"#, r#"{"t":18446744073709551615,"#, "out of range"),
        (r#""in":"connect""#, r#""in":"message""#, "either `message` or `text`"),
        (r#"{"t":5,"#, "<<<<<<< HEAD\n{\"t\":5,", "line 4 is damaged: it is a marker of a merge"),
        (
            r#"{"format""#,
            "<<<<<<< ours\n{\"format\"",
            "line 1 is damaged: it is a marker of a merge",
        ),
        (r#"{"format""#, "{\n  \"format\"", "line 1 is damaged: the file is indented"),
        (r#"{"t":5,"#, "{\r\n\t\"t\": 5,", "line 4 is damaged: the file is indented"),
        (r#"{"end":true}"#, r#"{"expect":{}}"#, "an expectation names fields"),
        (r#"{"end":true}"#, "{\"end\":true}\n{\"t\":9999,\"in\":\"tick\"}", "may follow the end"),
    ] {
        let error = check(edited(&text, old, new), Strictness::Exact).unwrap_err();
        assert!(error.contains(complaint), "{complaint}: {error}");
    }
}

#[test]
fn blessing_restores_outputs_but_never_an_expectation() {
    let text =
        a_run() + "{\"note\": \"kept as typed\"}\n{ \"expect\": {\"status\": \"running\"} }\n";
    let (clean, report) = blessed(&text);
    assert!(!report.has_faults() && clean.contains("{ \"expect\": {\"status\": \"running\"} }"));
    assert_eq!(blessed(&edited(&text, r#""status":"ready""#, r#""status":"odd""#)).0, clean);

    let (rewritten, report) = blessed(&edited(&text, ": \"running\"", ": \"solved\""));
    assert_eq!(report.failure_count, 1);
    assert!(
        differences(&rewritten, Strictness::Exact).contains(r#"wanted "solved", got "running""#)
    );
}

#[test]
fn a_scenario_needs_only_inputs_and_expectations() {
    let scenario = [
        json!({"format": "roshambo-session", "version": 1}),
        json!({"expect": {"absent": true}}),
        json!({"t": 0, "in": "message", "message": example()}),
        json!({"t": 0, "in": "message", "message": {"type": "module_event", "event": "started"}}),
        json!({"t": 60000, "in": "tick"}),
        json!({"expect": {"status": "ready", "outcome": {"result": "unreported"}}}),
    ]
    .map(|line| format!("{line}\n"))
    .concat();
    for text in [&scenario, &blessed(&scenario).0] {
        let report = check(text, Strictness::Exact).unwrap();
        assert_eq!((report.expectations, report.has_faults(), report.was_cut), (2, false, false));
    }
    for (old, new) in [
        ("unreported", "solved"),
        (r#""status""#, r#""statis""#),
        (r#"{"status""#, r#"{"module":2,"status""#),
    ] {
        assert!(
            differences(&edited(&scenario, old, new), Strictness::Compatible).contains("not met")
        );
    }
}

#[test]
fn an_empty_object_holds_a_place_in_a_list_and_matches_nothing_elsewhere() {
    let verdict = |expect: Value| {
        differences(&format!("{}{}\n", a_run(), json!({"expect": expect})), Strictness::Exact)
    };
    assert_eq!(verdict(json!({"beats": [{}, {}, {}, {}, {"move": "paper"}]})), "");
    assert!(
        verdict(json!({"beats": [{}, {}, {}, {}, {"move": "rock"}]})).contains("beats[4].move")
    );
    assert!(verdict(json!({"beats": [{}, {}]})).contains("beats[2]: wanted nothing"));
    assert!(verdict(json!({"moves": [{}, {}, {}, {}, {}]})).contains("moves[0]: wanted {}"));
    assert!(verdict(json!({"buttons": {}})).contains("buttons: wanted {}"));
}

#[test]
fn a_blessed_scenario_has_the_pushes_that_nobody_subscribed_to() {
    let lines = Vec::from_iter(include_str!("../../../tests/data/example.log").lines());
    let header = json!({"format": "roshambo-session", "version": 1});
    let (text, _) =
        blessed(&format!("{header}\n{}\n", json!({"t": 5, "in": "log", "lines": lines})));
    assert!(text.contains(r#"{"to":[0],"out":{"type":"schedule","bomb":"2V5BQ9""#), "{text}");
    assert!(check(&text, Strictness::Exact).unwrap().has_passed());
    assert_eq!(blessed(&text).0, text);
}

#[test]
fn a_timer_that_fired_late_is_replayed_as_it_was_recorded() {
    let text = edited(&a_run(), r#"{"t":4613,"in":"tick"}"#, r#"{"t":4628,"in":"tick"}"#);
    assert_eq!(differences(&text, Strictness::Exact), "");
    assert_eq!(blessed(&text).0, text);
}

#[test]
fn live_times_may_be_off_by_the_tolerance_and_nothing_else_may() {
    let beat = |at, round| json!({"type": "beat", "bomb": "1", "module": "1", "round": round, "check_at": at});
    for (got, count) in [(beat(110, 1), 0), (beat(90, 1), 0), (beat(111, 2), 2)] {
        let mut fields = check::diff::diff(&beat(100, 1), &got, check::diff::Fields::All);
        excuse_jitter(&mut fields, &got, TimeSpan::from_millis(10));
        assert_eq!(fields.len(), count, "{got}");
    }
}

#[test]
fn the_generated_schema_is_fresh() {
    let schema = generated::schema::<format::lines::RecordingLine>(
        SchemaSettings::draft07().for_deserialize(),
    );
    generated::assert_fresh("schema/recording.json", &format!("{schema:#}\n"));
}

fn any_frame() -> impl Strategy<Value = String> {
    let bombs: Vec<Value> = measured_bombs()[..8].iter().map(state_of).collect();
    let events =
        ["started", "checked", "checked", "struck", "solved", "paused", "resumed", "stopped"];
    let others =
        [r#"{"type":"subscribe"}"#, r#"{"type":"clear"}"#, "{\n\"type\": \"ping\"}", "{}{}", " {}"];
    let names = || (1..3, 1..3).prop_map(|(bomb, module)| json!({"bomb": bomb, "module": module}));
    prop_oneof![
        3 => (prop::sample::select(bombs), names()).prop_map(|(it, name)| with(it, name).to_string()),
        9 => (prop::sample::select(events.to_vec()), 0..3000, names()).prop_map(|(event, ago, name)| {
            with(json!({"type": "module_event", "event": event, "ago_ms": ago}), name).to_string()
        }),
        2 => prop::sample::select(others.to_vec()).prop_map(String::from),
        1 => any::<String>(),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_session_replays_exactly(steps in prop::collection::vec((0..3000_u64, 1..4_u64, 0..20, any_frame()), 0..50)) {
        let inputs: Vec<_> = steps.iter().map(|&(wait, client, kind, ref text)| (wait, match kind {
            0 => Input::Connected { client, read_only: wait % 2 == 0 },
            1 => Input::Disconnected { client },
            2 => Input::LogState(LogState::Following),
            _ => Input::Text { client, text },
        })).collect();
        let text = record(&inputs);
        prop_assert!(!check(&text, Strictness::Exact).unwrap().has_faults());
        prop_assert_eq!(&blessed(&text).0, &text);
    }
}
