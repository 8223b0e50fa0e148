//! Generates `protocol/schema/asyncapi.json` from the two schemas.

use serde_json::{Map, Value, json};

use super::assert_fresh;
use super::json_schema::{client_schema, message_type, server_schema};
use crate::wire::{PROTOCOL, Request};

const PUSHES: [&str; 8] =
    ["hello", "schedule", "beat", "cleared", "log", "active", "outcome", "cue"];

fn references(message_types: &[&str]) -> Value {
    let reference = |name| json!({"$ref": format!("#/channels/socket/messages/{name}")});
    message_types.iter().map(reference).collect()
}

/// One operation for each request, and one for all pushes.
fn operations() -> Map<String, Value> {
    let channel = json!({"$ref": "#/channels/socket"});
    let mut operations = Map::new();
    for &(request, reply) in Request::REPLIES {
        let operation = json!({
            "action": "receive",
            "channel": channel,
            "messages": references(&[request]),
            "reply": {"channel": channel, "messages": references(&[reply, "error"])},
        });
        operations.insert(request.into(), operation);
    }
    let push = json!({"action": "send", "channel": channel, "messages": references(&PUSHES)});
    operations.insert("push".into(), push);
    operations
}

fn document() -> Value {
    let mut messages = Map::new();
    let mut schemas = Map::new();
    // A type can differ between the directions, so each keeps definitions of its own.
    for (side, schema) in [("Client", client_schema()), ("Server", server_schema())] {
        let prefix = format!("#/components/schemas/{side}");
        let text = schema.to_string().replace("#/definitions/", &prefix);
        let schema: Value = serde_json::from_str(&text).unwrap();
        let mut definitions = schema["definitions"].as_object().unwrap().clone();
        for variant in schema["oneOf"].as_array().unwrap() {
            let title = variant["$ref"].as_str().unwrap().strip_prefix(&prefix).unwrap();
            let payload = definitions.shift_remove(title).unwrap();
            let name = message_type(&payload);
            let correlation = json!({"location": "$message.payload#/id"});
            let message = json!({"name": name, "correlationId": correlation, "payload": payload});
            messages.insert(name.into(), message);
        }
        for (name, definition) in definitions {
            schemas.insert(format!("{side}{name}"), definition);
        }
    }
    json!({
        "asyncapi": "3.0.0",
        "info": {
            "title": "roshambo",
            "version": PROTOCOL.to_string(),
            "description": "The daemon's side. Clients ignore message types and fields that they do not know.",
        },
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "127.0.0.1:7773", "protocol": "ws"}},
        "channels": {"socket": {"address": "/ws", "messages": messages}},
        "operations": operations(),
        "components": {"schemas": schemas},
    })
}

#[test]
fn the_generated_document_is_fresh() {
    assert_fresh("schema/asyncapi.json", &format!("{:#}\n", document()));
}
