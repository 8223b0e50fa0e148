//! Whole bombs, each told by a bridge alone and beside the game's log.

use super::*;

/// What our own bridge and the game's log each tell of one bomb.
pub struct Story {
    pub bridge: Vec<Value>,
    log: Vec<Value>,
}

impl Story {
    /// A strike in round 2, a won retry, and the defusal.
    pub fn defused() -> Self {
        let lost = ["rock", "paper"];
        let reports = [run(1000, &lost), one(7617, "struck"), win(12_000)];
        let lines = [log_of_run(1000, &lost), log_of_run(12_000, &WIN)[1..].to_vec()];
        Self {
            bridge: [first_report(0), reports.concat(), ending(25_000, "defused")].concat(),
            log: [lines.concat(), logged_ending(25_000, "[Bomb] A winner is you!!")].concat(),
        }
    }

    /// A strike in round 1, and later the explosion.
    fn exploded() -> Self {
        let reports = [run(1000, &["paper"]), one(6033, "struck")];
        Self {
            bridge: [first_report(0), reports.concat(), ending(25_000, "exploded")].concat(),
            log: [log_of_run(1000, &["paper"]), logged_ending(25_000, "[Bomb] Boom")].concat(),
        }
    }

    fn adding(mut self, reports: Vec<Value>) -> Self {
        self.bridge.extend(reports);
        self
    }

    fn changing(mut self, event: &str, change: impl Fn(&mut Value)) -> Self {
        self.bridge.iter_mut().filter(|it| it["message"]["event"] == event).for_each(change);
        self
    }

    fn ending_as(mut self, name: Option<&str>) -> Self {
        self.bridge.retain(|it| it["message"]["type"] != "bomb_event");
        self.adding(name.map(|name| ending(25_000, name)).unwrap_or_default())
    }

    fn with_checks_early_by(self, ms: u64) -> Self {
        self.changing("checked", |it| it["t"] = json!(it["t"].as_u64().unwrap() - ms))
    }

    /// The bridge's connection is lost at `from`, with all that it says until it is back at `to`.
    fn with_gap(self, from: u64, to: u64) -> Self {
        let time = |line: &Value| line["t"].as_u64().unwrap();
        let (before, mut after): (Vec<_>, _) =
            self.bridge.into_iter().partition(|it| time(it) < from);
        after.retain(|it| time(it) > to);
        after.insert(0, sent(to, with(example(), json!({"first_report": false}))));
        Self { bridge: [before, leaves(from), by(2, after)].concat(), log: self.log }
    }

    pub fn with_attempts(mut self) -> Self {
        for line in self.bridge.iter_mut().filter(|it| it["message"]["type"] == "module_event") {
            line["message"]["attempt"] =
                json!(if line["t"].as_u64() < Some(12_000) { 1 } else { 2 });
        }
        self
    }

    fn without_checks(mut self) -> Self {
        self.bridge.retain(|it| it["message"]["event"] != "checked");
        self.changing("started", |it| it["message"]["reports_checks"] = json!(false))
    }

    fn alone(&self) -> Vec<Finding> {
        verdict(&[self.bridge.clone(), much_later()]).0
    }

    fn beside_log(&self, lag: u64) -> Vec<Finding> {
        verdict(&[self.bridge.clone(), at_times(self.log.clone(), |t| t + lag), much_later()]).0
    }
}

/// From a prompt log to one that is nearly a whole run behind.
const LOG_LAGS: [u64; 4] = [0, 15, 2000, 9000];

#[track_caller]
fn assert_only(found: &[Finding], fault: Fault, words: &str) {
    let is_it = |finding: &Finding| finding.fault == fault && finding.text.contains(words);
    assert!(found.len() == 1 && is_it(&found[0]), "wanted {fault:?}, {words}; got {found:#?}");
}

#[test]
fn an_honest_bridge_passes_alone_and_beside_a_log_that_is_late_throughout() {
    let pause = |t| [one(t, "paused"), one(t + 300, "resumed")].concat();
    for (case, story) in [
        ("a defusal", Story::defused()),
        ("an explosion", Story::exploded()),
        ("a pause before any run", Story::defused().adding(pause(300))),
        ("a pause between runs", Story::defused().adding(pause(11_000))),
        ("a pause after the solve", Story::defused().adding(pause(24_000))),
        ("a gap before its first event", Story::defused().with_gap(500, 3000)),
        ("the same, with attempts", Story::defused().with_attempts().with_gap(500, 3000)),
        ("checks after the explosion", {
            let Story { bridge, log } = Story::exploded();
            let played = ["rock", "paper"];
            let log = [log, log_of_run(20_000, &played)[1..].to_vec()].concat();
            Story { bridge, log }.adding(run(20_000, &played))
        }),
        ("no checks", Story::defused().without_checks()),
        ("a hotkey's strike first", Story::defused().adding(by(9, one(7400, "struck")))),
        ("a hotkey's solve first", Story::defused().adding(by(9, one(22_700, "solved")))),
    ] {
        assert!(story.alone().is_empty(), "{case}: {:#?}", story.alone());
        for lag in LOG_LAGS {
            let found = story.beside_log(lag);
            assert!(found.is_empty(), "{case}, {lag} ms: {found:#?}");
        }
    }
}

