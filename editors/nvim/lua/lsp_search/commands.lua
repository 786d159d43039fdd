-- :LspSearch and its subcommands.
local config = require("lsp_search.config")
local messages = require("lsp_search.messages")
local neighbours = require("lsp_search.neighbours")
local panel = require("lsp_search.panel")
local place = require("lsp_search.place")
local ratings = require("lsp_search.ratings")
local requests = require("lsp_search.requests")
local server = require("lsp_search.server")
local t = messages.t

local M = {}

local RATINGS = { "high", "medium", "low", "block", "none" }

---@class lsp_search.Call
---@field text string What follows the subcommand.
---@field selection? string The text of the range.
---@field edit boolean Whether to offer the query for editing.

---A scheme or a host, and a path after it. `json.load` is a name.
local function is_url(text)
  return (text:match("^%l+:%S*/%S*$") or text:match("^[%w.-]+%.%l%l+/%S*$") or text:match("^www%.%S+$"))
    ~= nil
end

local function url_under_cursor()
  local url = vim.fn.expand("<cWORD>"):match("https?://[^%s<>\"'`]+")
  return url and (url:gsub(url:find("(", 1, true) and "[.,;:]+$" or "[.,;:)%]]+$", ""))
end

---Search with text that the user did not type.
---@param call lsp_search.Call
local function search_for(call, arguments)
  if call.edit then
    requests.edit_and_search(arguments)
  else
    requests.show("search", arguments)
  end
end

local function search_typed(query)
  requests.show("search", { query = query })
end

local function summarize(text)
  local url, rest = text:match("^(%S+)%s*(.*)")
  requests.show(
    "summarize",
    is_url(url) and { url = url, query = rest ~= "" and rest or nil } or { query = text }
  )
end

local function read(url)
  requests.show("fetch", { url = url })
end

local function pick_from_history(reply)
  if reply and #reply.history == 0 then
    messages.notify(t("There are no searches yet."))
  elseif reply then
    -- An entry's text may be an error's, which must not be sent as if it had been typed.
    messages.choose(t("Search again"), reply.history, function(entry)
      requests.show("search", entry.arguments)
    end, function(entry)
      return entry.sentQuery ~= "" and entry.sentQuery or entry.query
    end)
  end
end

---@type table<string, fun(call: lsp_search.Call)>
local subcommands = {
  search = function(call)
    if call.selection then
      search_for(call, { selection = vim.trim(call.selection .. " " .. call.text) })
    elseif call.text ~= "" then
      search_typed(call.text)
    else
      messages.ask({ prompt = t("Search: ") }, search_typed)
    end
  end,
  cursor = function(call)
    search_for(call, {})
  end,
  diagnostic = function(call)
    local here = place.here()
    local diagnostic = neighbours.diagnostics_at(here.buf, here.line, here.column)[1]
    if diagnostic then
      search_for(call, { diagnostic = neighbours.describe(diagnostic) })
    else
      messages.warn(t("There is no diagnostic on this line."))
    end
  end,
  clipboard = function(call)
    local text = call.selection or vim.fn.getreg(vim.fn.has("clipboard") == 1 and "+" or '"')
    if vim.trim(text) ~= "" then
      search_for(call, { error = text })
    else
      messages.warn(t("The clipboard is empty. Copy an error or a traceback first."))
    end
  end,
  hover = function(call)
    local url = not call.selection and url_under_cursor()
    if url then
      requests.show("summarize", { url = url, show = "hover" })
    else
      search_for(call, { selection = call.selection, show = "hover" })
    end
  end,
  read = function(call)
    local url = call.text ~= "" and call.text or url_under_cursor()
    if url then
      read(url)
    else
      messages.ask({ prompt = t("Read URL: ") }, read)
    end
  end,
  summarize = function(call)
    local text = call.text ~= "" and call.text or url_under_cursor()
    if text then
      summarize(text)
    else
      messages.ask({ prompt = t("Summarise URL or query: ") }, summarize)
    end
  end,
  history = function(call)
    if call.text == "clear" then
      requests.execute("history", { clear = true, show = "document" })
    else
      requests.execute("history", {}, pick_from_history)
    end
  end,
  rate = function(call)
    ratings.rate(call.text:match("^(%S+)%s+(%S+)$"))
  end,
  ratings = ratings.list,
  stack = function()
    requests.show("stack", {})
  end,
  doctor = function()
    requests.show("doctor", {})
  end,
  index = function(call)
    requests.index({ fresh = call.text == "fresh" })
  end,
  resume = function()
    place.here()
    if not panel.resume() then
      messages.notify(t("There are no searches yet."))
    end
  end,
  cancel = requests.cancel,
  restart = server.restart,
  install = function()
    require("lsp_search.install").start(server.restart)
  end,
}

---A word is a subcommand only when the rest fits it, so "index out of range" is a query.
local function is_subcommand(name, text)
  if not subcommands[name] then
    return false
  elseif text == "" then
    return true
  end
  return name == "search"
    or name == "summarize"
    or name == "read" and is_url(text)
    or name == "history" and text == "clear"
    or name == "index" and text == "fresh"
    or name == "rate" and vim.list_contains(RATINGS, text:match("^%S+%.%S+%s+(%S+)$"))
end

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  local line = vim.trim(command.args)
  local name, text = line:match("^(%S*)%s*(.*)")
  if not is_subcommand(name, text) then
    name, text = "search", line
  end
  subcommands[name]({
    text = text,
    selection = command.range > 0 and place.selection(command.line1, command.line2) or nil,
    edit = config.get().edit_query ~= command.bang,
  })
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  local words = vim.split(line:match("LspS%a*!?%s+(.*)") or "", "%s+")
  local choices = #words == 1 and vim.tbl_keys(subcommands)
    or #words == 2 and words[1] == "history" and { "clear" }
    or #words == 2 and words[1] == "index" and { "fresh" }
    or #words == 3 and words[1] == "rate" and RATINGS
    or {}
  choices = vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
  table.sort(choices)
  return choices
end

return M
