-- Where the user is in their code. It decides the stack, and it is where code is inserted.
local M = {}

---@class lsp_search.Place
---@field win integer
---@field buf integer
---@field line integer From 0.
---@field column integer In bytes, from 0.

local last ---@type lsp_search.Place?

---The cursor, or from inside our panel the place that the user came from.
---@return lsp_search.Place
function M.here()
  local win = vim.api.nvim_get_current_win()
  if vim.b.lsp_search_panel and last and vim.api.nvim_win_is_valid(last.win) then
    win = last.win
  end
  local line, column = unpack(vim.api.nvim_win_get_cursor(win))
  last = { win = win, buf = vim.api.nvim_win_get_buf(win), line = line - 1, column = column }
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

---Put code below the cursor, indented like its line, and go there.
---@param code string
---@return boolean inserted
function M.insert(code)
  local place = M.here()
  if not vim.bo[place.buf].modifiable then
    return false
  end
  local indent = vim.api.nvim_buf_get_lines(place.buf, place.line, place.line + 1, true)[1]:match("^%s*")
  local lines = vim.tbl_map(function(line)
    return line == "" and line or indent .. line
  end, vim.split(code:gsub("\n$", ""), "\n"))
  vim.api.nvim_buf_set_lines(place.buf, place.line + 1, place.line + 1, true, lines)
  vim.api.nvim_set_current_win(place.win)
  vim.api.nvim_win_set_cursor(place.win, { place.line + 2, #indent })
  return true
end

return M
