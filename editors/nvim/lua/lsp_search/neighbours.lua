-- Living beside the language's own server, or beside none.
local M = {}

---@param diagnostic vim.Diagnostic
---@return { message: string, source?: string, code?: string|integer }
function M.describe(diagnostic)
  return { message = diagnostic.message, source = diagnostic.source, code = diagnostic.code }
end

---Every diagnostic on a line, whoever made it: the one under the cursor first, then the most severe.
---@param buf integer
---@param line integer From 0.
---@param column integer In bytes, from 0.
---@return vim.Diagnostic[]
function M.diagnostics_at(buf, line, column)
  local function rank(d)
    local from_start = line > d.lnum or column >= d.col
    local before_end = line < d.end_lnum or column < d.end_col
    return ((from_start and before_end) and 0 or 10) + d.severity
  end
  local diagnostics = vim.diagnostic.get(buf, { lnum = line })
  table.sort(diagnostics, function(a, b)
    return rank(a) < rank(b)
  end)
  return diagnostics
end

---Neovim gives a server only its own diagnostics with a code action request. Give ours all of them.
local function with_all_diagnostics(client, params)
  local buf, start = vim.uri_to_bufnr(params.textDocument.uri), params.range.start
  local text = vim.api.nvim_buf_get_lines(buf, start.line, start.line + 1, false)[1] or ""
  local column = vim.str_byteindex(text, client.offset_encoding, start.character, false)
  local diagnostics = vim.tbl_map(function(d)
    return vim.tbl_extend("error", M.describe(d), { range = params.range, severity = d.severity })
  end, M.diagnostics_at(buf, start.line, column))
  local context = vim.tbl_extend("force", params.context or {}, { diagnostics = diagnostics })
  return vim.tbl_extend("force", params, { context = context })
end

local function with_tidy_hover(handler)
  return function(problem, hover, ...)
    if type(hover) == "table" then
      hover.contents.value = require("lsp_search.text").without_hidden_addresses(hover.contents.value)
    end
    return handler(problem, hover, ...)
  end
end

---Adapt the requests that Neovim sends to every server by itself.
---@param client vim.lsp.Client
function M.adapt_requests(client)
  local request = client.request
  rawset(client, "request", function(self, method, params, handler, ...)
    if method == "textDocument/codeAction" then
      params = with_all_diagnostics(client, params)
    elseif method == "textDocument/hover" and handler then
      handler = with_tidy_hover(handler)
    end
    return request(self, method, params, handler, ...)
  end)
end

local function hover_or_look_up()
  local clients = vim.lsp.get_clients({ bufnr = 0, method = "textDocument/hover" })
  if #clients ~= 1 or clients[1].name ~= "lsp_search" then
    return vim.lsp.buf.hover()
  end
  local params = vim.lsp.util.make_position_params(0, clients[1].offset_encoding)
  local reply = clients[1]:request_sync("textDocument/hover", params, 500, 0)
  if reply and type(reply.result) == "table" then
    vim.lsp.buf.hover()
  else
    vim.api.nvim_feedkeys(vim.v.count > 0 and vim.v.count .. "K" or "K", "n", false)
  end
end

---Neovim maps K to the hover once any server attaches. Where ours is the only one and has nothing to say,
---K should still open the manual or the help.
---@param buf integer
function M.keep_keyword_lookup(buf)
  for _, map in ipairs(vim.api.nvim_buf_get_keymap(buf, "n")) do
    if map.lhs == "K" and map.desc == "vim.lsp.buf.hover()" then
      vim.keymap.set("n", "K", hover_or_look_up, { buffer = buf, desc = "Hover, or look up the keyword" })
    end
  end
end

return M