#[test]
fn what_the_game_cannot_produce_is_found_alone_and_the_log_never_hides_it() {
    let wrong_serial = |mut story: Story| {
        story.bridge[0]["message"]["edgework"]["serial"] = json!("AB1CD2");
        story
    };
    let cases = [
        (
            Story::exploded().adding(one(15_000, "struck")),
            Fault::MissingStart,
            "a strike comes with no run before it",
        ),
        (
            Story::exploded().adding(one(15_000, "solved")),
            Fault::MissingStart,
            "a solve comes with no run before it",
        ),
        (
            Story::defused().adding(first_report(500)),
            Fault::SecondFirstReport,
            "`first_report` comes again",
        ),
        (
            Story::exploded().ending_as(Some("defused")),
            Fault::MissingOutcome,
            "the bomb is defused with this module unsolved",
        ),
        (
            Story::exploded().changing("checked", |it| it["message"]["played"] = json!("rock")),
            Fault::StrikeAfterWin,
            "check 1 had rock, which wins",
        ),
        (
            Story::exploded().with_checks_early_by(2000),
            Fault::TooSoon,
            "check 1 comes 2633 ms after the start",
        ),
        (
            Story::defused().adding(one(23_100, "stopped")).ending_as(None),
            Fault::Ignored,
            "takes back the solve",
        ),
        (Story::exploded().adding(one(6100, "stopped")), Fault::Ignored, "takes back the strike"),
        (Story::defused().adding(one(24_000, "solved")), Fault::Ignored, "the module is solved"),
    ];
    for (story, fault, words) in &cases {
        assert_only(&story.alone(), *fault, words);
    }
    for story in cases.into_iter().map(|case| case.0).chain([wrong_serial(Story::defused())]) {
        let alone = story.alone();
        assert!(!alone.is_empty());
        for (lag, lone) in
            LOG_LAGS.into_iter().flat_map(|lag| alone.iter().map(move |it| (lag, it)))
        {
            let found = story.beside_log(lag);
            let is_same = |it: &Finding| (it.fault, it.place.at) == (lone.fault, lone.place.at);
            assert!(found.iter().any(is_same), "{lag} ms: {lone} is not in {found:#?}");
        }
    }
}

#[test]
fn an_outcome_on_a_module_that_was_never_played_names_that_module() {
    let on_second = |lines| changed(lines, 0, json!({"module": "2"}));
    for outcome in ["struck", "solved"] {
        let stray = [on_second(first_report(0)), on_second(one(2000, outcome))].concat();
        let found = Story::exploded().adding(stray).alone();
        assert_only(&found, Fault::MissingStart, "passes on another module's");
        assert!(found[0].to_string().starts_with("2V5BQ9/2: "), "{}", found[0]);
    }
}

#[test]
fn a_check_that_is_reported_at_a_flash_is_early_however_late_the_log_is() {
    let (grey, white) = (380, 700);
    for early in [grey, white] {
        for lag in LOG_LAGS {
            let found = Story::defused().with_checks_early_by(early).beside_log(lag);
            let words = format!("check 1 with rock {} ms before the game's log", early + lag);
            assert_only(&found, Fault::Mistimed, &words);
        }
    }
}

