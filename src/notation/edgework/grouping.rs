//! Puts ports on plates, where the text does not say which share one.

use crate::rules::{Plate, PlateKind, Port, plates_agree};

/// Puts `ports` on as few plates as the game's two kinds allow. Returns `None` if another grouping
/// would give other moves, including one that adds ports to the plates that are already `known`.
pub fn group(known: &[Plate], ports: &[Port]) -> Option<Vec<Plate>> {
    // These are the two extremes: one kind of port shares plates wherever it can, and the other
    // never does. If both give the same moves, so does any other grouping.
    let fewest_wide = distribute(known, ports, |port| port.kind() == Some(PlateKind::Wide));
    let fewest_narrow = distribute(known, ports, |port| port.kind() == Some(PlateKind::Narrow));
    if !plates_agree(&fewest_wide, &fewest_narrow) {
        return None;
    }
    Some(distribute(&[], ports, |_| true))
}

/// A port that `may_share` joins the first plate of its kind that lacks it. Any other gets its own.
fn distribute(plates: &[Plate], ports: &[Port], may_share: impl Fn(&Port) -> bool) -> Vec<Plate> {
    let mut plates = plates.to_vec();
    for port in ports {
        if may_share(port)
            && let Some(plate) = plates.iter_mut().find(|plate| has_room(plate, port))
        {
            plate.insert(port.clone());
        } else {
            plates.push(Plate::from([port.clone()]));
        }
    }
    plates
}

fn has_room(plate: &Plate, port: &Port) -> bool {
    !plate.contains(port) && plate.iter().any(|other| other.kind() == port.kind())
}
