//! The bombs that the game built for one mission. No line says which bomb a widget or a serial
//! belongs to, so that is worked out from the order of the lines.

use std::collections::BTreeMap;

use super::widgets::{Owner, Widget};
use crate::rules::{Edgework, Serial, tournament_key};

/// A mission can have any number of bombs. Only this many of the latest are kept.
const MAX_BOMBS: usize = 256;

#[derive(Default)]
pub(super) struct Bombs {
    /// By place: the order in which they were built, from 0.
    built: BTreeMap<usize, Bomb>,
    /// Widgets that are on every bomb.
    shared: Widgets,
    /// The place of the first bomb that was begun since a module last logged a line.
    generating_from: Option<usize>,
}

#[derive(Default)]
struct Bomb {
    serial: Option<Serial>,
    /// The seeding that its modules will log.
    key: Option<String>,
    widgets: Widgets,
    /// Widgets that may be on this bomb or on another.
    uncertain: Widgets,
}

#[derive(Default)]
struct Widgets(Vec<(Widget, Owner)>);

impl Widgets {
    /// Returns whether there was room. The list takes one widget more than a bomb may have, so that
    /// its length shows when it has overflowed.
    fn add(&mut self, widget: &Widget, owner: Owner) -> bool {
        if matches!(owner, Owner::LatestNumbered(_)) {
            self.0.retain(|(_, earlier_owner)| *earlier_owner != owner);
        }
        if self.len() > Edgework::MAX_WIDGETS {
            return false;
        }
        self.0.push((widget.clone(), owner));
        true
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn iter(&self) -> impl Iterator<Item = &Widget> {
        self.0.iter().map(|(widget, _)| widget)
    }
}

impl Bombs {
    /// Returns the new bomb's place.
    pub fn begin(&mut self) -> usize {
        let place = self.built.last_key_value().map_or(0, |(last, _)| last + 1);
        if self.built.len() == MAX_BOMBS {
            self.built.pop_first();
        }
        self.built.insert(place, Bomb::default());
        self.generating_from.get_or_insert(place);
        place
    }

    pub fn count(&self) -> usize {
        self.built.len()
    }

    pub fn end_generating(&mut self) {
        self.generating_from = None;
    }

    pub fn set_serial(&mut self, serial: Serial) {
        let place = self.awaiting_serial().unwrap_or_else(|| self.begin());
        let bomb = self.built.entry(place).or_default();
        bomb.serial = Some(serial);
        bomb.key = Some(tournament_key(serial));
    }

    /// The place of the bomb that the next serial belongs to.
    fn awaiting_serial(&self) -> Option<usize> {
        let (&latest_place, latest) = self.built.last_key_value()?;
        // Normally a serial comes before its bomb's widgets.
        if latest.serial.is_none() && latest.widgets.is_empty() {
            return Some(latest_place);
        }
        // In old builds it comes after them, or all serials come in order after all the bombs.
        if let Some(first) = self.generating_from {
            for (&place, bomb) in self.built.range(first..) {
                if bomb.serial.is_none() {
                    return Some(place);
                }
            }
        }
        if latest.serial.is_none() { Some(latest_place) } else { None }
    }

    /// Returns the places of the bombs that the widget is on, or may be on.
    pub fn add_widget(&mut self, widget: &Widget, owner: Owner) -> Vec<usize> {
        let mut places = Vec::new();
        let is_only_bomb = self.built.len() == 1;
        let is_being_generated = owner != Owner::Unknown && self.generating_from.is_some();
        if owner == Owner::Every {
            if self.shared.add(widget, owner) {
                places.extend(self.built.keys());
            }
        } else if is_only_bomb || is_being_generated {
            if let Some((&place, latest)) = self.built.iter_mut().next_back()
                && latest.widgets.add(widget, owner)
            {
                places.push(place);
            }
        } else {
            for (&place, bomb) in self.built.iter_mut().rev() {
                if bomb.uncertain.add(widget, owner) {
                    places.push(place);
                }
            }
        }
        places
    }

    /// The places of the bombs whose serial gives this tournament key.
    pub fn with_key(&self, key: &str) -> Vec<usize> {
        let matching = self.built.iter().filter(|(_, bomb)| bomb.key.as_deref() == Some(key));
        matching.map(|(&place, _)| place).collect()
    }

    /// All unknown for a bomb that has made room for later ones.
    pub fn edgework(&self, place: usize) -> Edgework {
        let Some(bomb) = self.built.get(&place) else { return Edgework::default() };
        let mut battery_holders = self.all_of_kind(bomb, Widget::holder);
        if let Some(holders) = &mut battery_holders {
            holders.sort_unstable();
        }
        Edgework {
            serial: bomb.serial,
            battery_holders,
            indicators: self.all_of_kind(bomb, Widget::indicator),
            port_plates: self.all_of_kind(bomb, Widget::plate),
        }
    }

    /// A bomb's widgets of one kind, or `None` unless all of them are known.
    fn all_of_kind<T>(&self, bomb: &Bomb, of_kind: fn(&Widget) -> Option<T>) -> Option<Vec<T>> {
        // Every bomb has widgets, so a log that shows none of them has left them out.
        if bomb.widgets.is_empty() {
            return None;
        }
        if bomb.widgets.len() + self.shared.len() > Edgework::MAX_WIDGETS {
            return None;
        }
        if bomb.uncertain.iter().any(|widget| of_kind(widget).is_some()) {
            return None;
        }
        Some(bomb.widgets.iter().chain(self.shared.iter()).filter_map(of_kind).collect())
    }
}
