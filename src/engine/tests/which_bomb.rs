//! Whether a description under a name that is in use means the same bomb or the next one.

use super::lives::as_logged;
use super::log::{first, mission_of};
use super::*;

const NEW_CLIENT: ClientId = 3;
const MINUTE: u64 = 60_000;

/// The bridge's bomb, sent a minute ago.
fn bridged() -> Rig {
    let mut rig = Rig::new();
    rig.ask(as_logged(example()));
    rig.wait_until(MINUTE);
    rig.connect(NEW_CLIENT);
    rig
}

fn explode(rig: &mut Rig) {
    rig.ask(json!({"type": "bomb_event", "bomb": "2V5BQ9", "event": "exploded"}));
}

fn crash(rig: &mut Rig) {
    rig.step(Input::Disconnected { client: BRIDGE });
}

fn with_other_buttons() -> Value {
    with(example(), json!({"buttons": measured_bomb(2)["buttons"]}))
}

#[test]
fn each_description_means_the_bomb_that_the_protocol_says() {
    type Fate = fn(&mut Rig);
    let goes_on: Fate = |_| {};
    let first_report = || with(example(), json!({"first_report": true}));
    let cases: [(Fate, ClientId, Value, usize); 11] = [
        (goes_on, BRIDGE, with_other_buttons(), 1),
        (goes_on, NEW_CLIENT, with_other_buttons(), 1),
        (goes_on, NEW_CLIENT, first_report(), 1),
        (crash, NEW_CLIENT, example(), 1),
        (crash, NEW_CLIENT, with_other_buttons(), 2),
        (crash, NEW_CLIENT, first_report(), 2),
        (explode, BRIDGE, example(), 1),
        (explode, BRIDGE, first_report(), 1),
        (explode, BRIDGE, with_other_buttons(), 2),
        (explode, NEW_CLIENT, json!({"type": "bomb_state", "edgework": "2 in 1"}), 1),
        (explode, NEW_CLIENT, example(), 2),
    ];
    for (case, (fate, client, description, bombs)) in cases.into_iter().enumerate() {
        let mut rig = bridged();
        fate(&mut rig);
        rig.ask_as(client, as_logged(description));
        assert_eq!(rig.past_bombs(), bombs, "case {case}");
    }
}

#[test]
fn a_cleared_bomb_goes_on_unless_what_follows_is_plainly_another() {
    let cases = [
        (example(), 1),
        (with(example(), json!({"first_report": true})), 2),
        (state_of(&measured_bomb(2)), 2),
    ];
    for (description, bombs) in cases {
        let mut rig = bridged();
        rig.ask(json!({"type": "clear"}));
        rig.ask(as_logged(description));
        assert_eq!(rig.past_bombs(), bombs);
    }
}

#[test]
fn a_bridge_that_stays_connected_replays_a_seed_by_describing_and_starting_it() {
    for (is_described_again, status) in [(true, "running"), (false, "solved")] {
        let mut rig = bridged();
        rig.event(MINUTE, "solved", as_logged(json!({})));
        rig.wait_until(2 * MINUTE);
        if is_described_again {
            rig.ask(as_logged(example()));
        }
        let start = rig.event(3 * MINUTE, "started", as_logged(json!({"reports_checks": true})));
        assert_eq!(start["status"], status);
    }
}

#[test]
fn a_late_log_tells_of_the_bomb_that_a_bridge_saw_end_and_a_much_later_one_of_the_next() {
    for (has_bridge_left, lag, is_over) in
        [(false, MINUTE, true), (true, 14_999, true), (true, 15_000, false)]
    {
        let mut rig = bridged();
        explode(&mut rig);
        if has_bridge_left {
            crash(&mut rig);
        }
        rig.wait_until(MINUTE + lag);
        assert_eq!(rig.log(&mission_of(&first()))[0]["over"], is_over, "{lag}");
    }
}