#[test]
fn one_late_line_of_the_log_does_not_make_a_check_early() {
    let Story { bridge, log } = Story::defused();
    let first_check = 1000 + CHECKS_MS[0];
    let log = at_times(log, |t| if t == first_check { t + 700 } else { t });
    let found = Story { bridge, log }.beside_log(15);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_bridge_that_is_two_seconds_late_is_called_late_and_nothing_else() {
    let Story { bridge, log } = Story::defused();
    let story = Story { bridge: at_times(bridge, |t| t + 2000), log };
    let words = "the bridge reports check 1 with rock 2000 ms after the game's log shows it";
    assert_only(&story.beside_log(0), Fault::Mistimed, words);
}

#[test]
fn an_ending_that_is_missing_or_wrong_is_denied_by_the_log() {
    let mut left_running = Story::exploded();
    left_running.log.pop();
    for (story, words) in [
        (Story::defused().ending_as(None), "has a win, but the bridge sends no `bomb_event`"),
        (Story::exploded().ending_as(None), "has an explosion, but the bridge sends no"),
        (Story::defused().ending_as(Some("exploded")), "exploded, but the game's log has a win"),
        (Story::exploded().ending_as(Some("abandoned")), "abandoned, but the game's log has an"),
        (left_running, "as exploded, but the game's log has no end within 15 s"),
    ] {
        assert!(story.alone().is_empty(), "{words}: {:#?}", story.alone());
        for lag in LOG_LAGS {
            assert_only(&story.beside_log(lag), Fault::DeniedByLog, words);
        }
    }
}

#[test]
fn a_pass_says_what_was_not_judged() {
    let unjudged = |bridge: &[Value], log: &[Value]| {
        let (found, unjudged) = verdict(&[bridge.to_vec(), log.to_vec(), much_later()]);
        assert!(found.is_empty(), "{found:#?}");
        unjudged
    };
    let Story { bridge, log } = Story::defused();
    assert_eq!(unjudged(&bridge, &log), [""; 0]);
    assert_eq!(
        unjudged(&bridge, &[]),
        ["11 of the bridge's 11 reports have no line of the game's log to be held against"]
    );
    assert_eq!(
        unjudged(&first_report(0), &[]),
        ["no bridge reports a check, so its edgework and timing were not tried"]
    );
    let silent = Story::defused().changing("checked", |it| it["message"]["played"] = Value::Null);
    assert_eq!(
        unjudged(&silent.bridge, &log),
        ["7 of the checks have no `played`, so they say nothing of the edgework"]
    );
}

#[test]
fn a_pass_says_that_a_gap_or_an_early_stop_left_something_out() {
    let Story { bridge, log } = Story::defused().with_gap(8000, 8500);
    let (found, unjudged) = verdict(&[bridge, log, much_later()]);
    assert!(found.is_empty() && unjudged.len() == 1, "{found:#?} {unjudged:#?}");
    assert!(unjudged[0].starts_with("7 of the bridge's reports follow a gap"), "{unjudged:#?}");

    let Story { bridge, log } = Story::defused().ending_as(None);
    let (found, unjudged) = verdict(&[bridge, log]);
    assert!(found.is_empty() && unjudged.len() == 1, "{found:#?} {unjudged:#?}");
    assert!(unjudged[0].starts_with("the recording stops before"), "{unjudged:#?}");
}

#[test]
fn a_gap_excuses_no_mistimed_check_of_a_later_run() {
    for (shift, words) in [(-700, "700 ms before the game's log"), (1200, "1200 ms after")] {
        let story = Story::defused().with_attempts().with_gap(8000, 8500);
        let move_later_checks = |line: &mut Value| {
            let t = line["t"].as_i64().unwrap();
            line["t"] = json!(if t > 12_000 { t + shift } else { t });
        };
        let story = story.changing("checked", move_later_checks);
        let story = if shift > 0 { story.changing("solved", move_later_checks) } else { story };
        assert_only(&story.beside_log(0), Fault::Mistimed, words);
    }
}

#[test]
fn a_retry_without_first_report_is_found_even_if_the_log_shows_the_next_bomb() {
    let Story { bridge, log } = Story::exploded();
    let again = Story::defused();
    let mut retry = at_times(again.bridge, |t| t + 30_000);
    retry[0] = sent(30_000, example());
    let log = [log, at_times(again.log, |t| t + 30_000)].concat();
    let story = Story { bridge: [bridge, retry].concat(), log };
    for found in [story.alone(), story.beside_log(0), story.beside_log(30)] {
        let is_it = |it: &Finding| it.text.contains("the next bomb without `first_report`");
        assert!(found.iter().any(is_it), "{found:#?}");
    }
}

#[test]
fn a_second_roshambo_that_the_bridge_leaves_out_is_found() {
    let Story { bridge, mut log } = Story::exploded();
    let lines = log[0]["lines"].as_array_mut().unwrap();
    let of_module = lines.iter().filter_map(|it| it.as_str()?.strip_prefix("[Roshambo #1]"));
    let second = Vec::from_iter(of_module.map(|rest| json!(format!("[Roshambo #2]{rest}"))));
    lines.extend(second);
    log.push(json!({"t": 20_000, "in": "log", "lines": ["[Roshambo #2] Entering the tournament"]}));
    assert_only(&Story { bridge, log }.beside_log(0), Fault::DeniedByLog, "never describes");
}
