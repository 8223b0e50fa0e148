//! How much the daemon holds. The limits keep a snapshot of everything to a few megabytes, and no
//! real session of play comes near them.

use super::store::Facts;
use crate::rules::{Edgework, EdgeworkUpdate};
use crate::wire::{ErrorCode, Failure, ModuleName};

pub const MAX_BOMBS: usize = 256;
pub const MAX_MODULES: usize = 1024;
/// Each module's schedule repeats its bomb's edgework, so that counts once for each module.
pub const MAX_WIDGETS_AND_PORTS: usize = 32_768;

/// How many widgets and ports `edgework` has once `update` is applied to it.
pub fn widgets_and_ports_after(edgework: &Edgework, update: &EdgeworkUpdate) -> usize {
    let holders = update.battery_holders.as_ref().unwrap_or(&edgework.battery_holders);
    let indicators = update.indicators.as_ref().unwrap_or(&edgework.indicators);
    let plates = update.port_plates.as_ref().unwrap_or(&edgework.port_plates);
    let ports: usize = plates.iter().flatten().map(|plate| plate.len()).sum();
    length(holders) + length(indicators) + length(plates) + ports
}

pub fn widgets_and_ports(edgework: &Edgework) -> usize {
    widgets_and_ports_after(edgework, &EdgeworkUpdate::default())
}

fn length<T>(list: &Option<Vec<T>>) -> usize {
    list.as_ref().map_or(0, Vec::len)
}

impl Facts {
    /// Whether there is room for this module, if its bomb has `size` widgets and ports.
    pub fn check_room(&self, name: &ModuleName, size: usize) -> Result<(), Failure> {
        let mut total = self.modules.widgets_and_ports();
        for (_, module) in self.modules.on_bomb(&name.bomb) {
            total = total - module.widgets_and_ports + size;
        }
        if self.module(name).is_none() {
            total += size;
        }
        // Late lines of the log can take the total past the limit, and a correction must still work.
        let is_growing = total > self.modules.widgets_and_ports();
        if total <= MAX_WIDGETS_AND_PORTS || !is_growing {
            return Ok(());
        }
        let message = format!(
            "the daemon holds at most {MAX_WIDGETS_AND_PORTS} widgets and ports, \
             counted once for each module; clear some first"
        );
        Err(Failure::new(ErrorCode::LimitReached, "edgework", message))
    }

    /// Counts a module's edgework towards the limit.
    pub fn count_edgework(&mut self, name: &ModuleName, edgework: &Edgework) {
        let size = widgets_and_ports(edgework);
        if self.module(name).is_some_and(|module| module.widgets_and_ports != size) {
            self.modules.edit(name, |module| module.widgets_and_ports = size);
        }
    }
}
