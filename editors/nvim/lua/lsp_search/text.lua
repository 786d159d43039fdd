-- Puts a document into the panel's buffer so that it reads well.
local M = {}

local namespace = vim.api.nvim_create_namespace("lsp_search")

---Cut each link's address out, since concealed text still takes up room when a line wraps.
---@return { line: integer, endLine: integer, ending: integer, url: string }[] links `ending` is a column.
local function cut_addresses(lines, links)
  local placed, row, column = {}, 0, 1
  for _, link in ipairs(links) do
    local address = "](" .. link.url .. ")"
    local at = { line = link.line, endLine = link.line, ending = math.huge, url = link.url }
    for line = math.max(link.line, row), link.endLine do
      local text = lines[line + 1]
      local start = text:find(address, line == row and column or 1, true)
      if start then
        lines[line + 1] = text:sub(1, start) .. text:sub(start + #address)
        row, column = line, start
        at.line, at.endLine, at.ending = line, line, start
        break
      end
    end
    table.insert(placed, at)
  end
  return placed
end

local function hide_escapes(buf, row, line)
  local prose = line:gsub("%f[\\`]`[^`]+`", function(code)
    return (" "):rep(#code)
  end)
  for column in prose:gmatch("()\\%p") do
    vim.api.nvim_buf_set_extmark(buf, namespace, row, column - 1, { end_col = column, conceal = "" })
  end
end

---@param buf integer
---@param reply table
---@return table[] links Where each link now stands.
function M.fill(buf, reply)
  local lines = vim.split(reply.markdown:gsub("\n$", ""), "\n")
  local links = cut_addresses(lines, reply.outline.links)
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
  vim.bo[buf].modifiable = false

  vim.api.nvim_set_hl(0, "LspSearchCode", { link = "CursorColumn", default = true })
  local is_code = {}
  for _, block in ipairs(reply.outline.code) do
    local shade = { end_row = block.endLine + 1, hl_group = "LspSearchCode", hl_eol = true, priority = 1 }
    vim.api.nvim_buf_set_extmark(buf, namespace, block.line, 0, shade)
    for row = block.line, block.endLine do
      is_code[row] = true
    end
  end
  for number, line in ipairs(lines) do
    -- A table keeps its escapes, or its columns would no longer line up.
    if line:find("\\", 1, true) and not is_code[number - 1] and not vim.startswith(line, "|") then
      hide_escapes(buf, number - 1, line)
    end
  end
  return links
end

return M
