//! Single cases for the referee. The simulated world holds it to whole nights.

use serde_json::{Value, json};

use super::{Reader, find_faults};
use crate::engine::tests::{example, with};
use crate::session::referee::{Fault, Finding};

const CHECKS_MS: [u64; 5] = [4633, 6217, 7650, 8983, 10_367];
const WIN: [&str; 5] = ["rock", "rock", "rock", "rock", "paper"];
const LOG: &str = include_str!("../../../tests/data/example.log");

fn sent(t: u64, message: Value) -> Value {
    json!({"t": t, "in": "message", "message": with(json!({"bomb": "2V5BQ9"}), message)})
}

fn event(t: u64, name: &str, more: Value) -> Value {
    sent(t, with(json!({"type": "module_event", "event": name}), more))
}

fn by(client: u64, lines: Vec<Value>) -> Vec<Value> {
    lines.into_iter().map(|line| with(line, json!({"client": client}))).collect()
}

fn leaves(t: u64) -> Vec<Value> {
    vec![json!({"t": t, "in": "disconnect"})]
}

fn one(t: u64, name: &str) -> Vec<Value> {
    vec![event(t, name, json!({}))]
}

fn forced(t: u64, name: &str) -> Vec<Value> {
    vec![event(t, name, json!({"forced": true}))]
}

/// A start at `t`, and a check on time for each of `played`.
fn run(t: u64, played: &[&str]) -> Vec<Value> {
    let mut lines = vec![event(t, "started", json!({"reports_checks": true}))];
    for (index, played) in played.iter().enumerate() {
        let check = json!({"round": index + 1, "played": played});
        lines.push(event(t + CHECKS_MS[index], "checked", check));
    }
    lines
}

fn win(t: u64) -> Vec<Value> {
    [run(t, &WIN), one(t + 11_000, "solved")].concat()
}

fn logged(t: u64, words: &str) -> Value {
    json!({"t": t, "in": "log", "lines": [format!("[Roshambo #1] {words}")]})
}

/// The log of the example bomb, and of a run at `t` that is won, or else lost in its last round.
fn log_of_run(t: u64, played: &[&str]) -> Vec<Value> {
    let start_up = LOG.lines().take_while(|line| !line.contains("Entering the"));
    let mut lines = vec![json!({"t": 0, "in": "log", "lines": Vec::from_iter(start_up)})];
    lines.push(logged(t, "Entering the tournament"));
    lines.extend(
        played.iter().zip(CHECKS_MS).map(|(it, ms)| logged(t + ms, &format!("Played: {it}"))),
    );
    lines.push(match played == WIN {
        true => logged(t + 11_000, "The Rock Paper Wizard has been dethroned!"),
        false => logged(t + CHECKS_MS[played.len() - 1] + 400, "The Rock Paper Wizard wins again!"),
    });
    lines
}

fn changed(mut lines: Vec<Value>, index: usize, fields: Value) -> Vec<Value> {
    lines[index]["message"] = with(lines[index]["message"].take(), fields);
    lines
}

fn at_times(lines: Vec<Value>, time: impl Fn(u64) -> u64) -> Vec<Value> {
    let moved = |line: Value| with(line.clone(), json!({"t": time(line["t"].as_u64().unwrap())}));
    lines.into_iter().map(moved).collect()
}

/// Every event is sent at `now`, with its date.
fn dated(lines: Vec<Value>, now: u64) -> Vec<Value> {
    let date = |mut line: Value| {
        line["message"]["ago_ms"] = json!(now - line["t"].as_u64().unwrap());
        with(line, json!({"t": now}))
    };
    lines.into_iter().map(date).collect()
}

fn ending(t: u64, name: &str) -> Vec<Value> {
    vec![sent(t, json!({"type": "bomb_event", "event": name}))]
}

fn logged_ending(t: u64, line: &str) -> Vec<Value> {
    vec![json!({"t": t, "in": "log", "lines": [line]})]
}

fn first_report(t: u64) -> Vec<Value> {
    vec![sent(t, with(example(), json!({"first_report": true})))]
}

