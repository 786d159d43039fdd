local t = require("lsp_search.messages").t

local M = {}

---@class lsp_search.Options
---@field autostart? boolean Start the server with the first file, not with the first command.
---@field edit_query? boolean Offer a query that you did not type for editing before it is sent.
---@field executable? string Path of `lsp-search`. By default it is found, or installed.
---@field settings? table<string, any> The server's settings.
---@field window? "auto"|"vsplit"|"split"|"float" Where documents are shown.

local DEFAULTS = { autostart = true, edit_query = true, executable = "", settings = {}, window = "auto" }
local WINDOWS = { "auto", "vsplit", "split", "float" }

---@return string? problem
local function check(name, value)
  if DEFAULTS[name] == nil then
    return t("Unknown option {name}. The server's settings go inside `settings`.", { name = name })
  elseif type(value) ~= type(DEFAULTS[name]) then
    return t("Option {name} must be a {kind}.", { name = name, kind = type(DEFAULTS[name]) })
  elseif name == "window" and not vim.list_contains(WINDOWS, value) then
    return t(
      "Option {name} must be one of {choices}.",
      { name = name, choices = table.concat(WINDOWS, ", ") }
    )
  end
end

---The user's options over the defaults. A wrong option is left out and described.
---@return lsp_search.Options options, string[] problems
function M.get()
  local options, problems = vim.deepcopy(DEFAULTS), {}
  local given = vim.g.lsp_search or {}
  if type(given) ~= "table" then
    given = {}
    problems[1] = t("Option {name} must be a {kind}.", { name = "vim.g.lsp_search", kind = "table" })
  end
  for name, value in pairs(given) do
    local problem = check(name, value)
    if problem then
      table.insert(problems, problem)
    else
      options[name] = value
    end
  end
  return options, problems
end

---What the user set for the server, in our options or through `vim.lsp.config`. Never a default.
---@return table<string, any>
function M.settings()
  local options, problems = M.get()
  local configured = vim.tbl_get(vim.lsp.config.lsp_search, "settings", "lspSearch") or {}
  local settings = vim.tbl_extend("force", vim.empty_dict(), configured, options.settings)
  if #problems > 0 then
    settings.offline = true -- the option that we could not read may have been meant for privacy
  end
  return settings
end

return M
