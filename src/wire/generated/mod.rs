//! The files under `protocol/` that are generated from these types, and their freshness tests.
//! `UPDATE_EXPECT=1 cargo test generated` rewrites them.

mod asyncapi;

use std::collections::BTreeMap;

use expect_test::expect_file;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;
use ts_rs::{TS, TypeVisitor};

use super::{Color, Move, Position, Request, ServerMessage};

/// Has a type that is written as a whole number appear as one in the schemas.
macro_rules! described_as_integer {
    ($type:ty) => {
        impl schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                u64::schema_name()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                u64::json_schema(generator)
            }
        }

        impl ts_rs::TS for $type {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(config: &ts_rs::Config) -> String {
                u64::name(config)
            }

            fn inline(config: &ts_rs::Config) -> String {
                u64::inline(config)
            }
        }
    };
}
described_as_integer!(crate::fanfare::Timestamp);
described_as_integer!(crate::fanfare::TimeSpan);

/// Has a type that is written by its `name` appear as a choice of strings in the schemas.
macro_rules! described_by_name {
    ($type:ident, $description:expr) => {
        impl JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let names = Self::ALL.map(Self::name);
                let mut schema = schemars::json_schema!({"type": "string", "enum": names});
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

            fn name(_: &ts_rs::Config) -> String {
                stringify!($type).into()
            }

            fn inline(_: &ts_rs::Config) -> String {
                Self::ALL.map(|value| format!("{:?}", value.name())).join(" | ")
            }

            fn decl(config: &ts_rs::Config) -> String {
                format!("type {} = {};", stringify!($type), Self::inline(config))
            }

            fn docs() -> Option<String> {
                let description: Option<&str> = $description;
                description.map(|text| format!("/**\n * {text}\n */\n"))
            }

            // Only a type with a path gets a declaration of its own.
            fn output_path() -> Option<std::path::PathBuf> {
                Some(stringify!($type).into())
            }
        }
    };
}
described_by_name!(Move, None);
described_by_name!(Color, None);
described_by_name!(Position, Some("A cell of the module's 3×3 grid."));

pub fn schema<T: JsonSchema>(settings: SchemaSettings) -> Value {
    let tidy = RecursiveTransform(|schema: &mut schemars::Schema| {
        // A default of null would claim that absent and null mean the same.
        schema.remove("default");
        // `uint64` and its kin are Rust's words, and strict validators refuse them.
        schema.remove("format");
        if let Some(Value::String(text)) = schema.get_mut("description") {
            *text = text.replace('\n', " ");
        }
    });
    settings.with_transform(tidy).into_generator().into_root_schema_for::<T>().to_value()
}

pub fn client_schema() -> Value {
    schema::<Request>(SchemaSettings::draft07().for_deserialize())
}

pub fn server_schema() -> Value {
    schema::<ServerMessage>(SchemaSettings::draft07().for_serialize())
}

pub fn assert_fresh(name: &str, content: &str) {
    expect_file![format!("{}/protocol/{name}", env!("CARGO_MANIFEST_DIR"))].assert_eq(content);
}

#[test]
fn schemas_are_fresh() {
    assert_fresh("schema/client.json", &format!("{:#}\n", client_schema()));
    assert_fresh("schema/server.json", &format!("{:#}\n", server_schema()));
}

/// The declarations of a type and of all that it refers to, by name.
struct Declarations(ts_rs::Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0));
        if self.1.insert(T::ident(&self.0), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn typescript_is_fresh() {
    let mut found = Declarations(ts_rs::Config::new().with_large_int("number"), BTreeMap::new());
    found.visit::<Request>();
    found.visit::<ServerMessage>();
    found.visit::<super::Response>();
    let text = found
        .1
        .into_values()
        .collect::<Vec<_>>()
        .join("\n")
        .replace(" \n", "\n")
        .replace("null | null", "null");
    assert_fresh(
        "js/messages.d.ts",
        &format!("// Generated from the daemon's Rust types. Do not edit.\n\n{text}"),
    );
}
