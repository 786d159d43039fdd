// Turns one of the server's documents into the panel's HTML, with a button for each action.
import hljs from "highlight.js/lib/common";
import MarkdownIt from "markdown-it";
import { labels, shortLabels, type PanelAction } from "./actions";
import type { Outline, Reply } from "./protocol";

const MAX_HIGHLIGHTED_CHARACTERS = 20_000;
const KEYS: Record<PanelAction, string> = {
  read: "Enter",
  summarize: "s",
  summarizeAll: "S",
  details: "D",
  browser: "o",
  copyLink: "u",
  boost: "+",
  block: "x",
  copyCode: "c",
  insertCode: "i",
  source: "d",
  back: "Backspace",
  edit: "a",
  cancel: "Escape",
};

/** The server begins each label with one of these marks, in bold. */
const MARKS: Record<string, string> = { "✓": "good", "○": "fair", "⚠": "fair", "✗": "bad" };

const markdown = new MarkdownIt({ html: false }).disable("image");
const { escapeHtml } = markdown.utils;

type Wording = Record<"names" | "shown", Record<PanelAction, string>>;

function wording(): Wording {
  return { names: labels(), shown: { ...labels(), ...shortLabels() } };
}

function data(values: Record<string, string | number | null | undefined>): string {
  const present = Object.entries(values).filter(([, value]) => value !== null && value !== undefined);
  return present.map(([name, value]) => ` data-${name}="${escapeHtml(String(value))}"`).join("");
}

function buttons(actions: (PanelAction | false)[], { names, shown }: Wording): string {
  const html = (action: PanelAction) => {
    const about = `aria-label="${names[action]}" title="${names[action]} (${KEYS[action]})"`;
    return `<button${data({ action, key: KEYS[action] })} ${about}>${shown[action]}</button>`;
  };
  return actions.map((action) => (action ? html(action) : "")).join("");
}

function siteActions(site: string | null): (PanelAction | false)[] {
  return [site !== null && "boost", site !== null && "block"];
}

function highlight(code: string, language: string): string {
  const known = code.length <= MAX_HIGHLIGHTED_CHARACTERS && hljs.getLanguage(language);
  return known ? hljs.highlight(code, { language, ignoreIllegals: true }).value : escapeHtml(code);
}

/** Each line in an element of its own, so that a long one wraps below its own indentation. */
function inLines(html: string): string {
  const open: string[] = [];
  return html
    .split("\n")
    .map((line) => {
      const reopened = open.join("");
      for (const [tag] of line.matchAll(/<\/?span[^>]*>/g)) {
        if (tag.startsWith("</")) {
          open.pop();
        } else {
          open.push(tag);
        }
      }
      const indent = /^ */.exec(line.replace(/<[^>]*>/g, ""))?.[0].length;
      return `<div${data({ indent })}>${reopened}${line}${"</span>".repeat(open.length)}\n</div>`;
    })
    .join("");
}

export function renderDocument({ markdown: text, outline, steps = [], passage }: Reply): string {
  const names = wording();
  const codeButtons = buttons(["copyCode", "insertCode"], names);
  const { rules } = markdown.renderer;
  // A link has no href, so that only the extension decides what a click does.
  rules.link_open = (tokens, index) => {
    const url = String(tokens[index]?.attrGet("href"));
    return `<a role="link" tabindex="0" title="${escapeHtml(url)}"${data({ action: "read", url })}>`;
  };
  rules.strong_open = (tokens, index) =>
    `<strong${data({ tone: MARKS[tokens[index + 1]?.content.charAt(0) ?? ""] })}>`;
  const signatures = new Set(outline.code.filter((block) => block.isSignature).map((block) => block.line));
  rules.fence = rules.code_block = (tokens, index) => {
    const { content = "", info = "", map } = tokens[index] ?? {};
    const code = `<pre><code>${inLines(highlight(content.replace(/\n$/, ""), info.trim()))}</code></pre>`;
    const [line = 0] = map ?? [];
    const about = data({ line, kind: signatures.has(line) ? "signature" : "example" });
    return `<figure tabindex="-1"${about}><nav>${codeButtons}</nav>${code}</figure>`;
  };

  const results = new Map(outline.results.map((result) => [result.line, result]));
  const tokens = markdown.parse(text, {});
  const parts: string[] = [];
  let [rendered, open]: [number, Outline["results"][number] | undefined] = [0, undefined];
  const add = (upTo: number, html: string) => {
    parts.push(markdown.renderer.render(tokens.slice(rendered, upTo), markdown.options, {}), html);
    rendered = upTo;
  };
  const closeResult = (upTo: number, site: string | null) => {
    const actions = buttons(["read", "summarize", "browser", "copyLink", ...siteActions(site)], names);
    add(upTo, `<nav>${actions}</nav></section>`);
  };
  for (const [index, token] of tokens.entries()) {
    const line = token.map?.[0];
    if (line === undefined) {
      continue;
    }
    token.attrSet("data-line", String(line));
    if (open && line > open.endLine) {
      closeResult(index, open.site);
      open = undefined;
    }
    const result = results.get(line);
    const step = steps.find((candidate) => candidate.line === line);
    const inline = tokens[index + 2];
    if (step && token.type === "list_item_open" && inline) {
      inline.children = [];
      token.attrSet("class", "step");
      add(
        index + 1,
        `<button${data({ action: "step", step: step.action })}>→ ${escapeHtml(step.text)}</button>`,
      );
    } else if (result && token.type === "heading_open") {
      const kind = passage && result === outline.results[0] ? "answer" : "result";
      token.attrSet("data-action", "read");
      add(index, `<section tabindex="-1"${data({ kind, url: result.url, site: result.site })}>`);
      open = result;
    }
  }
  if (open) {
    closeResult(tokens.length, open.site);
  }
  add(tokens.length, "");
  return parts.join("");
}

/** The first use of the parser, and of each language's grammar, is ten times as slow as the next. */
export function warmUp(language: string): void {
  markdown.render("## A\n[b](c) **d** `e`\n\n- f\n\n```\ng\n```");
  highlight("a(b, 'c')", language);
}

export function renderBar(
  outline: Outline | undefined,
  state: { canGoBack: boolean; isSearch: boolean; hasDetails: boolean; activity?: string },
): string {
  const { url, site = null, browserUrl, source } = outline ?? {};
  const hasAddress = Boolean(browserUrl) || site !== null;
  const actions: (PanelAction | false)[] = [
    state.canGoBack && "back",
    state.isSearch && "edit",
    state.isSearch && "summarizeAll",
    state.hasDetails && "details",
    Boolean(url) && "summarize",
    hasAddress && "browser",
    hasAddress && !state.isSearch && "copyLink",
    Boolean(source) && "source",
    ...siteActions(site),
  ];
  const names = wording();
  const activity =
    state.activity && `<aside role="status">${state.activity} ${buttons(["cancel"], names)}</aside>`;
  const target = data({ url: url ?? browserUrl, site });
  return `<nav${target}>${buttons(actions, names)}</nav>${activity ?? ""}`;
}
