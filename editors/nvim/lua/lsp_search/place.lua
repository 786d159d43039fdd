-- Where the user is in their code. It decides the stack, and it is where code is inserted.
local M = {}

---@class lsp_search.Place
---@field win integer
---@field buf integer
---@field line integer From 0.
---@field column integer In bytes, from 0.

-- Where package managers and language installers keep other people's code.
local DEPENDENCY_FOLDERS = {
  "/site%-packages/",
  "/dist%-packages/",
  "/node_modules/",
  "/lib/python3[%d.]*/",
  "/%.cargo/registry/",
  "/%.rustup/",
  "/pkg/mod/",
}

local last ---@type lsp_search.Place?
local last_own ---@type lsp_search.Place? The last place in a file of the user's own.

local function is_own(buf)
  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(buf))
  return vim.api.nvim_buf_is_loaded(buf)
    and vim.bo[buf].buftype == ""
    and not vim.b[buf].lsp_search_dependency
    and not vim.iter(DEPENDENCY_FOLDERS):any(function(folder)
      return path:find(folder) ~= nil
    end)
end

---The cursor, or from inside our panel the place that the user came from.
---@return lsp_search.Place
function M.here()
  local win = vim.api.nvim_get_current_win()
  if vim.b.lsp_search_panel and last and vim.api.nvim_win_is_valid(last.win) then
    win = last.win
  end
  local line, column = unpack(vim.api.nvim_win_get_cursor(win))
  last = { win = win, buf = vim.api.nvim_win_get_buf(win), line = line - 1, column = column }
  last_own = is_own(last.buf) and last or last_own
  return last
end

---@param place lsp_search.Place
---@param client vim.lsp.Client
---@return { uri: string, position?: lsp.Position }
function M.to_arguments(place, client)
  local buf = place.buf
  if not (vim.api.nvim_buf_is_loaded(buf) and require("lsp_search.server").serves(buf)) then
    return { uri = vim.uri_from_fname(vim.fn.getcwd()) }
  end
  vim.lsp.buf_attach_client(buf, client.id) -- a file of no known type is attached only now
  local text = vim.api.nvim_buf_get_lines(buf, place.line, place.line + 1, false)[1] or ""
  local character = vim.str_utfindex(text, client.offset_encoding, place.column, false)
  return { uri = vim.uri_from_bufnr(buf), position = { line = place.line, character = character } }
end

---The text of a command's range: exactly the visual selection, when that is what the range came from.
---@param first integer
---@param final integer
---@return string
function M.selection(first, final)
  local from, to = vim.fn.getpos("'<"), vim.fn.getpos("'>")
  local lines = (from[2] == first and to[2] == final and vim.fn.visualmode() ~= "")
      and vim.fn.getregion(from, to, { type = vim.fn.visualmode() })
    or vim.api.nvim_buf_get_lines(0, first - 1, final, false)
  return table.concat(lines, "\n")
end

---Open an installed package's source where the user's code is.
---@param source { uri: string, line: integer }
function M.open_source(source)
  vim.api.nvim_set_current_win(M.here().win)
  local start = { line = source.line, character = 0 }
  vim.lsp.util.show_document({ uri = source.uri, range = { start = start, ["end"] = start } }, "utf-8")
  -- An editable package in the project is the user's own.
  vim.b.lsp_search_dependency = vim.fs.relpath(vim.fn.getcwd(), vim.uri_to_fname(source.uri)) == nil
end

---Go to where the user last was in a file of their own, if it can be changed.
---@return lsp_search.Place?
function M.return_to_own_file()
  local win, own = M.here().win, last_own
  if not (own and vim.api.nvim_buf_is_loaded(own.buf) and vim.bo[own.buf].modifiable) then
    return nil
  end
  vim.api.nvim_set_current_win(vim.api.nvim_win_is_valid(own.win) and own.win or win)
  if vim.wo.winfixbuf and vim.api.nvim_get_current_buf() ~= own.buf then
    vim.cmd.sbuffer(own.buf)
  end
  vim.api.nvim_set_current_buf(own.buf)
  vim.fn.cursor(own.line + 1, own.column + 1)
  return M.here()
end

return M
