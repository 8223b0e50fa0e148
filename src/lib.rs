mod rules;
mod fanfare;
