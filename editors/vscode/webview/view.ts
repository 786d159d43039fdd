// Runs inside the panel: shows what the extension rendered, and reports each click or key as an action.
import type { FromView, ToView } from "../src/wire";
import "./view.css";

/** A stray key should not rate a site that the user never pointed at. */
const RATING_KEYS = ["+", "x"];

const vscode = acquireVsCodeApi();
const bar = document.body.children[0] as HTMLElement;
const main = document.body.children[1] as HTMLElement;
const places = new Map<number, { top: number; key?: string }>();
let shown: number | undefined;

const all = (selector: string) => [...main.querySelectorAll<HTMLElement>(selector)];
const focused = () => document.activeElement?.closest<HTMLElement>("section, figure") ?? undefined;
/** The answer and its own entry in the list share an address. */
const keyOf = (element?: HTMLElement) => {
  const { kind, url } = element?.closest<HTMLElement>("section")?.dataset ?? {};
  return url && `${kind} ${url}`;
};
const result = (key?: string) => all("section").find((section) => keyOf(section) === key);
const firstInView = (selector: string) =>
  all(selector).find((element) => element.getBoundingClientRect().bottom > bar.offsetHeight);

function send(message: FromView): void {
  vscode.postMessage(message);
}

function act(element: HTMLElement, action = element.dataset.action ?? ""): void {
  const { url, site } = element.closest<HTMLElement>("[data-url]")?.dataset ?? {};
  const code = element.closest("figure")?.querySelector("code")?.textContent.replace(/\n$/, "");
  send({ action, url, site, code, step: element.dataset.step as FromView["step"] });
}

function fill(html: string): void {
  main.innerHTML = html;
  // Set here, because the page's security policy allows no style attribute.
  for (const line of all("[data-indent]")) {
    line.style.setProperty("--indent", `${line.dataset.indent}ch`);
  }
}

/** New results arrive: the one being read keeps its place on the screen. */
function update(html: string): void {
  const hadFocus = focused();
  const anchor =
    hadFocus?.closest<HTMLElement>("section") ?? (scrollY > 0 ? firstInView("section") : undefined);
  const before = anchor?.getBoundingClientRect().top ?? 0;
  fill(html);
  const after = anchor && result(keyOf(anchor));
  if (after) {
    scrollBy(0, after.getBoundingClientRect().top - before);
    if (hadFocus) {
      after.focus({ preventScroll: true });
    }
  }
}

function turnTo(page: number, html: string, line?: number): void {
  if (shown !== undefined) {
    places.set(shown, { top: scrollY, key: keyOf(focused()) });
  }
  shown = page;
  fill(html);
  const place = places.get(page);
  scrollTo(0, place?.top ?? 0);
  if (place) {
    result(place.key)?.focus({ preventScroll: true });
  } else if (line) {
    all("[data-line]")
      .find((element) => Number(element.dataset.line) >= line)
      ?.scrollIntoView();
  }
}

function step(direction: number): void {
  const [items, current] = [all("section, figure"), focused()];
  const next = current ? items[items.indexOf(current) + direction] : firstInView("section, figure");
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

addEventListener("message", ({ data }: MessageEvent<ToView>) => {
  if (data.html === undefined && data.page !== shown) {
    return;
  }
  bar.innerHTML = data.bar;
  if (data.html !== undefined && data.page === shown) {
    update(data.html);
  } else if (data.html !== undefined) {
    turnTo(data.page, data.html, data.line);
  }
});

addEventListener("click", (event) => {
  const element = (event.target as HTMLElement).closest<HTMLElement>("[data-action]");
  if (element) {
    const toBrowser = (event.ctrlKey || event.metaKey) && element.dataset.action === "read";
    act(element, toBrowser ? "browser" : undefined);
  }
});

addEventListener("keydown", (event) => {
  const active = document.activeElement as HTMLElement;
  if (event.ctrlKey || event.metaKey || event.altKey || (event.key === "Enter" && active.matches("button"))) {
    return;
  }
  // A key presses the button that shows it: on the item in focus, else on the page, else on the first in view.
  // A signature's buttons count only when it has the focus itself.
  const button = `button[data-key="${CSS.escape(event.key)}"]:not([data-kind=signature]:not(:focus-within) *)`;
  const target =
    (event.key === "Enter" && active.matches("a") ? active : undefined) ??
    focused()?.querySelector<HTMLElement>(button) ??
    bar.querySelector<HTMLElement>(button) ??
    (RATING_KEYS.includes(event.key)
      ? undefined
      : (
          firstInView(`figure:has(${button})`) ?? firstInView(`section:has(${button})`)
        )?.querySelector<HTMLElement>(button));
  if (target) {
    act(target);
  } else if (event.key === "j" || event.key === "k") {
    step(event.key === "j" ? 1 : -1);
  } else if (event.key === "U") {
    send({ action: "undo" });
  }
});

send({ action: "ready" });
