//! Generates `protocol/schema/client.json` and `server.json`.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::{OPEN_ENUMS, assert_fresh};
use crate::wire::{Request, ServerMessage};

pub fn schema<T: JsonSchema>(settings: SchemaSettings) -> Value {
    let generator = settings.with_transform(RecursiveTransform(tidy)).into_generator();
    let mut root = generator.into_root_schema_for::<T>().to_value();
    for name in OPEN_ENUMS {
        if let Some(Value::Object(definition)) = root["definitions"].get_mut(name) {
            let known_values = definition.shift_remove("enum").unwrap();
            definition.insert("examples".into(), known_values);
        }
    }
    root
}

fn tidy(schema: &mut Schema) {
    // A default of null would claim that absent and null mean the same.
    schema.remove("default");
    // Formats such as `uint64` are not standard, and strict validators refuse them.
    schema.remove("format");
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}

pub fn client_schema() -> Value {
    let mut root = schema::<Request>(SchemaSettings::draft07().for_deserialize());
    name_messages(&mut root, "Request");
    root
}

pub fn server_schema() -> Value {
    let mut root = schema::<ServerMessage>(SchemaSettings::draft07().for_serialize());
    // Each message gets the `id` itself, so that the class generated from it is complete.
    let mut shared = root.as_object_mut().unwrap().shift_remove("properties").unwrap();
    let id = shared["id"].take();
    for message in root["oneOf"].as_array_mut().unwrap() {
        message["properties"]["id"] = id.clone();
    }
    name_messages(&mut root, "Message");
    root
}

/// Gives each message a title such as `BombStateRequest`, and a definition of that name. Some
/// generators name a class after the one, and some after the other.
fn name_messages(root: &mut Value, suffix: &str) {
    let messages = root["oneOf"].as_array().unwrap().clone();
    for (index, mut message) in messages.into_iter().enumerate() {
        let title = pascal_case(message_type(&message)) + suffix;
        assert!(root["definitions"].get(&title).is_none(), "the name {title} is taken");
        message.as_object_mut().unwrap().shift_insert(0, "title".into(), json!(title));
        root["oneOf"][index] = json!({"$ref": format!("#/definitions/{title}")});
        root["definitions"][title] = message;
    }
}

/// The `type` of the message that this schema describes.
pub fn message_type(message: &Value) -> &str {
    message["properties"]["type"]["const"].as_str().unwrap()
}

fn pascal_case(snake_case: &str) -> String {
    snake_case.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

#[test]
fn schemas_are_fresh() {
    assert_fresh("schema/client.json", &format!("{:#}\n", client_schema()));
    assert_fresh("schema/server.json", &format!("{:#}\n", server_schema()));
}
