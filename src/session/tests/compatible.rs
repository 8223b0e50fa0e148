//! What a default replay lets pass, and what it does not. Each edit makes the recording look like
//! one of a release that behaved differently.

use serde_json::{Value, json};

use super::{Strictness, differences, record};
use crate::engine::Input;
use crate::engine::tests::example;

type Edit = fn(&mut Vec<Value>);

/// Client 1 reports a run that ends in a strike, and client 2 watches.
fn a_strike() -> Vec<Value> {
    let say = |client, text| Input::Text { client, text };
    let text = record(&[
        (0, Input::Connected { client: 1, read_only: false }),
        (0, say(2, r#"{"type":"subscribe","topics":["schedule","beat"]}"#)),
        (5, say(1, &example().to_string())),
        (5, say(1, r#"{"type":"bomb_state"}"#)),
        (90, say(1, r#"{"type":"module_event","event":"started"}"#)),
        (6400, say(1, r#"{"type":"module_event","event":"struck"}"#)),
        (5000, say(1, r#"{"type":"pang"}"#)),
        (5, say(1, r#"{"type":"clear"}"#)),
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

fn found_after(edit: Edit, strictness: Strictness) -> String {
    let mut lines = a_strike();
    edit(&mut lines);
    differences(&String::from_iter(lines.iter().map(|it| format!("{it}\n"))), strictness)
}

#[test]
fn internals_and_additions_only_fail_a_strict_replay() {
    let edits: [Edit; 10] = [
        |it| change_all(it, "/deadline", |due| due + 1),
        |it| it.retain(|line| line["in"] != "tick" && line.get("deadline").is_none()),
        |it| it.iter_mut().find(|line| line["in"] == "tick").unwrap()["t"] = json!(4000),
        |it| change_all(it, "/out/revision", |revision| 10 * revision + 7),
        |it| _ = message(it, "ready").as_object_mut().unwrap().shift_remove("paused_ms"),
        |it| message(it, "ready")["warnings"] = json!([]),
        |it| message(it, "error")["message"] = json!("Other words."),
        |it| message(it, "struck")["outcome"]["message"] = json!("Other words."),
        |it| message(it, "ready")["warnings"][0]["message"] = json!("Other words."),
        // A request that changed nothing was pushed all the same.
        |it| {
            change_all(it, "/out/revision", |revision| 2 * revision);
            let first = place(it, "ready");
            let mut again = it[first].clone();
            (again["out"]["revision"], it[first + 2]["out"]["revision"]) = (json!(3), json!(3));
            it.insert(first + 3, again);
        },
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        assert_eq!(found_after(edit, Strictness::Compatible), "", "edit {index}");
        assert_ne!(found_after(edit, Strictness::Exact), "", "edit {index}");
    }
}

#[test]
fn what_a_client_relies_on_fails_any_replay() {
    let edits: [(Edit, &str); 19] = [
        (|it| message(it, "ready")["moves"][4] = json!("rock"), "moves[4]: wanted \"rock\""),
        (|it| message(it, "running")["status"] = json!("paused"), "status: wanted"),
        (|it| message(it, "struck")["outcome"]["round"] = json!(1), "outcome.round: wanted 1"),
        (|it| message(it, "struck")["outcome"] = json!({}), "outcome: wanted {}"),
        (|it| message(it, "running")["beats"][1]["press_ms"] = json!(1), "beats[1].press_ms"),
        (|it| message(it, "beat")["check_at"] = json!(1), "check_at: wanted 1"),
        (|it| message(it, "error")["code"] = json!("read_only"), "code: wanted"),
        (|it| message(it, "error")["message"] = json!(""), "message: wanted \"\""),
        (|it| message(it, "ready")["lost"] = json!(1), "lost: wanted 1"),
        (|it| message(it, "ready")["warnings"][0]["code"] = json!("log_only"), "warnings[0]"),
        (|it| *message(it, "beat") = json!({}), "no longer sent to client 2"),
        (|it| *message(it, "hello") = json!({"type": "hello"}), "protocol: wanted nothing"),
        (|it| *message(it, "running") = json!({"type": "schedule"}), "moves: wanted nothing"),
        (|it| change_all(it, "/out/revision", |revision| 99 - revision), "wanted \"lower\""),
        (|it| change_all(it, "/out/revision", |_| 1), "wanted \"the same\", got \"higher\""),
        (|it| _ = it.remove(place(it, "beat")), "more is sent to client 2"),
        (|it| _ = it.remove(place(it, "running")), "more is sent to client 2"),
        (
            |it| it.insert(place(it, "beat"), it[place(it, "beat")].clone()),
            "round: wanted 1, got 2",
        ),
        (|it| it.insert(place(it, "ready"), it[place(it, "ready")].clone()), "no longer sent"),
    ];
    for (edit, words) in edits {
        let found = found_after(edit, Strictness::Compatible);
        assert!(found.contains(words), "no {words} in {found}");
    }
}

#[test]
fn a_message_of_a_new_type_may_be_added_but_not_lost() {
    let mut matcher = super::Matcher::default();
    let mut report = super::Report::default();
    matcher.add_received(1, r#"{"type":"novelty"}"#);
    matcher.report_surplus(&mut report);
    assert_eq!(report.difference_count, 0);
    let lost: Edit = |it| it.insert(3, json!({"to": [1], "out": {"type": "novelty"}}));
    assert!(found_after(lost, Strictness::Compatible).contains("no longer sent"));
}
