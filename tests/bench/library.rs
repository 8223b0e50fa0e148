//! The engine alone, through the library.

use std::hint::black_box;

use roshambo::{Bomb, Engine};

use crate::rig::{percentile, report, seconds, updates};

pub fn solve() {
    let bombs = Vec::from_iter(updates().iter().map(|it| Bomb::from_json(it).unwrap()));
    let all = || bombs.iter().for_each(|it| _ = black_box(it.solve()));
    let each = percentile((0..100).map(|_| seconds(all)).collect(), 50) / bombs.len() as f64;
    println!("      one solve, with its working and holds: {:.1} us", each * 1e6);
}

/// Updates one module, while a thousand others stand by or none do.
pub fn untouched_modules() {
    let updates = updates();
    let [alone, among_many] = [0, 1000].map(|others| {
        let mut engine = Engine::new();
        let bridge = engine.connect();
        for module in 0..others {
            let name = format!(r#""bomb":"other {}","module":{module}"#, module / 4);
            engine.send(bridge, &format!(r#"{{"type":"bomb_state",{name}}}"#));
            engine.send(bridge, &format!(r#"{{"type":"module_event",{name},"event":"started"}}"#));
        }
        let mut update_all = || {
            for update in &updates {
                engine.send(bridge, update);
                black_box(engine.receive(bridge));
            }
        };
        percentile((0..50).map(|_| seconds(&mut update_all)).collect(), 50) / updates.len() as f64
    });
    let figure = format!("{:.1} us, against {:.1} us alone", among_many * 1e6, alone * 1e6);
    report("a step beside 1,000 modules", figure, "2x", among_many <= 2.0 * alone);
}
