-- Puts a code block into the user's own file, at the cursor, indented for the block that it lands in.
local place = require("lsp_search.place")

local M = {}

local function indent_of(line)
  return line:match("^%s*")
end

---Of a transcript of Python's prompt, only what was typed.
local function code_lines(code)
  local lines = vim.split(code:gsub("\n$", ""), "\n")
  if not ("\n" .. code):find("\n>>> ") then
    return lines
  end
  return vim
    .iter(lines)
    :map(function(line)
      return line:match("^>>> (.*)") or line:match("^%.%.%. (.*)")
    end)
    :totable()
end

---The indentation of a new line that follows this one (counted from 1) in the current buffer.
local function indent_after(row)
  local above_row = vim.fn.prevnonblank(row)
  local above, below = vim.fn.getline(above_row), vim.fn.getline(vim.fn.nextnonblank(row + 1))
  local indent = indent_of(above)
  if above:find("[:{(%[]%s*$") then
    indent = indent .. (vim.bo.expandtab and (" "):rep(vim.fn.shiftwidth()) or "\t")
  elseif above_row < row then -- a gap ends the block above, unless the one below goes on with it
    indent = ""
  end
  return #indent_of(below) > #indent and indent_of(below) or indent
end

local function indented(lines, indent)
  local uses_tabs = indent:find("\t")
  return vim.tbl_map(function(line)
    local own = line:match("^ *")
    return line == "" and line
      or indent .. (uses_tabs and own:gsub("    ", "\t") or own) .. line:sub(#own + 1)
  end, lines)
end

---The column at which an expression is plainly missing, as in `f(|)` or `x = |`.
local function gap(line, column)
  for _, at in ipairs({ column, column + 1 }) do -- the cursor is on a character, not between two
    local before, after = line:sub(1, at), line:sub(at + 1)
    local is_open = before:find("[(%[,=]%s*$") and after:find("^[)%]};]")
    if is_open or after == "" and (before:find("=%s*$") or before:find("return $")) then
      return at
    end
  end
end

---@param code string
---@return boolean inserted
function M.code(code)
  local at = place.return_to_own_file()
  if not at then
    return false
  end
  local lines, line = code_lines(code), vim.api.nvim_get_current_line()
  local row, column = at.line, gap(line, at.column)
  if column then
    lines = vim.list_extend({ lines[1] }, indented(vim.list_slice(lines, 2), indent_of(line)))
    vim.api.nvim_buf_set_text(0, row, column, row, column, lines)
  elseif line:find("%S") then -- below it, as `p` puts lines
    local indent = indent_after(row + 1)
    row, column = row + 1, #indent
    vim.api.nvim_buf_set_lines(0, row, row, true, indented(lines, indent))
  else
    local indent = line ~= "" and line or indent_after(row)
    column = #indent
    vim.api.nvim_buf_set_lines(0, row, row + 1, true, indented(lines, indent))
  end
  vim.api.nvim_win_set_cursor(0, { row + 1, column })
  return true
end

return M
