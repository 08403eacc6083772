//! What is known of a language's names: which names are allowed, and where a name does more than name something.

use crate::model::{RelPath, Symbol, Text, Words};

#[derive(Clone, Copy)]
pub struct Naming {
    /// The words that can name nothing. Without a list, every keyword of the grammar counts.
    pub reserved: Option<Words>,
    /// A member may have a reserved word for its name, as in `cart.delete()`.
    pub members_may_be_reserved: bool,
    /// The functions that the language starts by their name.
    pub fixed_names: Words,
    /// Methods that well-known base classes and interfaces of libraries have.
    pub library_hooks: Words,
    /// How `{ total }` is written out, if that stands for a key and a value of one name.
    pub shorthand: Option<Shorthand>,
    /// What may follow the name of a keyword argument.
    pub label_marks: Words,
    /// They begin a statement that lets a function assign to a variable outside it.
    pub outer_words: Words,
    /// The variable whose strings say what a file exports.
    pub export_list: Option<&'static str>,
    /// Joins the names of fields in a query, as in `author__name`.
    pub field_joiner: Option<&'static str>,
    /// A type can stand for another by having members of the same names.
    pub matches_by_shape: bool,
    /// A type may have a field and a method of one name.
    pub keeps_fields_apart: bool,
    /// A type is looked for in the file of its name.
    pub type_names_file: bool,
    /// Whether a tool takes the first name to be about the second, as `ExampleTotal` is about `Total`.
    pub is_named_after: fn(&str, &str) -> bool,
    /// Whether the name of a symbol, which is given with its parent, may show in data or to a linker.
    pub is_seen_outside: fn(&Symbol, Option<&Symbol>, &Text) -> bool,
    /// Whether a tool or a framework reads a public, outermost name of the file at a path. For the empty name, whether it
    /// reads all that the file has.
    pub is_read_by_tools: fn(&RelPath, &str) -> bool,
}

#[derive(Clone, Copy)]
pub struct Shorthand {
    /// What stands between the key and the value.
    pub separator: &'static str,
    /// Words before the name that belong to the value, innermost first.
    pub modifiers: Words,
}

impl Naming {
    pub const PLAIN: Naming = Naming {
        reserved: None,
        members_may_be_reserved: false,
        fixed_names: &["main", "Main"],
        library_hooks: &[],
        shorthand: None,
        label_marks: &["=", ":"],
        outer_words: &[],
        export_list: None,
        field_joiner: None,
        matches_by_shape: false,
        keeps_fields_apart: false,
        type_names_file: false,
        is_named_after: |_, _| false,
        is_seen_outside: |_, _, _| false,
        is_read_by_tools: |_, _| false,
    };
    /// For a language that describes things to another program.
    pub const DECLARATIVE: Naming = Naming { is_read_by_tools: |_, _| true, ..Naming::PLAIN };
}
