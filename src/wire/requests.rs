//! What clients send.

use std::collections::BTreeMap;

use super::fields::{
    Attempt, Cells, FramesPerSecond, Id, Label, Milliseconds, RequestId, Round, Serial,
};
use super::macros::{incoming, requests};
use super::names::{BombEnding, Color, EventKind, Field, Move, Played, Position, Rules, Topic};
use super::patch::{Patch, TextOr, object_patch, patch};

requests! {
    BombState(BombState) { name: "bomb_state", reply: "schedule" }
    ModuleEvent(ModuleEvent) { name: "module_event", reply: "schedule" }
    Subscribe(Subscribe) { name: "subscribe", reply: "snapshot", read_only: true }
    Unsubscribe(Unsubscribe) { name: "unsubscribe", reply: "unsubscribed", read_only: true }
    Clear(Clear) { name: "clear", reply: "cleared" }
    Ping(Ping) { name: "ping", reply: "pong", read_only: true }
    Duel(Duel) { name: "duel", reply: "duel_result", read_only: true }
    Solve(Solve) { name: "solve", reply: "solution", read_only: true }
    BombEvent(BombEvent) { name: "bomb_event", reply: "bomb_ended" }
    Identify(Identify) { name: "identify", reply: "identified", read_only: true }
    History(HistoryRequest) { name: "history", reply: "past_bombs", read_only: true }
}