/// Long enough for either witness to have told everything.
fn much_later() -> Vec<Value> {
    vec![json!({"t": 100_000, "in": "tick"})]
}

/// The findings on these inputs, and the sentences on what was not judged.
fn verdict(parts: &[Vec<Value>]) -> (Vec<Finding>, Vec<String>) {
    let mut lines = parts.concat();
    // The log has the bomb first, as it does in the game.
    lines.sort_by_key(|line| (line["t"].as_u64(), line["in"] != "log"));
    lines.insert(0, json!({"format": "roshambo-session", "version": 1, "started_at": 1_000_000}));
    let text = String::from_iter(lines.iter().map(|line| format!("{line}\n")));
    let mut found = Vec::new();
    let reader = Reader::new(text.as_bytes()).unwrap();
    let unjudged = find_faults(reader, |it| found.push(it)).unwrap();
    (found, unjudged)
}

/// The findings on these inputs, which follow the example bomb.
fn findings(parts: &[Vec<Value>]) -> Vec<String> {
    let (found, _) = verdict(&[vec![sent(0, example())], parts.concat()]);
    found.iter().map(Finding::to_string).collect()
}

/// Each request on a connection of its own.
fn over_http(lines: Vec<Value>) -> Vec<Value> {
    let post = |(client, line): (u64, Value)| {
        by(client, vec![line.clone(), json!({"t": line["t"], "in": "disconnect"})])
    };
    (2..).zip(lines).flat_map(post).collect()
}

#[test]
fn what_a_real_game_can_do_passes() {
    let tick = much_later();
    let resent =
        [vec![sent(8000, example())], dated(run(1000, &WIN[..2]), 8000), win(1000)[3..].to_vec()];
    let cases = [
        ("a win", vec![win(1000), tick.clone()]),
        ("a dated win", vec![dated(win(1000), 30_000), tick.clone()]),
        (
            "a dated retry",
            vec![dated([run(0, &["paper"]), one(5100, "struck"), win(9000)].concat(), 30_000)],
        ),
        ("a stall", vec![at_times(win(1000), |t| if t > 7000 { t + 60_000 } else { t })]),
        ("a late start", vec![at_times(win(1000), |t| t.max(1700))]),
        ("late checks in a bunch", vec![run(1000, &[]), dated(win(1000)[1..].to_vec(), 12_000)]),
        ("a forced restart", vec![run(1000, &WIN[..2]), win(7500)]),
        ("a forced solve", vec![run(1000, &WIN[..2]), forced(7500, "solved"), tick.clone()]),
        (
            "a forced solve in a lockout",
            vec![run(1000, &["paper"]), one(6100, "struck"), forced(7000, "solved")],
        ),
        ("a forced stop", vec![run(1000, &WIN), forced(11_800, "stopped"), win(11_900)]),
        (
            "a forced solve that the log lacks",
            vec![
                log_of_run(1000, &WIN)[..4].to_vec(),
                run(1000, &WIN[..2]),
                forced(7500, "solved"),
                tick.clone(),
            ],
        ),
        ("a forced restart before the strike", vec![run(1000, &["paper"]), win(5900)]),
        (
            "a stall before the strike",
            vec![run(1000, &["paper"]), one(60_000, "struck"), tick.clone()],
        ),
        (
            "a pause before the strike",
            vec![run(1000, &["paper"]), one(5700, "paused"), tick.clone()],
        ),
        ("a crash before the strike", vec![run(1000, &["paper"]), leaves(5800), tick.clone()]),
        ("a freeze in mid-run", vec![run(1000, &WIN[..2]), leaves(50_000), tick.clone()]),
        (
            "an explosion before the strike",
            vec![run(1000, &["paper"]), ending(5800, "exploded"), tick.clone()],
        ),
        (
            "a stall and then a pause in a lockout",
            vec![
                run(1000, &["paper"]),
                one(6100, "struck"),
                one(20_000, "paused"),
                one(25_000, "resumed"),
            ],
        ),
        (
            "a solve that a gap took",
            vec![run(1000, &WIN), leaves(20_000), by(2, ending(30_000, "defused")), tick.clone()],
        ),
        (
            "a first report in mid-run",
            vec![by(2, [first_report(7000), win(1000)[2..].to_vec()].concat())],
        ),
        (
            "a console's edit in a gap",
            vec![
                log_of_run(1000, &WIN),
                first_report(1),
                leaves(500),
                by(3, vec![sent(600, example())]),
                by(2, dated(Story::defused().with_attempts().bridge[1..3].to_vec(), 7000)),
            ],
        ),
        ("a reconnect", vec![run(1000, &WIN[..2]), leaves(7500), by(2, resent.concat())]),
        (
            "checks that say nothing",
            vec![
                run(1000, &[]),
                CHECKS_MS.map(|ms| one(1000 + ms, "checked")).concat(),
                one(12_000, "solved"),
            ],
        ),
        ("a person", vec![one(1000, "started"), one(7000, "struck"), one(8000, "solved")]),
        ("a win over HTTP", vec![over_http(win(1000))]),
        ("a log that is first", vec![log_of_run(990, &WIN), win(1000), tick.clone()]),
        ("a log that is 9 s behind", vec![log_of_run(10_000, &WIN), win(1000), tick.clone()]),
        ("a person beside the log", vec![log_of_run(1000, &WIN), one(1300, "started"), tick]),
    ];
    for (case, parts) in cases {
        assert_eq!(findings(&parts), [""; 0], "{case}");
    }
}

