local M = {}

local showing_progress = false

---@return "en"|"zh-CN"
function M.editor_locale()
  -- v:lang is "C" where the system has not generated the locale that the environment asks for.
  local name = vim.v.lang:match("^%a%a.*") or vim.env.LC_ALL or vim.env.LC_MESSAGES or vim.env.LANG or ""
  return (name:match("^zh") or name:match("^Chinese")) and "zh-CN" or "en"
end

local function locale()
  local options = vim.g.lsp_search
  return type(options) == "table" and vim.tbl_get(options, "settings", "locale") or M.editor_locale()
end

---Translate a message. The template must be a literal, so that a test can check the catalogue.
---@param template string
---@param values? table<string, string|number>
---@return string
function M.t(template, values)
  if locale() == "zh-CN" then
    template = require("lsp_search.locales.zh_cn")[template] or template
  end
  return (template:gsub("{(%w+)}", values or {}))
end

---@param text string
---@param level? integer
function M.notify(text, level)
  M.clear_progress()
  vim.notify(text, level or vim.log.levels.INFO, { title = "lsp-search" })
end

---@param text string
function M.warn(text)
  M.notify(text, vim.log.levels.WARN)
end

---Show passing progress on the command line, cut so that it never asks for Enter.
---@param text string
function M.progress(text)
  while vim.fn.strdisplaywidth(text) > vim.v.echospace and text ~= "" do
    text = vim.fn.strcharpart(text, 0, math.min(vim.fn.strchars(text) - 1, vim.v.echospace))
  end
  vim.api.nvim_echo({ { text } }, false, {})
  showing_progress = true
end

---Never wipes out any other message.
function M.clear_progress()
  if showing_progress then
    vim.api.nvim_echo({ { "" } }, false, {})
    showing_progress = false
  end
end

---Ask for a line of text. An empty answer cancels.
---@param options { prompt: string, default?: string }
---@param on_text fun(text: string)
function M.ask(options, on_text)
  vim.ui.input(options, function(text)
    vim.cmd.redraw() -- or the next message would stack on the built-in prompt and ask for Enter
    if text and vim.trim(text) ~= "" then
      on_text(vim.trim(text))
    end
  end)
end

---@generic T
---@param prompt string
---@param choices T[]
---@param on_choice fun(choice: T)
---@param describe? fun(choice: T): string
function M.choose(prompt, choices, on_choice, describe)
  vim.ui.select(choices, { prompt = prompt, format_item = describe }, function(choice)
    vim.cmd.redraw()
    if choice then
      on_choice(choice)
    end
  end)
end

return M
