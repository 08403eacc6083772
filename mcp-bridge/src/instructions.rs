//! What the server tells an agent about choosing and using the tools. Claude Code cuts this at 2 KB.

use crate::fence::Fence;
use crate::server::ToolSet;

const CORE_TOOLS: &str = "\
ctxd indexes this checkout and is current with every saved file. Prefer it to grepping and reading whole files: answers are short and give handles.

Which tool first:
- Don't know where something is: repo_search.
- Know a name: grep_definition. Exact text or a regex: grep.
- Before reading a file: outline, then extract only the handles you need.
- A stack trace or compiler errors: line_context with every frame in one call.
- Who calls, implements, imports or tests X: symbol_graph.
- Before changing a signature or behaviour, or to choose tests for a diff: impact.
";

const OTHER_TOOLS: &str = "\
- New to the repository: repo_map. Known lines: smart_read.
- Every line to edit for a rename or a new signature, tests included: show_usage.
- What a name at a position means: jump, hover.
- Why code is as it is: history.
- What earlier work found out: memory_find. Keep a lasting finding with memory_store.
";

const EDIT_TOOLS: &str = "- To change code: extract as plain_text, then edit_symbols with its version.\n";

const CONVENTIONS: &str = r#"
A symbol is printed as ["HANDLE" full 31L | code 22L | docs 9L]: its views and their cost in lines. A handle survives edits to the body, and works wherever a symbol is asked for, as does a name (Cart.total) or FILE:LINE[:NAME]. Batch: list arguments take many items, and one bad item fails alone.

Evidence on an edge: resolved (a language server) > scoped (imports or types) > name (same spelling) > text (in a string). No callers found never means safe to change.

Answers stop at 8 KB; max_bytes or the cursor shown gives more. The last line names anything still pending. Paths are relative to the root, and lines count from 1. Pass workspace_root (absolute) only to reach another checkout."#;

pub fn instructions(tools: ToolSet, offers_edits: bool, fence: Option<&Fence>) -> String {
    if let Some(fence) = fence {
        return [CORE_TOOLS, CONVENTIONS, "\n\nThis server is shared, and only reads. ", &fence.describe()].concat();
    }
    let others = if tools == ToolSet::All { OTHER_TOOLS } else { "" };
    [CORE_TOOLS, others, if offers_edits { EDIT_TOOLS } else { "" }, CONVENTIONS].concat()
}