incoming! {
    /// Tells what is known of a bomb and one module on it. The reply is a `schedule`.
    /// At every depth, an absent field is left as it was and `null` takes back what clients said.
    pub struct BombState {
        pub id: Option<RequestId>,
        /// `"1"` if absent.
        pub bomb: Option<Id>,
        /// `"1"` if absent.
        pub module: Option<Id>,
        /// Shared by the modules of the bomb.
        #[serde(default, deserialize_with = "patch")]
        pub edgework: Patch<TextOr<EdgeworkPatch>>,
        #[serde(default, deserialize_with = "patch")]
        pub buttons: Patch<TextOr<ButtonsPatch>>,
        /// Shared by the modules of the bomb.
        #[serde(default, deserialize_with = "patch")]
        pub fps: Patch<FramesPerSecond>,
        /// What lit up on this module, in place of what was said before. It counts for as long as
        /// the serial and the positions stay as they are.
        #[serde(default, deserialize_with = "patch")]
        pub observed: Patch<Vec<Observation>>,
        /// For a copy, or an edit that had to wait: when each field got the value that it has here,
        /// on the daemon's clock. A field that has been changed since then keeps its newer value.
        pub changed_at: Option<BTreeMap<Field, Milliseconds>>,
        /// For a bridge: whether this is the first that it has told any daemon of this module. With
        /// `true`, a module that has had the same name is another one.
        pub first_report: Option<bool>,
        /// Whether the reply includes the working.
        pub working: Option<bool>,
    }

    /// The module lights the opponent's move at every check, also at one that is lost.
    #[serde(expecting = "an object such as {\"round\": 5, \"opponent_move\": \"rock\"}")]
    pub struct Observation {
        pub round: Round,
        pub opponent_move: Move,
    }

    /// An empty list means that the bomb has none.
    pub struct EdgeworkPatch {
        #[serde(default, deserialize_with = "patch", alias = "serial_number")]
        pub serial: Patch<Serial>,
        #[serde(default, deserialize_with = "patch")]
        pub battery_holders: Patch<Vec<Cells>>,
        #[serde(default, deserialize_with = "patch")]
        pub indicators: Patch<Vec<IndicatorState>>,
        /// The ports of each plate.
        #[serde(default, deserialize_with = "patch")]
        pub port_plates: Patch<Vec<Vec<Label>>>,
    }

    #[serde(expecting = "an object such as {\"label\": \"BOB\", \"lit\": true}")]
    pub struct IndicatorState {
        pub label: Option<Label>,
        /// Without it, the bomb's indicators count as unknown.
        pub lit: Option<bool>,
    }

    pub struct ButtonsPatch {
        #[serde(default, deserialize_with = "object_patch")]
        pub rock: Patch<ButtonPatch>,
        #[serde(default, deserialize_with = "object_patch")]
        pub paper: Patch<ButtonPatch>,
        #[serde(default, deserialize_with = "object_patch")]
        pub scissors: Patch<ButtonPatch>,
    }

    #[derive(Copy, Default)]
    pub struct ButtonPatch {
        #[serde(default, deserialize_with = "patch")]
        pub position: Patch<Position>,
        #[serde(default, deserialize_with = "patch", alias = "colour")]
        pub color: Patch<Color>,
    }

    /// Reports something that happened on a module. The reply is a `schedule`.
    pub struct ModuleEvent {
        pub id: Option<RequestId>,
        /// `"1"` if absent.
        pub bomb: Option<Id>,
        /// `"1"` if absent.
        pub module: Option<Id>,
        /// `true` stands for the `bomb` and `module` of the active module.
        pub active: Option<bool>,
        pub event: EventKind,
        /// For `started`: this client will report every check, so each hold is to wait for one.
        pub reports_checks: Option<bool>,
        /// For a bridge: how many fanfares the module has started, up to this event.
        pub attempt: Option<Attempt>,
        /// For `solved` and `stopped`: another mod caused it, and not the fanfare.
        pub forced: Option<bool>,
        /// When it happened, on the daemon's clock. Now, if neither this nor `ago_ms` is given.
        pub at: Option<Milliseconds>,
        /// How long ago it happened, for a client that does not track the daemon's clock.
        pub ago_ms: Option<Milliseconds>,
        /// For `checked` and `struck`. Inferred if absent.
        pub round: Option<Round>,
        /// For `checked` and `struck`.
        pub played: Option<Played>,
    }

    /// Reports the end of a bomb. Its runs stop and its modules are `over`. The reply is `bomb_ended`.
    pub struct BombEvent {
        pub id: Option<RequestId>,
        /// `"1"` if absent.
        pub bomb: Option<Id>,
        /// `true` stands for the `bomb` of the active module.
        pub active: Option<bool>,
        pub event: BombEnding,
    }

    /// Asks for a `snapshot`, then for every change. It replaces any earlier subscription.
    #[derive(Default)]
    pub struct Subscribe {
        pub id: Option<RequestId>,
        /// Only this bomb.
        pub bomb: Option<Id>,
        /// Only modules of this name.
        pub module: Option<Id>,
        /// All of them if absent.
        pub topics: Option<Vec<Topic>>,
    }

    /// Ends the subscription. The reply is `unsubscribed`.
    pub struct Unsubscribe {
        pub id: Option<RequestId>,
    }

    /// Forgets one module, one bomb or everything. The reply is `cleared`.
    pub struct Clear {
        pub id: Option<RequestId>,
        pub bomb: Option<Id>,
        /// Needs `bomb`.
        pub module: Option<Id>,
    }

    /// Gives this connection a name, for the inspector and for recordings. The reply is `identified`.
    pub struct Identify {
        pub id: Option<RequestId>,
        pub name: Id,
    }

    /// Asks for the bombs since the daemon started. The reply is a `past_bombs`.
    pub struct HistoryRequest {
        pub id: Option<RequestId>,
    }

    /// Asks for the daemon's clock. The reply is a `pong`.
    pub struct Ping {
        pub id: Option<RequestId>,
    }

    /// Resolves two shapes. The reply is a `duel_result`.
    pub struct Duel {
        pub id: Option<RequestId>,
        pub first: String,
        pub second: String,
        /// An odd number of shapes, each beating the half of the others that follows it.
        /// Rock-Paper-Scissors-Lizard-Spock if absent.
        pub circle: Option<Vec<String>>,
    }

    /// Solves a bomb without storing it or telling anyone. The reply is a `solution`.
    #[derive(Default)]
    pub struct Solve {
        pub id: Option<RequestId>,
        pub edgework: Option<TextOr<EdgeworkPatch>>,
        pub buttons: Option<TextOr<ButtonsPatch>>,
        /// The daemon's own setting if absent.
        pub fps: Option<FramesPerSecond>,
        /// The daemon's own setting if absent.
        pub rules: Option<Rules>,
        /// What lit up on the module. The reply then lists the `misreadings` that would explain it.
        pub observed: Option<Vec<Observation>>,
        /// Solve what is understood, and list the rest as `problems` instead of refusing it.
        pub lenient: Option<bool>,
    }
}
