// The shapes of docs/protocol.md that this client uses.

export interface Arguments {
  uri?: string;
  position?: { line: number; character: number };
  show?: "document" | "hover" | "none";
  [name: string]: unknown;
}

export interface Lines {
  line: number;
  endLine: number;
}

export interface Outline {
  url: string | null;
  site: string | null;
  browserUrl: string | null;
  source: { uri: string; line: number } | null;
  results: (Lines & { url: string; site: string | null })[];
  code: (Lines & { isSignature: boolean })[];
}

export interface Step extends Lines {
  action: "index" | "online" | "browser" | "edit" | "ratings";
  text: string;
}

export interface Reply {
  uri: string;
  markdown: string;
  outline: Outline;
  line?: number | null;
  browserUrl?: string | null;
  steps?: Step[];
  details?: string | null;
  query?: string;
  passage?: { url: string; title: string } | null;
}

export interface Result {
  title: string;
  url: string;
  site: string | null;
  snippet: string | null;
  credibility: "high" | "medium" | "low";
  reason: string;
  version: string | null;
  package: string | null;
  weak: boolean;
  advice: string | null;
}

export interface SearchReply extends Reply {
  id: string;
  tag?: string | null;
  query: string;
  sentQuery: string;
  results: Result[];
  sources: { name: string; status: string; detail: string | null }[];
  notices: string[];
  done: boolean;
}

export interface Replies {
  search: SearchReply;
  rewrite: Reply & { sentQuery: string; removed: string[]; notices: string[] };
  fetch: Reply;
  summarize: Reply;
  index: Reply;
  doctor: Reply;
  stack: Reply & { stack: { name: string; version: string | null; evidence: string }[] };
  history: Reply & { history: { query: string; sentQuery: string; at: string; arguments: Arguments }[] };
  rateSite: Reply & { host: string; previous: string };
  ratings: Reply & { ratings: { host: string; rating: string }[] };
  cancel: null;
}
