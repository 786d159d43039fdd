import { t } from "./messages";

/** What can be done with a result, a link or the page on show. */
export type Action = "read" | "summarize" | "browser" | "copyLink" | "boost" | "block";
export type PanelAction =
  Action | "details" | "summarizeAll" | "copyCode" | "insertCode" | "source" | "back" | "edit" | "cancel";

/** So that a row of buttons fits a narrow panel. */
export function shortLabels(): Partial<Record<PanelAction, string>> {
  return { browser: t("Browser"), boost: t("Boost"), block: t("Block"), edit: t("Edit") };
}

export function labels(): Record<PanelAction, string> {
  return {
    read: t("Read"),
    summarize: t("Summarise"),
    summarizeAll: t("Summarise all"),
    details: t("Details"),
    browser: t("Open in browser"),
    copyLink: t("Copy link"),
    boost: t("Boost site"),
    block: t("Block site"),
    copyCode: t("Copy"),
    insertCode: t("Insert"),
    source: t("Go to source"),
    back: t("Back"),
    edit: t("Edit the query"),
    cancel: t("Cancel"),
  };
}
