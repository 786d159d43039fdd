-- Puts a document into the panel's buffer so that it reads well.
local M = {}

local namespace = vim.api.nvim_create_namespace("lsp_search")
local HIGHLIGHTS = {
  LspSearchCode = "CursorColumn",
  LspSearchFacts = "Comment",
  LspSearchHigh = "DiagnosticOk",
  LspSearchMedium = "DiagnosticWarn",
  LspSearchLow = "DiagnosticError",
}
-- The server begins each label with one of these marks, in bold.
local MARKS = {
  ["✓"] = "LspSearchHigh",
  ["○"] = "LspSearchMedium",
  ["✗"] = "LspSearchLow",
  ["⚠"] = "LspSearchMedium",
}

local is_code = {} ---@type table<integer, boolean> By row, from 0.

---Cut each link's address out, since concealed text still takes up room when a line wraps.
---@return { line: integer, endLine: integer, start: integer, ending: integer, url: string }[] links With columns.
local function cut_addresses(lines, links)
  local placed, row, column = {}, 0, 1
  for _, link in ipairs(links) do
    local address = "](" .. link.url .. ")"
    local at = { line = link.line, endLine = link.line, start = 1, ending = math.huge, url = link.url }
    for line = math.max(link.line, row), link.endLine do
      local text = lines[line + 1]
      local start = text:find(address, line == row and column or 1, true)
      if start then
        lines[line + 1] = text:sub(1, start) .. text:sub(start + #address)
        row, column = line, start
        at.line, at.endLine, at.ending = line, line, start
        at.start = text:sub(1, start):match(".*()%[") or 1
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

local function colour_label(buf, row, line)
  for mark, group in pairs(MARKS) do
    local first, last = line:find("%*%*" .. mark .. "[^*]*%*%*")
    if first and last then
      vim.api.nvim_buf_set_extmark(buf, namespace, row, first - 1, { end_col = last, hl_group = group })
      if line:sub(last + 1, last + 1) == ":" then -- the reason follows
        vim.api.nvim_buf_set_extmark(
          buf,
          namespace,
          row,
          last,
          { end_col = #line, hl_group = "LspSearchFacts" }
        )
      end
    end
  end
end

---A hover would wrap around the addresses that it conceals. One that ends a line is shown, if a browser can
---open it, and the others are cut out.
---@param markdown string
---@return string
function M.without_hidden_addresses(markdown)
  local text = markdown:gsub(" · %b[]%((%l+):[^%s()]+%)\n", function(scheme)
    return not vim.startswith(scheme, "http") and "\n" or nil
  end)
  return (
    text:gsub("(%b[])%((%l+:[^%s()]*/[^%s()]*)%)(\n?)", function(label, url, line_end)
      local is_shown = line_end ~= "" and vim.startswith(url, "http")
      return label:sub(2, -2) .. (is_shown and " <" .. url .. ">" or "") .. line_end
    end)
  )
end

---For 'statuscolumn': a mark where a line of code goes on, which would otherwise read as a new line.
function M.margin()
  return vim.v.virtnum > 0 and is_code[vim.v.lnum - 1] and "↪" or " "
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

  for name, link in pairs(HIGHLIGHTS) do
    vim.api.nvim_set_hl(0, name, { link = link, default = true })
  end
  is_code = {}
  for _, block in ipairs(reply.outline.code) do
    local shade = { end_row = block.endLine + 1, hl_group = "LspSearchCode", hl_eol = true, priority = 1 }
    vim.api.nvim_buf_set_extmark(buf, namespace, block.line, 0, shade)
    for row = block.line, block.endLine do
      is_code[row] = true
    end
  end
  for _, step in ipairs(reply.steps or {}) do -- its arrow is bullet enough
    vim.api.nvim_buf_set_extmark(buf, namespace, step.line, 0, { end_col = 2, conceal = "" })
  end
  for number, line in ipairs(lines) do
    -- A table keeps its escapes, or its columns would no longer line up.
    if line:find("\\", 1, true) and not is_code[number - 1] and not vim.startswith(line, "|") then
      hide_escapes(buf, number - 1, line)
    end
    if line:find("**", 1, true) and not is_code[number - 1] then
      colour_label(buf, number - 1, line)
    end
  end
  return links
end

return M
