// The fields of the ctxd.v1 messages that the extension reads, which proto/ctxd/v1 documents, and its own few types.

export interface Freshness {
  revision: string;
  pending_files: number;
  pending_vectors: number;
  changing_files: string[];
  problems: string[];
}

export interface Definition {
  qualified_name: string;
  handle: string;
  path: string;
  start_line: number;
}

export interface Answer {
  notes: string[];
  errors?: { item: string; message: string; candidates: Definition[] }[];
  freshness: Freshness | null;
}

export interface Unseen {
  files: {
    path: string;
    cause: string;
    total_lines: number;
    lines: { line: number; column: number; text: string }[];
  }[];
  total_files: number;
  summary: string;
}

export interface Subject {
  symbol: string;
  path: string;
  line: number;
  handle: string;
  change: string;
  was: string;
}

export interface Affected {
  path: string;
  line: number;
  column: number;
  symbol: string;
  handle: string;
  kind: string;
  evidence: string;
  candidates: number;
  distance: number;
  via: string[];
  dangling: boolean;
  text: string;
  reason: string;
  command: string;
  now: string;
  misfit: string;
  rule: string;
}

export interface Review {
  broken: Affected[];
  total_broken: number;
  maybe_broken: Affected[];
  total_maybe_broken: number;
  untested: { subject: number; open_ended: boolean }[];
  spelled_still: Unseen | null;
}

export interface Impact extends Answer {
  subjects: Subject[];
  affected: Affected[];
  tests: Affected[];
  blind_spots: string[];
  total_direct: number;
  total_reached: number;
  memories: { content: string; kind: string; stale: boolean; file: string }[];
  unseen: Unseen | null;
  has_uncompared_changes: boolean;
  review: Review | null;
}

export interface Selection extends Answer {
  tests: { path: string; symbol: string; evidence: string; reason: string }[];
  commands: string[];
  total_test_files: number;
  everything_because: string[];
  total_subjects: number;
}

export interface Search extends Answer {
  mode: string;
  hits: { path: string; symbol: string; line: number; column: number; lines: { line: number; text: string }[] }[];
}

export interface Status {
  version: string;
  model: { state: string; detail: string } | null;
  problems: string[];
  workspaces: {
    root: string;
    files: number;
    branch: string;
    notes: string[];
    freshness: Freshness | null;
    unparsed: { language: string; files: number }[];
  }[];
}

/** By the command of `ctx` that gives it. */
export interface Answers {
  at: Answer & { contexts: { symbols: Definition[] }[] };
  impact: Impact;
  jump: Answer & {
    results: { destinations: { origin: string; evidence: string; is_inside: boolean; symbol: Definition | null }[] }[];
  };
  search: Search;
  status: Status;
  tests: Selection;
}

/** An absolute path. Both numbers count from 1, the column in bytes, and 0 is unknown. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

/** What the views are about in one checkout: a symbol, or else the changes since a revision, HEAD by default. */
export interface Topic {
  root: string;
  handle?: string;
  since?: string;
}

/** Shell commands that run tests, with notes on what they may leave out. */
export interface TestRun {
  root: string;
  commands: string[];
  notes?: string[];
}

/** A line of a tree or of the list of hits. All its text is plain. */
export interface Row {
  label: string;
  description?: string;
  detail?: string;
  /** The name of a codicon. */
  icon?: string;
  place?: Place;
  /** The symbol that the views can turn to. */
  topic?: Topic;
  run?: TestRun;
  children?: Row[];
  isCollapsed?: boolean;
}
