// The fields of the ctxd.v1 messages that the page reads. proto/ctxd/v1 documents them.

export interface Freshness {
  revision: string;
  indexed_at: string;
  pending_files: number;
  pending_vectors: number;
  changing_files: string[];
  problems: string[];
}

export interface Definition {
  qualified_name: string;
  kind: string;
  handle: string;
  path: string;
  start_line: number;
  end_line: number;
  signature: string;
}

export interface Answer {
  notes?: string[];
  errors?: { item: string; message: string; candidates: Definition[] }[];
  freshness?: Freshness | null;
}

export interface Workspace {
  root: string;
  files: number;
  chunks: number;
  embedded: number;
  bytes: number;
  branch: string;
  dirty: boolean;
  trusted: boolean;
  watch: string;
  notes: string[];
  freshness: Freshness;
  skipped: { path: string; reason: string }[];
  limited: { path: string; reason: string }[];
  language_servers: { language: string; server: string; state: string; detail: string }[];
}

export interface Status {
  pid: number;
  socket: string;
  version: string;
  workspaces: Workspace[];
  model: { name: string; state: string; detail: string };
  config_file: string;
  settings: string;
  problems: string[];
}

export interface DaemonEvent {
  root: string;
  kind: string;
  phase: string;
  completed: number;
  total: number;
}

export interface Hit {
  path: string;
  start_line: number;
  end_line: number;
  line: number;
  symbol: string;
  handle: string;
  kind: string;
  score: number;
  found_by: string[];
  lines: { line: number; text: string }[];
  signals: { name: string; value: number }[];
}

export interface Edge {
  path: string;
  line: number;
  symbol: string;
  handle: string;
  kind: string;
  evidence: string;
  is_test: boolean;
  candidates: number;
  rule: string;
  target: string;
  target_symbol: Definition;
}

export interface Unseen {
  total_files: number;
  files: { path: string; cause: string; total_lines: number; lines: { line: number; text: string }[] }[];
}

export interface Memory {
  id: string;
  content: string;
  kind: string;
  stale: boolean;
  tags: string[];
  scope: string;
  updated_at: string;
  ties: { path: string; symbol: string; state: string }[];
}

/** What each tool answers. */
export interface Answers {
  workspace_status: Status;
  index_workspace: Answer & { root: string; files: number };
  shutdown_workspace: { message: string };
  reload_config: { message: string };
  repo_search: Answer & { mode: string; total: number; hits: Hit[] };
  smart_read: Answer & { ranges: { excerpt: { start_line: number; text: string } }[] };
  symbol_graph: Answer & {
    total: number;
    edges: Edge[];
    subjects: { symbol: Definition; in_tests: number; unseen: Unseen }[];
  };
  memory_find: Answer & { total: number; memories: Memory[] };
  memory_forget: Answer;
}

/** What a view is drawn from. */
export interface Page {
  /** The chosen workspace; empty if none is open. */
  root: string;
  params: URLSearchParams;
  status: Status;
  /** The latest progress of each workspace that is being indexed. */
  progress: Map<string, DaemonEvent>;
}

export interface View {
  title: string;
  needsWorkspace: boolean;
  render(page: Page): Node[];
  /** Called with fresh status while the view is shown. */
  update?(page: Page): void;
}
