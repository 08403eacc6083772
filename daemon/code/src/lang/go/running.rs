//! How Go comes to run code that nothing calls by name.

use crate::lang::Running;

pub const RUNNING: Running = Running {
    protocol_methods: &[
        "String",
        "GoString",
        "Format",
        "Error",
        "Unwrap",
        "Is",
        "As",
        "Read",
        "Write",
        "Close",
        "Seek",
        "ReadFrom",
        "WriteTo",
        "Len",
        "Less",
        "Swap",
        "Push",
        "Pop",
        "ServeHTTP",
        "RoundTrip",
        "MarshalJSON",
        "UnmarshalJSON",
        "MarshalText",
        "UnmarshalText",
        "MarshalYAML",
        "UnmarshalYAML",
        "Scan",
        "Value",
        "Set",
        "Type",
    ],
    member_getters: &["MethodByName"],
    runs_on_load: |name| matches!(name, "init" | "TestMain"),
    starts_programs: |name| matches!(name, "exec"),
    ..Running::PLAIN
};
