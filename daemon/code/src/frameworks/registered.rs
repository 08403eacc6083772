//! A call on an interface leads to the class that any container of the workspace has registered for it.

use super::common::*;

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "registered classes",
    unrecorded_to: |resolver, unit, symbol| INJECTION.wires_to(resolver, unit, symbol),
    unrecorded_from: |resolver, unit, span| INJECTION.wires_from(resolver, unit, span),
    ..Framework::NONE
}];
