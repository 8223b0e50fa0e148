//! The files under `protocol/` that are generated from these types, and their freshness tests.
//! `UPDATE_EXPECT=1 cargo test generated` rewrites them.

use expect_test::expect_file;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

use super::{Request, ServerMessage};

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
