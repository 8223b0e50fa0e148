//! The settings file as the defaults of the options of `serve`, so that a flag or a variable beats it.

use std::collections::BTreeMap;
use std::error::Error;

use anyhow::{Context, anyhow, bail, ensure};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command};

use super::serve;
use crate::daemon::{ConfigFile, LogPlace, Setting, Token};

const PATH_OPTIONS: [&str; 3] = ["follow", "record", "overlays"];
const TOKEN_OPTIONS: [&str; 2] = ["token", "read_token"];

pub fn users_file() -> Option<ConfigFile> {
    ConfigFile::of_user(check)
}

pub fn apply(file: &ConfigFile, settings: Vec<Setting>, mut serve: Command) -> Command {
    for Setting { name, values } in settings {
        let defaults: Vec<_> = values.iter().map(|value| resolve(file, &name, value)).collect();
        serve = serve.mut_arg(name, |option| {
            if defaults.is_empty() {
                return option;
            }
            // The help would otherwise show it.
            let is_token = TOKEN_OPTIONS.contains(&option.get_id().as_str());
            option.default_values(defaults).hide_default_value(is_token)
        });
    }
    serve
}

fn resolve(file: &ConfigFile, name: &str, value: &str) -> std::ffi::OsString {
    let is_given_log =
        matches!(LogPlace::from(std::path::PathBuf::from(value)), LogPlace::Given(_));
    let is_path = PATH_OPTIONS.contains(&name) && (name != "follow" || is_given_log);
    if is_path { file.resolve(value).into() } else { value.into() }
}

/// The options that a flag or a variable has set, each with that flag or variable.
pub fn overrides(matches: &ArgMatches) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for option in options().get_arguments() {
        let name = option.get_id().as_str();
        let source = match matches.value_source(name) {
            Some(ValueSource::CommandLine) => format!("--{}", name.replace('_', "-")),
            Some(ValueSource::EnvVariable) => format!("ROSHAMBO_{}", name.to_uppercase()),
            _ => continue,
        };
        found.insert(name.to_owned(), source);
    }
    found
}

/// The options of `serve`, without their variables.
fn options() -> Command {
    serve::Args::augment_args(Command::new("serve")).mut_args(|option| option.env(None))
}

fn check(Setting { name, values }: &Setting) -> anyhow::Result<()> {
    let command = options();
    let Some(option) = command.get_arguments().find(|option| option.get_id() == name) else {
        bail!("there is no setting {name:?}{}", suggestion(&command, name));
    };
    let is_list = matches!(option.get_action(), ArgAction::Append);
    ensure!(is_list || values.len() <= 1, "{name} takes one value, not a list");
    for value in values {
        check_value(option, value).with_context(|| name.clone())?;
    }
    Ok(())
}

fn check_value(option: &Arg, value: &str) -> anyhow::Result<()> {
    let name = option.get_id().as_str();
    if TOKEN_OPTIONS.contains(&name) {
        return Token::new(value.to_owned()).map(drop);
    }
    if matches!(option.get_action(), ArgAction::SetTrue) {
        ensure!(["true", "false"].contains(&value), "expected true or false");
        return Ok(());
    }
    let flag = format!("--{}={value}", name.replace('_', "-"));
    let Err(error) = options().try_get_matches_from(["serve", &flag]) else { return Ok(()) };
    let choices = option.get_possible_values();
    let choices: Vec<&str> = choices.iter().map(|choice| choice.get_name()).collect();
    match error.source() {
        Some(why) => Err(anyhow!("cannot use {value:?}: {why}")),
        None => Err(anyhow!("cannot use {value:?}; expected {}", choices.join(" or "))),
    }
}

fn suggestion(command: &Command, unknown: &str) -> String {
    let distance = |name: &&str| strsim::damerau_levenshtein(name, &unknown.to_lowercase());
    let names = command.get_arguments().map(|option| option.get_id().as_str());
    match names.min_by_key(distance) {
        Some(nearest) if distance(&nearest) <= 2 => format!("; did you mean {nearest}?"),
        _ => "; roshambo serve --help lists them".to_owned(),
    }
}
