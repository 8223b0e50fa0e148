//! Generates `protocol/schema/asyncapi.json` from the two schemas.

use serde_json::{Map, Value, json};

use super::{assert_fresh, client_schema, server_schema};

const PUSHES: [&str; 8] =
    ["hello", "schedule", "beat", "cleared", "log", "active", "outcome", "cue"];

fn references<'a>(names: impl IntoIterator<Item = &'a str>) -> Value {
    names
        .into_iter()
        .map(|name| json!({"$ref": format!("#/channels/socket/messages/{name}")}))
        .collect()
}

fn document() -> Value {
    let (mut messages, mut schemas) = (Map::new(), Map::new());
    // A type can differ between the directions, so each keeps definitions of its own.
    for (side, schema) in [("Client", client_schema()), ("Server", server_schema())] {
        let moved =
            schema.to_string().replace("#/definitions/", &format!("#/components/schemas/{side}"));
        let schema: Value = serde_json::from_str(&moved).unwrap();
        let definitions = schema["definitions"].as_object().unwrap();
        schemas.extend(definitions.iter().map(|(name, it)| (format!("{side}{name}"), it.clone())));
        for variant in schema["oneOf"].as_array().unwrap() {
            let (name, mut payload) =
                (variant["properties"]["type"]["const"].as_str().unwrap(), variant.clone());
            if let Some(id) = schema["properties"].get("id") {
                payload["properties"]["id"] = id.clone();
            }
            let correlation = json!({"location": "$message.payload#/id"});
            messages.insert(
                name.into(),
                json!({"name": name, "correlationId": correlation, "payload": payload}),
            );
        }
    }
    let channel = json!({"$ref": "#/channels/socket"});
    let requests = crate::wire::Request::REPLIES.iter().map(|&(request, reply)| {
        let reply = json!({"channel": channel, "messages": references([reply, "error"])});
        (request, json!({"action": "receive", "channel": channel, "messages": references([request]), "reply": reply}))
    });
    let pushes =
        ("push", json!({"action": "send", "channel": channel, "messages": references(PUSHES)}));
    json!({
        "asyncapi": "3.0.0",
        "info": {
            "title": "roshambo",
            "version": crate::wire::PROTOCOL.to_string(),
            "description": "The daemon's side. Clients ignore message types and fields that they do not know.",
        },
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "127.0.0.1:7773", "protocol": "ws"}},
        "channels": {"socket": {"address": "/ws", "messages": messages}},
        "operations": Value::from_iter(requests.chain([pushes])),
        "components": {"schemas": schemas},
    })
}

#[test]
fn the_generated_document_is_fresh() {
    assert_fresh("schema/asyncapi.json", &format!("{:#}\n", document()));
}