#[test]
fn each_bug_gets_one_sentence_that_names_it() {
    let tick = much_later();
    let without = |index| [&win(1000)[..index], &win(1000)[index + 1..]].concat();
    let cases = [
        (
            vec![changed(win(1000), 2, json!({"played": "paper"}))],
            "check 2 had paper where only rock wins, yet check 3 follows; the bridge probably sends a wrong serial",
        ),
        (
            vec![changed(win(1000), 5, json!({"played": "rock"}))],
            "yet the solve follows; the bridge probably sends wrong batteries, ports or colours, or a wrong `played`, such as the button that lights up",
        ),
        (
            vec![changed(win(1000), 4, json!({"played": "nothing"}))],
            "check 4 had no button held, yet check 5 follows",
        ),
        (
            vec![run(1000, &WIN[..2]), one(7600, "struck")],
            "check 2 had rock, which wins, yet a strike follows",
        ),
        (vec![run(1000, &["paper"]), win(12_000)], "yet no strike follows"),
        (vec![run(1000, &["paper"]), leaves(9000), tick.clone()], "yet no strike follows"),
        (
            vec![run(1000, &["paper"]), vec![sent(9000, json!({"type": "clear"}))]],
            "yet no strike follows",
        ),
        (vec![run(1000, &WIN), tick.clone()], "no solve or strike follows check 5"),
        (vec![run(1000, &WIN), ending(12_000, "defused")], "the bomb is defused in mid-run"),
        (vec![dated(run(1000, &["paper"]), 9000), leaves(9001)], "yet no strike follows"),
        (vec![run(1000, &["paper"]), one(6100, "stopped")], "yet no strike follows"),
        (
            vec![at_times(win(1000), |t| if t > 1000 { 12_000 } else { t })],
            "check 2 comes 0 ms after check 1",
        ),
        (
            vec![dated([run(0, &["paper"]), one(5100, "struck"), win(6000)].concat(), 30_000)],
            "a start comes 900 ms after a strike",
        ),
        (
            vec![run(0, &["paper"]), one(5100, "struck"), win(9000)[1..].to_vec()],
            "does not report the start",
        ),
        (
            vec![log_of_run(1010, &WIN), win(1000)[1..].to_vec(), tick.clone()],
            "the game's log has a start",
        ),
        (
            vec![log_of_run(1010, &["paper"]), log_of_run(30_010, &WIN)[1..].to_vec(), win(30_000)],
            "the game's log has a start, which the bridge does not report",
        ),
        (
            vec![
                log_of_run(1010, &WIN),
                vec![sent(5, with(example(), json!({"bomb": "1"})))],
                changed(run(1000, &[]), 0, json!({"bomb": "1"})),
            ],
            "the game's log calls this bomb 2V5BQ9",
        ),
        (vec![without(1)], "check 2 comes with no report of check 1"),
        (vec![without(5)], "the solve comes with no report of check 5"),
        (vec![run(1000, &[]), one(6100, "struck")], "the strike comes with no report of check 1"),
        (
            vec![run(1000, &["rock", "paper"]), vec![event(7600, "struck", json!({"round": 1}))]],
            "the strike names round 1, but the last check was 2",
        ),
        (
            vec![run(1000, &["paper"]), vec![event(6100, "struck", json!({"played": "nothing"}))]],
            "reads the button again",
        ),
        (
            vec![at_times(win(1000), |t| t / 5000)],
            "check 1 comes 1 ms after the start, but the fanfare takes 4513 ms",
        ),
        (
            vec![over_http(at_times(win(1000), |t| t / 5000))],
            "does not date its events with `ago_ms`",
        ),
        (
            vec![dated(at_times(win(1000), |t| if t > 1000 { t - 420 } else { t }), 30_000)],
            "probably reports it early",
        ),
        (
            vec![one(1000, "started"), one(5000, "solved")],
            "the solve comes 4000 ms after the start",
        ),
        (
            vec![run(1000, &["paper"]), one(6100, "struck"), one(6110, "solved")],
            "reports a solve at the end of every run",
        ),
        (vec![win(1000), run(2200, &[])], "took a press in mid-fanfare for a new start"),
        (
            vec![win(1000), one(13_000, "solved")],
            "ignored: The event solved changed nothing, as the module is solved",
        ),
        (
            vec![log_of_run(1010, &WIN), win(1000), one(13_000, "solved")],
            "ignored: The event solved",
        ),
        (
            vec![log_of_run(1010, &["scissors"]), run(1000, &["paper"]), one(6100, "struck")],
            "reports check 1 with paper, but the game's log has check 1 with scissors",
        ),
        (
            vec![
                log_of_run(1010, &["paper"]),
                one(1000, "started"),
                one(12_000, "solved"),
                tick.clone(),
            ],
            "reports a solve, but the game's log has a strike in round 1",
        ),
        (
            vec![log_of_run(1000, &WIN)[..1].to_vec(), win(1000), tick.clone()],
            "reports a start, which the game's log does not show within 15 s",
        ),
        (
            vec![log_of_run(1010, &WIN), run(1000, &WIN[..3]), tick],
            "the game's log has check 4 with rock, which the bridge",
        ),
        (
            vec![
                log_of_run(1010, &WIN),
                vec![sent(5, json!({"type": "bomb_state", "edgework": "4 in 3"}))],
            ],
            "sends battery_holders [1, 1, 2] where the game's log has [1, 2, 2]",
        ),
        (
            vec![
                log_of_run(1010, &WIN),
                vec![sent(5, with(example(), json!({"module": "0"})))],
                changed(run(1000, &[]), 0, json!({"module": "0"})),
            ],
            "no such module on this bomb, only 1",
        ),
        (
            vec![vec![
                json!({"t": 5, "in": "disconnect", "closed": {"code": 1003, "reason": "binary"}}),
            ]],
            "closed the connection: binary",
        ),
    ];
    let mut wrong = Vec::from_iter(cases.map(|(parts, words)| (words, findings(&parts))));
    wrong.retain(|(words, found)| found.len() != 1 || !found[0].contains(words));
    assert!(wrong.is_empty(), "wanted and got: {wrong:#?}");
}

#[test]
fn counted_widgets_and_a_description_that_is_corrected_at_once_deny_nothing() {
    let state = |t, edgework| sent(t, json!({"type": "bomb_state", "edgework": edgework}));
    let lines = vec![
        state(5, "4 in 3"),
        state(900, "5 in 3"),
        state(950, "1 lit 0 unlit, [wide] [narrow]"),
    ];
    assert_eq!(findings(&[log_of_run(1000, &WIN), lines]), [""; 0]);
}

/// What our own bridge and the game's log each tell of one bomb.
struct Story {
    bridge: Vec<Value>,
    log: Vec<Value>,
}

impl Story {
    /// A strike in round 2, a won retry, and the defusal.
    fn defused() -> Self {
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

    fn with_attempts(mut self) -> Self {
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
