//! Puts ports on plates, where the text does not say which share one.

use crate::rules::{Plate, PlateKind, Port, plates_agree};

/// Puts `ports` on as few plates as the game's two kinds allow. Returns `None` if another grouping
/// would give other moves, including one that adds ports to the plates that are already `known`.
/// No grouping has more than `most_plates`.
pub fn group(known: &[Plate], ports: &[Port], most_plates: usize) -> Option<Vec<Plate>> {
    let fewest = pack(known, ports);
    // A modded port could be on any plate, so it needs none of its own.
    let needed = fewest.iter().filter(|plate| plate.iter().any(|port| port.kind().is_some()));
    let spare = most_plates.saturating_sub(needed.count());

    // These are the two extremes: one kind of port takes as many plates as it can, and the other as
    // few. If both give the same moves, so does any other grouping.
    let [most_wide, most_narrow] = [PlateKind::Wide, PlateKind::Narrow].map(|kind| {
        let plates_of_kind =
            |plates: &[Plate]| plates.iter().filter(|plate| kind.fits(plate)).count();
        let ports_of_kind = ports.iter().filter(|port| port.kind() == Some(kind)).count();
        let sharing =
            (plates_of_kind(known) + ports_of_kind).saturating_sub(plates_of_kind(&fewest));
        let mut plates = fewest.clone();
        plates.extend(std::iter::repeat_n(kind.plate(), sharing.min(spare)));
        plates
    });
    if plates_agree(&most_wide, &most_narrow) { Some(pack(&[], ports)) } else { None }
}

/// Each port joins the first plate of its kind that lacks it, or else gets its own.
fn pack(plates: &[Plate], ports: &[Port]) -> Vec<Plate> {
    let mut plates = plates.to_vec();
    for port in ports {
        match plates.iter_mut().find(|plate| has_room(plate, port)) {
            Some(plate) => _ = plate.insert(port.clone()),
            None => plates.push(Plate::from([port.clone()])),
        }
    }
    plates
}

fn has_room(plate: &Plate, port: &Port) -> bool {
    !plate.contains(port) && plate.iter().any(|other| other.kind() == port.kind())
}
