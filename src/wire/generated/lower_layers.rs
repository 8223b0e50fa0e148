//! Describes the types of `rules` and `fanfare` that messages hold. Those layers know nothing of
//! JSON, so they cannot derive a description.

use std::borrow::Cow;
use std::path::PathBuf;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use ts_rs::{Config, TS};

use crate::fanfare::{TimeSpan, Timestamp};
use crate::rules::{Color, Move, Position};

/// Describes a type as the whole number that it is written as.
macro_rules! described_as_integer {
    ($type:ty) => {
        impl JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                u64::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                u64::json_schema(generator)
            }
        }

        impl TS for $type {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(config: &Config) -> String {
                u64::name(config)
            }

            fn inline(config: &Config) -> String {
                u64::inline(config)
            }
        }
    };
}
described_as_integer!(Timestamp);
described_as_integer!(TimeSpan);

/// Describes a type as a choice among the names of its values.
macro_rules! described_by_name {
    ($type:ident, $description:expr) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                let names = Self::ALL.map(Self::name);
                let mut schema = json_schema!({"type": "string", "enum": names});
                let description: Option<&str> = $description;
                if let Some(text) = description {
                    schema.insert("description".into(), text.into());
                }
                schema
            }
        }

        impl TS for $type {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(_: &Config) -> String {
                stringify!($type).into()
            }

            fn inline(_: &Config) -> String {
                Self::ALL.map(|value| format!("{:?}", value.name())).join(" | ")
            }

            fn decl(config: &Config) -> String {
                format!("type {} = {};", stringify!($type), Self::inline(config))
            }

            fn docs() -> Option<String> {
                let description: Option<&str> = $description;
                description.map(|text| format!("/**\n * {text}\n */\n"))
            }

            // Only a type with a path gets a declaration of its own.
            fn output_path() -> Option<PathBuf> {
                Some(stringify!($type).into())
            }
        }
    };
}
described_by_name!(Move, None);
described_by_name!(Color, None);
described_by_name!(Position, Some("A cell of the module's 3×3 grid."));
