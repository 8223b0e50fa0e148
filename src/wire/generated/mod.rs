//! Generates files under `protocol/` from the message types, and tests that they are up to date.
//! `UPDATE_EXPECT=1 cargo test generated` rewrites them.

mod asyncapi;
mod json_schema;
mod lower_layers;
mod typescript;

use expect_test::expect_file;
pub use json_schema::schema;

/// The enums to which a later release may add values within this protocol. They are published as
/// any string, or a generated client would reject a whole message for one new value.
const OPEN_ENUMS: [&str; 3] = ["ErrorCode", "Topic", "WarningCode"];

pub fn assert_fresh(name: &str, content: &str) {
    expect_file![format!("{}/protocol/{name}", env!("CARGO_MANIFEST_DIR"))].assert_eq(content);
}
