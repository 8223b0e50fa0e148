mod rules;
mod fanfare;
mod notation;
mod wire;
mod engine;