#[test]
fn an_ended_bomb_that_is_cleared_and_sent_again_is_listed_once() {
    let other_module = |request| with(as_logged(request), json!({"module": 8}));
    let other_serial = as_logged(state_of(&measured_bomb(2)));
    for (description, bombs) in
        [(as_logged(example()), 1), (other_module(example()), 2), (other_serial, 2)]
    {
        let mut rig = bridged();
        explode(&mut rig);
        rig.ask(json!({"type": "clear"}));
        rig.ask(description);
        explode(&mut rig);
        assert_eq!(rig.past_bombs(), bombs);
    }
}

#[test]
fn a_typed_bomb_that_ended_before_the_games_began_is_no_copy_of_it() {
    let mut rig = Rig::new();
    rig.ask(example());
    rig.ask(json!({"type": "bomb_event", "event": "exploded"}));
    rig.wait_until(MINUTE);
    rig.log(&mission_of(&first()));
    assert_eq!(rig.past_bombs(), 2);
}

#[test]
fn a_run_on_the_games_bomb_leaves_its_own_module_active_and_not_the_copy() {
    let mut rig = Rig::new();
    rig.log(&mission_of(&first()));
    rig.update(json!({"edgework": "2V5BQ9"}));
    rig.update(json!({"module": 2, "buttons": first()["buttons"]}));
    rig.module_says(0, "Entering the tournament");
    rig.module_says(11_000, "The Rock Paper Wizard has been dethroned!");
    assert_eq!(rig.active_at(20_000), Value::Null);
}

#[test]
fn a_new_mission_comes_before_a_bomb_that_was_typed_during_the_last() {
    let mut rig = Rig::new();
    rig.log(&mission_of(&first()));
    rig.ask(state_of(&measured_bomb(2)));
    assert_eq!(rig.active_at(0), "1");
    rig.log(&mission_of(&measured_bomb(3)));
    assert_eq!(rig.active_at(0), "7");
}

#[test]
fn a_copy_that_was_ended_while_the_game_was_silent_is_still_listed_once() {
    let mut rig = Rig::new();
    rig.log(&mission_of(&first()));
    rig.wait_until(60 * MINUTE);
    rig.ask(example());
    rig.ask(json!({"type": "bomb_event", "event": "exploded"}));
    rig.log(&["[Bomb] Boom"]);
    assert_eq!(rig.past_bombs(), 1);
}

#[test]
fn the_old_logs_lines_do_not_end_the_next_bomb_under_its_name() {
    let mut rig = Rig::new();
    rig.log(&mission_of(&first()));
    rig.wait_until(60 * MINUTE);
    rig.ask(as_logged(state_of(&measured_bomb(2))));
    rig.log(&["[Roshambo #7] The Rock Paper Wizard has been dethroned!", "[Bomb] Boom"]);
    assert_eq!(rig.cue_at(60 * MINUTE), "press 1 paper");
}

#[test]
fn after_a_solve_the_games_other_module_comes_before_a_copy() {
    let mut rig = Rig::new();
    rig.log(&[mission_of(&first()), super::log::module_lines(&first(), 8)].concat());
    rig.ask(example());
    assert_eq!(rig.active_at(0), "1");
    rig.module_says(0, "Entering the tournament");
    rig.module_says(11_000, "The Rock Paper Wizard has been dethroned!");
    assert_eq!(rig.active_at(20_000), "8");
}

#[test]
fn a_solve_from_before_the_daemon_started_is_not_counted_when_its_module_is_sent_again() {
    let mut rig = Rig::new();
    let mut lines = mission_of(&first());
    lines.push("[Roshambo #7] The Rock Paper Wizard has been dethroned!".into());
    rig.step(Input::Backlog { lines: &lines, age: TimeSpan::ZERO });
    rig.ask(json!({"type": "clear"}));
    assert_eq!(rig.ask(as_logged(example()))["status"], "solved");
    assert_eq!(rig.ask(json!({"type": "subscribe"}))["tally"]["solves"], 0);
}
