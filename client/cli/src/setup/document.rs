//! Edits a JSON or TOML settings file, keeping its comments, order and layout. Pure: knows no disk and no agent.
//!
//! A place in a document is a JSON pointer, such as `/mcpServers/ctxd`.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item, TableLike};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Comments and trailing commas, which editors allow. Whatever else is not JSON is a mistake for the user to see.
const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Document {
    tree: Tree,
    has_byte_order_mark: bool,
    /// Each edit in a line. They quote only what was written, as the rest of such a file holds keys and tokens.
    pub changes: Vec<String>,
}

enum Tree {
    Json(CstRootNode),
    Toml { table: DocumentMut, has_crlf: bool },
}

impl Document {
    /// `path` only tells the format.
    pub fn parse(path: &Path, text: &str) -> anyhow::Result<Document> {
        let has_byte_order_mark = text.starts_with(BYTE_ORDER_MARK);
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        let tree = if path.extension().is_some_and(|extension| extension == "toml") {
            let table = text.parse().map_err(|error: toml_edit::TomlError| {
                let offset = error.span().map_or(0, |span| span.start);
                let line = 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
                anyhow!("{} on line {line}", error.message().trim())
            })?;
            Tree::Toml { table, has_crlf: text.contains("\r\n") }
        } else {
            let root = CstRootNode::parse(text, &JSON_WITH_COMMENTS).map_err(|error| anyhow!("{error}"))?;
            root.object_value_or_create().context("it does not hold a JSON object")?;
            Tree::Json(root)
        };
        Ok(Document { tree, has_byte_order_mark, changes: Vec::new() })
    }

    pub fn text(&self) -> String {
        let text = match &self.tree {
            Tree::Json(root) => root.to_string(),
            Tree::Toml { table, has_crlf: true } => table.to_string().replace("\r\n", "\n").replace('\n', "\r\n"),
            Tree::Toml { table, .. } => table.to_string(),
        };
        if self.has_byte_order_mark { format!("{BYTE_ORDER_MARK}{text}") } else { text }
    }

    pub fn get(&self, place: &str) -> Option<Value> {
        let mut whole = match &self.tree {
            Tree::Json(root) => root.to_serde_value()?,
            Tree::Toml { table, .. } => from_toml(table.as_item()),
        };
        whole.pointer_mut(place).map(Value::take)
    }

    /// Makes the objects that lead to `place`.
    pub fn set(&mut self, place: &str, value: Value) -> anyhow::Result<()> {
        if self.get(place).as_ref() == Some(&value) {
            return Ok(());
        }
        let (parents, key) = split(place);
        match &mut self.tree {
            Tree::Json(root) => {
                let object = json_object(root, &parents)?;
                match object.get(key) {
                    Some(property) => property.set_value(to_json(&value)),
                    None => _ = object.append(key, to_json(&value)),
                }
            }
            Tree::Toml { table, .. } => {
                let item = toml_table(table, &parents)?.entry(key).or_insert(Item::None);
                let decor = item.as_value().map(|old| old.decor().clone());
                *item = to_toml(&value);
                if let (Some(decor), Some(new)) = (decor, item.as_value_mut()) {
                    *new.decor_mut() = decor;
                }
            }
        }
        self.changes.push(format!("set {} = {value}", dotted(place)));
        Ok(())
    }

    /// Adds to the array at `place`, making it if need be.
    pub fn append(&mut self, place: &str, values: &[Value]) -> anyhow::Result<()> {
        let (parents, key) = split(place);
        let complaint = || format!("`{key}` is not an array");
        match &mut self.tree {
            Tree::Json(root) => {
                let array = json_object(root, &parents)?.array_value_or_create(key).with_context(complaint)?;
                values.iter().for_each(|value| _ = array.append(to_json(value)));
            }
            Tree::Toml { table, .. } => {
                let item = toml_table(table, &parents)?.entry(key).or_insert(to_toml(&json!([])));
                let array = item.as_array_mut().with_context(complaint)?;
                values.iter().filter_map(Value::as_str).for_each(|text| array.push(text));
            }
        }
        let added: Vec<_> = values.iter().map(Value::to_string).collect();
        self.changes.push(format!("add to {}: {}", dotted(place), added.join(", ")));
        Ok(())
    }

    /// Puts back what an `earlier` version of the file has at `place`.
    pub fn restore(&mut self, place: &str, earlier: &Document) -> anyhow::Result<()> {
        let Some(value) = earlier.get(place).filter(|value| self.get(place).as_ref() != Some(value)) else {
            return Ok(());
        };
        let (parents, key) = split(place);
        if let (Tree::Toml { table, .. }, Tree::Toml { table: old, .. }) = (&mut self.tree, &earlier.tree) {
            let old = parents.iter().fold(old.as_item(), |item, step| &item[step]);
            toml_table(table, &parents)?.insert(key, old[key].clone());
        } else {
            self.set(place, value)?;
            // The user's own entry may hold a key.
            self.changes.pop();
        }
        self.changes.push(format!("restore {}", dotted(place)));
        Ok(())
    }

