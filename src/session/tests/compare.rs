//! What a default replay lets pass, and what it does not.

use serde_json::{Value, json};

use super::{Detail, Strictness, check, differences, record};
use crate::engine::Input;
use crate::engine::tests::{example, measured_bombs, state_of};

type Edit = fn(&mut Vec<Value>);

fn say(client: u64, text: &str) -> Input<'_> {
    Input::Text { client, text }
}

/// Client 1 reports a run that ends in a strike, and both clients watch.
fn a_strike() -> Vec<Value> {
    let text = record(&[
        (0, Input::Connected { client: 1, read_only: false }),
        (
            0,
            say(2, r#"{"type":"subscribe","topics":["schedule","beat","cue","active","outcome"]}"#),
        ),
        (5, say(1, &example().to_string())),
        (5, say(1, r#"{"type":"bomb_state"}"#)),
        (90, say(1, r#"{"type":"module_event","event":"started"}"#)),
        (6400, say(1, r#"{"type":"module_event","event":"struck"}"#)),
        (5000, say(1, r#"{"type":"pang"}"#)),
        (5, say(2, r#"{"type":"bomb_state","fps":30}"#)),
        (5, say(2, r#"{"type":"bomb_state","fps":30}"#)),
        (5, say(1, r#"{"type":"bomb_event","event":"exploded"}"#)),
        (5, say(1, r#"{"type":"clear"}"#)),
        (5, say(1, &example().to_string())),
    ]);
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The place of the first message to the watcher that has this value in some field.
fn place(lines: &[Value], value: &str) -> usize {
    let has =
        |it: &Value| it["out"].as_object().is_some_and(|it| it.values().any(|it| it == value));
    let to = |client| lines.iter().position(|it| it["to"] == json!([client]) && has(it));
    to(2).or(to(1)).unwrap()
}

fn message<'a>(lines: &'a mut [Value], value: &str) -> &'a mut Value {
    &mut lines[place(lines, value)]["out"]
}

fn change_all(lines: &mut [Value], pointer: &str, change: fn(u64) -> u64) {
    for number in lines.iter_mut().filter_map(|it| it.pointer_mut(pointer)) {
        *number = json!(number.as_u64().map(change));
    }
}

fn text_of(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn found_after(edit: Edit, strictness: Strictness) -> String {
    let mut lines = a_strike();
    edit(&mut lines);
    differences(&text_of(&lines), strictness)
}

/// Takes out what release 352fd56 did not have.
fn as_of_352fd56(lines: &mut Vec<Value>) {
    lines[0]["settings"]["planning"] = json!("reports");
    lines.retain(|line| line["out"]["type"] != "cue");
    for out in lines.iter_mut().filter_map(|line| line.get_mut("out")?.as_object_mut()) {
        out.retain(|field, _| !["playable", "rounds_won", "cue"].contains(&field.as_str()));
    }
}

#[test]
fn timers_revisions_wording_and_later_additions_fail_only_a_strict_replay() {
    let edits: [Edit; 8] = [
        |it| change_all(it, "/deadline", |due| due + 1),
        |it| it.retain(|line| line["in"] != "tick" && line.get("deadline").is_none()),
        |it| change_all(it, "/out/revision", |revision| 10 * revision + 7),
        |it| message(it, "error")["message"] = json!("Other words."),
        |it| message(it, "struck")["outcome"]["message"] = json!("Other words."),
        |it| message(it, "ready")["warnings"][0]["message"] = json!("Other words."),
        as_of_352fd56,
        // An earlier release pushed a request that changed nothing.
        |it| {
            as_of_352fd56(it);
            change_all(it, "/out/revision", |revision| 2 * revision);
            let mut again = it[place(it, "ready")].clone();
            again["out"]["revision"] = json!(3);
            let reply = it.iter().position(|line| line["t"] == 10).unwrap() + 1;
            it[reply]["out"]["revision"] = json!(3);
            it.insert(reply + 1, again);
        },
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        assert_eq!(found_after(edit, Strictness::Compatible), "", "edit {index}");
        assert_ne!(found_after(edit, Strictness::Exact), "", "edit {index}");
    }
}

#[test]
fn no_output_can_be_deleted_or_doubled_and_no_field_changed_unnoticed() {
    for is_earlier_release in [false, true] {
        let mut lines = a_strike();
        if is_earlier_release {
            as_of_352fd56(&mut lines);
        }
        let fails =
            |lines: &[Value]| check(text_of(lines), Strictness::Compatible).unwrap().has_faults();
        assert!(!fails(&lines));
        let outputs =
            Vec::from_iter((0..lines.len()).filter(|&index| lines[index].get("out").is_some()));
        assert!(outputs.len() > 25);
        for index in outputs {
            let line = &lines[index];
            assert!(fails(&[&lines[..index], &lines[index + 1..]].concat()), "without {line}");
            assert!(fails(&[&lines[..=index], &lines[index..]].concat()), "twice {line}");
        }
        for kind in ["running", "outcome", "beat", "error", "snapshot", "hello", "bomb_ended"] {
            let index = place(&lines, kind);
            for field in lines[index]["out"].as_object().unwrap().keys() {
                let mut edited = lines.clone();
                edited[index]["out"][field] = json!(["changed"]);
                assert!(fails(&edited), "{kind} with another {field}");
            }
        }
    }
}

/// A file that lacks a field throughout is what an upgrade that adds the field finds.
#[test]
fn a_recording_still_passes_once_any_field_has_been_added() {
    let lines = a_strike();
    for (kind, object) in [
        ("running", "/out"),
        ("running", "/out/beats/0"),
        ("struck", "/out/outcome"),
        ("cue", "/out/cue"),
        ("outcome", "/out/tally"),
        ("snapshot", "/out"),
        ("hello", "/out"),
    ] {
        let fields = lines[place(&lines, kind)].pointer(object).unwrap().as_object().unwrap();
        // These say which message it is.
        for field in fields.keys().filter(|it| !["type", "bomb", "module"].contains(&it.as_str())) {
            let mut earlier = lines.clone();
            // A field that is named as its message is, such as `cue`, is all that the message has.
            for line in earlier.iter_mut().filter(|line| line["out"]["type"] != **field) {
                line.pointer_mut(object).and_then(|it| it.as_object_mut()?.shift_remove(field));
            }
            // Without the field, there was nothing to push when only that changed.
            let mut last_cue = None;
            earlier.retain(|line| {
                line["out"]["type"] != "cue"
                    || last_cue.replace(line.clone()).as_ref() != Some(line)
            });
            let text = text_of(&earlier);
            assert_eq!(differences(&text, Strictness::Compatible), "", "{object}/{field}");
            assert_ne!(differences(&text, Strictness::Exact), "", "{object}/{field}");
        }
    }
}

#[test]
fn a_difference_is_named() {
    let edits: [(Edit, &str); 14] = [
        (|it| message(it, "ready")["moves"][4] = json!("rock"), "moves[4]: wanted \"rock\""),
        (|it| message(it, "running")["status"] = json!("paused"), "status: wanted"),
        (|it| message(it, "struck")["outcome"]["round"] = json!(1), "outcome.round: wanted 1"),
        (|it| message(it, "struck")["outcome"] = json!({}), "outcome: wanted {}"),
        (|it| message(it, "running")["beats"][1]["press_ms"] = json!(1), "beats[1].press_ms"),
        (|it| message(it, "beat")["check_at"] = json!(1), "beat.check_at: 1 difference"),
        (|it| message(it, "error")["code"] = json!("read_only"), "code: wanted"),
        (|it| message(it, "error")["message"] = json!(""), "message: wanted \"\""),
        (|it| message(it, "ready")["lost"] = json!(1), "lost: wanted 1"),
        (|it| message(it, "ready")["warnings"] = json!([]), "warnings[0]: wanted nothing"),
        (|it| *message(it, "beat") = json!({}), "missing untyped messages"),
        (|it| _ = it.remove(place(it, "outcome")), "extra outcome messages"),
        (|it| it.insert(3, json!({"to": [1], "out": {"type": "novelty"}})), "missing novelty"),
        // The first release had no outcomes, but 352fd56 had.
        (
            |it| {
                as_of_352fd56(it);
                it.retain(|line| line["out"]["type"] != "outcome");
            },
            "another release made this recording",
        ),
    ];
    for (edit, words) in edits {
        let found = found_after(edit, Strictness::Compatible);
        assert!(found.contains(words), "no {words} in {found}");
    }
}

#[test]
fn changed_moves_come_first_each_once_and_the_rest_is_offered() {
    let requests = Vec::from_iter(measured_bombs()[..30].iter().map(|it| state_of(it).to_string()));
    let mut inputs = vec![(0, say(2, r#"{"type":"subscribe"}"#))];
    inputs.extend(requests.iter().map(|text| (1000, say(1, text))));
    let text = record(&inputs).replacen(r#""rules":"game""#, r#""rules":"manual""#, 1);
    let changed =
        text.lines().filter(|it| it.starts_with(r#"{"to":[1]"#) && it.contains("manual_differs"));

    let report = check(&text, Strictness::Compatible).unwrap();
    let short = report.remarks("it", Detail::Short);
    assert!(short.starts_with("it: moves: "), "{short}");
    assert_eq!(short.matches("): moves[4]: wanted").count(), changed.count(), "{short}");
    assert!(short.contains(r#"1/1 (2V5BQ9): moves[4]: wanted "paper", got "scissors""#), "{short}");
    assert!(short.contains("it: also differs in ") && short.lines().count() < 35, "{short}");
    let all = report.remarks("it", Detail::All);
    assert!(!all.contains("--all") && all.matches(": rules: wanted").count() == 30, "{all}");
}
