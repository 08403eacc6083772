//! The tool table. A tool is one file here, with its description and text view, and one line in [`ALL`].

pub mod answer;
pub mod check;
pub mod cite;
pub mod definition;
pub mod edit;
mod excerpt;
pub mod extract;
pub mod graph;
pub mod grep;
pub mod history;
pub mod impact;
pub mod index;
pub mod lines;
pub mod map;
pub mod memory;
pub mod observe;
pub mod outline;
pub mod rename;
pub mod search;
pub mod select_tests;
pub mod status;
pub mod symbols;
pub mod team;
mod unseen;
pub mod unused;
pub mod workspace;

use crate::{Kind, Param, Tool};

/// In the order that agents see them: finding, reading, relating, editing, remembering, upkeep.
#[rustfmt::skip]
pub static ALL: &[&Tool] = &[
    &search::TOOL,
    &grep::TOOL,
    &definition::TOOL,
    &outline::TOOL,
    &extract::TOOL,
    &lines::SMART_READ,
    &lines::LINE_CONTEXT,
    &symbols::JUMP,
    &symbols::HOVER,
    &symbols::SHOW_USAGE,
    &graph::TOOL,
    &impact::TOOL,
    &select_tests::TOOL,
    &check::TOOL,
    &history::TOOL,
    &map::TOOL,
    &unused::TOOL,

    &edit::TOOL,
    &rename::TOOL,
    &edit::UNDO,

    &answer::TOOL,
    &memory::STORE,
    &memory::FIND,
    &memory::FORGET,

    &status::TOOL,
    &index::TOOL,
    &workspace::INITIALIZE,
    &workspace::RELOAD_CONFIG,
    &workspace::RESTART,
    &workspace::SHUTDOWN,
];

pub fn named(name: &str) -> Option<&'static Tool> {
    ALL.iter().copied().find(|tool| tool.name == name)
}

pub const UNDER: Param = Param::optional("under", Kind::Text, "Only this folder or file");
pub const ACROSS: Param = Param::optional("across", Kind::Flag, "Other repositories too");
pub const LANGUAGE: Param = Param::optional("language", Kind::Text, "e.g. python");
pub const SYMBOLS: Param =
    Param::required("symbols", Kind::Texts, "Each a handle, a name (Cart.total), FILE:LINE or FILE:LINE:NAME");
pub const OUTPUT_MODE: Param = Param::optional(
    "output_mode",
    Kind::Choice(&["type_annotated", "plain_text", "both"]),
    "Default type_annotated adds inferred types; use plain_text for text to paste into an edit",
);
