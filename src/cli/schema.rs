//! Keeps the committed JSON Schemas in step with the types. `UPDATE_SCHEMAS=1 cargo test schema`
//! rewrites them.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::basics::times::WrittenTime;
use crate::basics::{Millis, Points, Rounded, Size};
use crate::config::raw;
use crate::settings::{Bounds, Pattern, Tolerance};

/// For the types that read or write themselves by hand.
macro_rules! described {
    ($($kind:ty => |$generator:pat_param| $schema:tt,)*) => {$(
        impl JsonSchema for $kind {
            fn schema_name() -> Cow<'static, str> {
                stringify!($kind).into()
            }
            fn inline_schema() -> bool {
                true
            }
            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

described! {
    Millis => |_| { "type": "string", "examples": ["2s", "500ms"] },
    Size => |_| { "type": "string", "examples": ["256MiB"] },
    Points => |_| { "type": ["number", "string"] },
    Rounded => |_| { "type": "number" },
    Pattern => |_| { "type": "string" },
    WrittenTime => |_| { "examples": ["2020-10-19 23:00:00"] },
    Tolerance => |generator| { "anyOf": [generator.subschema_for::<Bounds>(), { "type": "number" }] },
    raw::Switch => |generator| { "anyOf": [{ "type": "boolean" }, generator.subschema_for::<raw::Terms>()] },
}

#[test]
fn the_committed_schemas_are_those_of_the_types() {
    let settings = SchemaSettings::draft07();
    let schemas = [
        ("judge", settings.clone().into_generator().into_root_schema_for::<raw::Config>()),
        (
            "report",
            settings
                .for_serialize()
                .into_generator()
                .into_root_schema_for::<crate::report::Report>(),
        ),
    ];
    for (name, schema) in schemas {
        let path = format!("{}/docs/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
        let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(std::fs::read_to_string(&path).unwrap() == text, "{path} is stale");
    }
}
