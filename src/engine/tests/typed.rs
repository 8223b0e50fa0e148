//! Typed text as a request. `notation` has the tests of what it may say.

use serde_json::json;

use super::{Rig, check, codes, example};

#[test]
fn typed_text_is_a_patch() {
    let mut rig = Rig::new();
    let whole = rig.ask(example());
    rig.update(json!({"edgework": "1 battery", "buttons": "rock br"}));
    let mended = rig.update(json!({"edgework": "5 in 3", "buttons": "rock A1"}));
    check(
        &mended,
        json!({"moves": whole["moves"], "edgework": whole["edgework"], "buttons": whole["buttons"]}),
    );
    assert_eq!(
        codes(&rig.update(json!({"edgework": "5B 3H // Hidden // 2V5BQ9"}))),
        json!(["edgework_incomplete"])
    );
}

#[test]
fn an_error_in_typed_text_has_its_span() {
    let mut rig = Rig::new();
    check(
        &rig.update(json!({"edgework": "2B 1H [Paralel]"})),
        json!({"path": "edgework", "span": [7, 14]}),
    );
    check(&rig.update(json!({"buttons": "rock bleu"})), json!({"path": "buttons", "span": [5, 9]}));
    check(
        &rig.update(json!({"buttons": "rock red, paper red"})),
        json!({"code": "impossible_board"}),
    );
    check(&rig.update(json!({"edgework": " ".repeat(9000)})), json!({"span": [8192, 8193]}));
}
