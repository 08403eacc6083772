//! Reads settings out of a configuration that is a script, without running it.

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Tree};

use crate::lang::javascript::TYPED_GRAMMAR;
use crate::model::RelPath;
use crate::resolve::Files;
use crate::resolve::paths::{below, parent};
use crate::syntax::parse::parse;

/// What stands for the workspace's root in the paths that a script works out. No real path has it.
const ROOT: &str = "\0";
/// How many nodes are looked at for one path, so that constants which refer to each other cannot make it costly.
const MAX_STEPS: u32 = 64;

pub(super) struct Script<'t> {
    source: &'t str,
    path: &'t RelPath,
    /// The folder in which the tool is run.
    home: &'t RelPath,
    /// All named nodes, parents first.
    pub nodes: Vec<Node<'t>>,
    /// None for a name that is declared twice.
    constants: FxHashMap<&'t str, Option<Node<'t>>>,
}

/// Gives `read` the script at `path`, which may also be JSON.
pub fn with_script<T>(files: &dyn Files, path: &RelPath, home: &RelPath, read: impl FnOnce(&Script) -> T) -> Option<T> {
    let text = files.text(path)?;
    let is_json = path.extension().is_none_or(|extension| extension == "json");
    let source = if is_json { format!("({})", text.as_str()) } else { text.as_str().to_owned() };
    let tree = parse(&TYPED_GRAMMAR, &source)?;
    Some(read(&Script::new(&tree, &source, path, home)))
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

impl<'t> Script<'t> {
    fn new(tree: &'t Tree, source: &'t str, path: &'t RelPath, home: &'t RelPath) -> Script<'t> {
        let mut script = Script { source, path, home, nodes: Vec::new(), constants: FxHashMap::default() };
        let mut pending = vec![tree.root_node()];
        while let Some(node) = pending.pop() {
            pending.extend(children(node).into_iter().rev());
            script.nodes.push(node);
            if node.kind() == "variable_declarator" {
                let (name, value) = (script.field_text(node, "name"), node.child_by_field_name("value"));
                script.constants.entry(name).and_modify(|known| *known = None).or_insert(value);
            }
        }
        script
    }

    pub fn text(&self, node: Node) -> &'t str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// Without quotes, and empty if the field is not there.
    pub fn field_text(&self, node: Node, field: &str) -> &'t str {
        node.child_by_field_name(field).map_or("", |child| self.text(child).trim_matches(['"', '\'', '`']))
    }

    /// What a name is declared as. Any other node stands for itself.
    pub fn declared(&self, node: Node<'t>) -> Node<'t> {
        let is_name = matches!(node.kind(), "identifier" | "shorthand_property_identifier");
        is_name.then(|| *self.constants.get(self.text(node))?).flatten().unwrap_or(node)
    }

    /// The value of a node, if that is a property of this name.
    fn value_if_named(&self, node: Node<'t>, key: &str) -> Option<Node<'t>> {
        let value = match node.kind() {
            "pair" if self.field_text(node, "key") == key => node.child_by_field_name("value")?,
            "shorthand_property_identifier" if self.text(node) == key => node,
            _ => return None,
        };
        Some(self.declared(value))
    }

    pub fn property(&self, object: Node<'t>, key: &str) -> Option<Node<'t>> {
        children(object).into_iter().find_map(|child| self.value_if_named(child, key))
    }

    /// The values of the properties of this name, in whatever object.
    pub fn settings(&self, key: &str) -> Vec<Node<'t>> {
        self.nodes.iter().filter_map(|&node| self.value_if_named(node, key)).collect()
    }

    /// The path that an expression gives, from the workspace's root. It may hold `..`.
    pub fn path_of(&self, node: Node<'t>) -> Option<String> {
        self.path_from(self.home.as_str(), node)
    }

    /// The same, where a relative path starts from `folder`. One that begins with a slash does too, as Vite has it.
    pub fn path_from(&self, folder: &str, node: Node<'t>) -> Option<String> {
        let path = self.string(node, &mut { MAX_STEPS })?;
        let (folder, rest) = path.strip_prefix(ROOT).map_or((folder, path.as_str()), |rest| ("", rest));
        Some(below(folder, rest.trim_matches('/')))
    }

    fn string(&self, node: Node<'t>, steps: &mut u32) -> Option<String> {
        *steps = steps.checked_sub(1)?;
        let (field, rooted) = (|name| node.child_by_field_name(name), |path: &str| Some(format!("{ROOT}/{path}")));
        match (node.kind(), self.text(node)) {
            (_, "__dirname" | "import.meta.dirname") => rooted(self.path.folder()),
            (_, "__filename" | "import.meta.url" | "import.meta.filename") => rooted(self.path.as_str()),
            (_, "process.cwd()") => rooted(self.home.as_str()),
            ("string_fragment", text) => Some(text.to_owned()),
            ("identifier", name) => self.string((*self.constants.get(name)?)?, steps),
            ("binary_expression", _) if self.field_text(node, "operator") != "+" => None,
            ("string" | "template_string" | "template_substitution" | "binary_expression", _)
            | ("parenthesized_expression", _) => {
                children(node).into_iter().map(|part| self.string(part, steps)).collect()
            }
            ("member_expression", _) if matches!(self.field_text(node, "property"), "pathname" | "href") => {
                self.string(field("object")?, steps)
            }
            ("call_expression" | "new_expression", _) => {
                let arguments = children(field("arguments")?).into_iter().map(|part| self.string(part, steps));
                let callee = self.text(field("function").or(field("constructor"))?);
                called(callee.rsplit('.').next()?, arguments.collect::<Option<_>>()?)
            }
            _ => None,
        }
    }
}

/// What a function makes of some paths. One of the script's own, such as `fromRoot("src")`, is taken to join them.
fn called(function: &str, paths: Vec<String>) -> Option<String> {
    let join = |start: String, next: String| if next.starts_with(ROOT) { next } else { format!("{start}/{next}") };
    match (function, &paths[..]) {
        ("URL", [relative, base]) => Some(format!("{}/{relative}", parent(base)?)),
        ("dirname", [path]) => parent(path).map(str::to_owned),
        _ => paths.into_iter().reduce(join),
    }
}
