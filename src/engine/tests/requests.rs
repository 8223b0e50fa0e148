//! What holds for every request.

use super::*;
use crate::wire::Request;

const WRITES: [&str; 4] = ["bomb_state", "module_event", "clear", "bomb_event"];

/// A valid request of this type. It has every object and list that the type can hold.
fn sample(name: &str) -> Value {
    let observed = json!([
        {"round": 1, "opponent_move": "scissors"},
        {"round": 5, "opponent_move": "rock"},
    ]);
    let mut request = match name {
        "bomb_state" | "solve" => with(example(), json!({"fps": 60, "observed": observed})),
        "module_event" => json!({"event": "checked", "round": 1, "played": "rock", "ago_ms": 0}),
        "subscribe" => json!({"bomb": "1", "topics": ["cue", "beat"]}),
        "duel" => json!({"first": "a", "second": "b", "circle": ["a", "b", "c"]}),
        "bomb_event" => json!({"event": "exploded"}),
        "identify" => json!({"name": "test"}),
        _ => json!({}),
    };
    request["type"] = name.into();
    request
}

fn rig_with_a_bomb() -> Rig {
    let mut rig = Rig::new();
    rig.ask(example());
    rig
}

#[test]
fn each_request_gets_the_reply_that_it_declares() {
    for &(name, reply) in Request::REPLIES {
        assert_eq!(rig_with_a_bomb().ask(sample(name))["type"], reply, "{name}");
    }
}

#[test]
fn a_read_only_client_is_refused_exactly_the_writes() {
    const WATCHER: ClientId = 3;
    for &(name, declared_reply) in Request::REPLIES {
        let mut rig = rig_with_a_bomb();
        rig.step(Input::Connected { client: WATCHER, read_only: true });
        let before = rig.schedules();
        let reply = rig.ask_as(WATCHER, sample(name));
        if WRITES.contains(&name) {
            check(&reply, json!({"type": "error", "code": "read_only"}));
        } else {
            check(&reply, json!({"type": declared_reply}));
        }
        assert_eq!(rig.schedules(), before, "{name}");
    }
}