    pub fn remove(&mut self, place: &str) -> anyhow::Result<()> {
        if self.get(place).is_none() {
            return Ok(());
        }
        let (parents, key) = split(place);
        match &mut self.tree {
            Tree::Json(root) => {
                let parent = parents.iter().fold(root.value(), |node, step| json_child(&node?, step));
                let node = parent.as_ref().and_then(|parent| json_child(parent, key));
                let node = node.with_context(|| format!("`{}` is there twice", dotted(place)))?;
                match node.parent().and_then(|parent| parent.as_object_prop()) {
                    Some(property) => property.remove(),
                    None => node.remove(),
                }
            }
            Tree::Toml { table, .. } => _ = toml_table(table, &parents)?.remove(key),
        }
        self.changes.push(format!("remove {}", dotted(place)));
        Ok(())
    }
}

fn split(place: &str) -> (Vec<&str>, &str) {
    let mut steps: Vec<_> = place.split('/').skip(1).collect();
    let key = steps.pop().unwrap_or_default();
    (steps, key)
}

fn dotted(place: &str) -> String {
    place.trim_start_matches('/').replace('/', ".")
}

fn json_child(node: &CstNode, step: &str) -> Option<CstNode> {
    match node.as_array() {
        Some(array) => array.elements().into_iter().nth(step.parse().ok()?),
        None => node.as_object()?.get(step)?.value(),
    }
}

fn json_object(root: &CstRootNode, steps: &[&str]) -> anyhow::Result<CstObject> {
    let mut node = CstNode::from(root.object_value_or_set());
    let mut name = "";
    for step in steps {
        let made = || Some(node.as_object()?.object_value_or_create(step)?.into());
        node = json_child(&node, step).or_else(made).with_context(|| format!("`{name}` is not an object"))?;
        name = step;
    }
    node.as_object().with_context(|| format!("`{name}` is not an object"))
}

fn to_json(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_json).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), to_json(value))).collect())
        }
    }
}

fn toml_table<'a>(document: &'a mut DocumentMut, steps: &[&str]) -> anyhow::Result<&'a mut dyn TableLike> {
    let mut item = document.as_item_mut();
    for step in steps {
        let made = if item.is_inline_table() {
            toml_edit::value(toml_edit::InlineTable::new())
        } else {
            let mut table = toml_edit::Table::new();
            table.set_implicit(true);
            Item::Table(table)
        };
        item = item.as_table_like_mut().context("a table is expected")?.entry(step).or_insert(made);
        if !item.is_table_like() {
            bail!("`{step}` is not a table");
        }
    }
    item.as_table_like_mut().context("a table is expected")
}

/// Only the values that set-up writes: flags, strings, and arrays of strings.
fn to_toml(value: &Value) -> Item {
    match value {
        Value::Bool(flag) => toml_edit::value(*flag),
        Value::Array(items) => toml_edit::value(items.iter().filter_map(Value::as_str).collect::<toml_edit::Array>()),
        other => toml_edit::value(other.as_str().unwrap_or_default()),
    }
}

/// Values that set-up never compares, such as numbers and dates, become null.
fn from_toml(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        table.iter().map(|(key, item)| (key, from_toml(item))).collect()
    } else if let Some(items) = item.as_array() {
        items.iter().map(|item| from_toml(&Item::Value(item.clone()))).collect()
    } else {
        item.as_bool().map_or_else(|| json!(item.as_str()), Value::Bool)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_command(file: &str, text: &str) -> anyhow::Result<String> {
        let mut document = Document::parse(file.as_ref(), text)?;
        document.set("/servers/ctxd/command", json!("a \"b\\"))?;
        let text = document.text();
        assert_eq!(Document::parse(file.as_ref(), &text)?.get("/servers/ctxd"), Some(json!({"command": "a \"b\\"})));
        Ok(text)
    }

    #[test]
    fn every_way_to_write_a_toml_table_is_extended() {
        for text in ["", "servers = { other = { command = 'x' } }", "servers.other.command = 'x'", "[servers.other]"] {
            assert_eq!(with_command("a.toml", text).unwrap().contains("other"), !text.is_empty());
        }
    }

    #[test]
    fn line_ends_and_a_byte_order_mark_stay() {
        for (file, text) in [("a.toml", "\u{feff}# mine\r\nx = 1\r\n"), ("a.json", "\u{feff}{\r\n  // mine\r\n}\r\n")] {
            let edited = with_command(file, text).unwrap();
            assert!(edited.starts_with('\u{feff}') && edited.contains("mine"), "{edited}");
            assert_eq!(edited.matches('\n').count(), edited.matches("\r\n").count(), "{edited:?}");
        }
    }

    #[test]
    fn a_value_of_another_shape_is_not_overwritten() {
        let error = |file, text| with_command(file, text).unwrap_err().to_string();
        assert_eq!(error("a.json", r#"{"servers": []}"#), "`servers` is not an object");
        assert_eq!(error("a.json", "[]"), "it does not hold a JSON object");
        assert_eq!(error("a.toml", "servers = 3"), "`servers` is not a table");
    }
}
