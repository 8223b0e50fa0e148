//! The built program, as its users meet it.

mod commands;
mod daemon;
mod docs;
mod faults;
mod folders;
mod gamelog;
mod hooks;
mod keeping;
mod layers;
mod library;
mod nights;
mod released;
mod replay;
mod safeguards;
mod settings;
mod starts;
mod support;
mod telling_bombs;
#[cfg(windows)]
mod windows;
mod workbench;
