-- The one window that shows documents, and the trail of those seen before.
local t = require("lsp_search.messages").t

local M = {}

---@class lsp_search.Page
---@field reply? table The server's reply, with the `markdown` and `outline` that are on show.
---@field arguments? table What a search was asked with.
---@field searching? boolean More results may come.
---@field held? table A later reply, kept back because it drops the result that is being read.
---@field links? table[] Where each link stands in the buffer.
---@field view? table Where the reader left off.

local MAX_TRAIL = 50
local PANEL_COLUMNS, MIN_COLUMNS_SIDE_BY_SIDE, ANSWER_ROWS = 84, 130, 24

local trail = {} ---@type lsp_search.Page[]
local buf = -1
local activity ---@type string?

---@return integer?
local function window()
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(win)
    return vim.api.nvim_win_get_buf(win) == buf
  end)
end

function M.is_open()
  return window() ~= nil
end

---@return lsp_search.Page
function M.page()
  return trail[#trail]
end

local function create_buffer()
  if vim.api.nvim_buf_is_valid(buf) then -- unloaded by the user, but it still holds the name
    vim.api.nvim_buf_delete(buf, { force = true })
  end
  buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buf, "lsp-search://panel")
  vim.b[buf].lsp_search_panel = true
  vim.bo[buf].undolevels = -1
  vim.bo[buf].modeline = false
end

---@return vim.api.keyset.win_config
local function layout()
  local kind, columns = require("lsp_search.config").get().window, vim.o.columns
  if kind == "float" then
    local width, height = math.min(PANEL_COLUMNS + 16, columns - 4), math.floor(vim.o.lines * 0.8)
    local row, col = math.floor((vim.o.lines - height - 3) / 2), math.floor((columns - width - 2) / 2)
    local border = vim.o.winborder == "" and "rounded" or nil
    return { relative = "editor", width = width, height = height, row = row, col = col, border = border }
  elseif kind == "vsplit" or kind == "auto" and columns >= MIN_COLUMNS_SIDE_BY_SIDE then
    return { split = "right", win = -1, width = math.min(PANEL_COLUMNS, math.floor(columns * 0.63)) }
  end
  local height =
    math.min(math.max(math.floor(vim.o.lines * 0.6), ANSWER_ROWS), math.floor(vim.o.lines * 0.75))
  return { split = "below", win = -1, height = height }
end

local function open_window()
  local is_new = not vim.api.nvim_buf_is_loaded(buf)
  if is_new then
    create_buffer()
  end
  local win = vim.api.nvim_open_win(buf, false, vim.tbl_extend("error", layout(), { style = "minimal" }))
  if is_new then
    vim.api.nvim_win_call(win, function()
      vim.bo.filetype = "markdown"
    end)
    vim.treesitter.start(buf, "markdown")
    require("lsp_search.keys").bind(buf)
  end
  local options = {
    wrap = true,
    linebreak = true,
    smoothscroll = true,
    breakindent = true,
    breakindentopt = "list:-1",
    statuscolumn = "%#NonText#%{v:lua.require'lsp_search.text'.margin()} ",
    conceallevel = 2,
    concealcursor = "nc",
    cursorline = true,
    foldenable = false,
    spell = false,
    winfixbuf = true,
  }
  for name, value in pairs(options) do
    vim.wo[win][0][name] = value
  end
  return win
end

local function draw_bar()
  local win, page = window(), M.page()
  if not (win and page) then
    return
  end
  local state = activity
    or page.held and t("New results: r shows them")
    or page.searching and t("Searching…")
  local has_code = #page.reply.outline.code > 0
  local hints = page.reply.results
      and #page.reply.results == 0
      and t("Enter take the step · D details · q close · g? keys")
    or page.reply.results and has_code and t("c copy code · i insert · Enter read · D details · g? keys")
    or page.reply.results and t("Enter read · s summarise · o browser · D details · g? keys")
    or not has_code and t("o browser · Backspace back · q close · g? keys")
    or t("c copy code · i insert · o browser · Backspace back · g? keys")
  vim.wo[win][0].winbar = (state and " %#MoreMsg#" .. state .. " " or "") .. " %#Comment#%<" .. hints
end

local function draw_text(win, view)
  M.page().links = require("lsp_search.text").fill(buf, M.page().reply)
  draw_bar() -- first, since a new bar scrolls the text
  vim.api.nvim_win_call(win, function()
    vim.fn.winrestview(view)
  end)
end

local function current_view(win)
  return vim.api.nvim_win_call(win, vim.fn.winsaveview)
end

---A search starts on its answer, or else its first next step or result. A page starts at the right section.
local function first_view(reply)
  local first, step = reply.results and reply.outline.results[1], (reply.steps or {})[1]
  if step and not (first and first.line < step.line) then
    first = step
  end
  local top = (reply.line or 0) + 1
  return { topline = top, lnum = first and first.line + 1 or top, col = 0, curswant = 0 }
end

local function present()
  local win, page = window() or open_window(), M.page()
  draw_text(win, page.view or first_view(page.reply))
  if vim.fn.mode() == "n" then -- never from under someone who has gone back to typing
    vim.api.nvim_set_current_win(win)
  end
end

local function remember_view()
  local win = window()
  if win and M.page() then
    M.page().view = current_view(win)
  end
end

---The view that keeps the result under the cursor at its place on the screen. Nothing if it is gone.
local function follow(view, old, new)
  local start = first_view(old)
  if view.lnum == start.lnum and view.topline == start.topline then
    return first_view(new)
  end
  local read = vim.iter(old.outline.results):find(function(entry)
    return entry.line < view.lnum and view.lnum <= entry.endLine + 1
  end)
  if not read then
    return view
  end
  local was_passage = old.passage ~= nil and read == old.outline.results[1]
  local moved = vim.iter(new.outline.results):find(function(entry)
    return entry.url == read.url and (new.passage ~= nil and entry == new.outline.results[1]) == was_passage
  end)
  local shift = moved and moved.line - read.line
  return moved and vim.tbl_extend("force", view, { lnum = view.lnum + shift, topline = view.topline + shift })
end

---@param page lsp_search.Page
---@param replaces? boolean It is the page on show made anew, so the reader keeps their place.
function M.show(page, replaces)
  remember_view()
  if replaces then
    local old = M.page()
    page.view = old.view and follow(old.view, old.reply, page.reply) or old.view
  end
  if replaces or #trail == MAX_TRAIL then
    table.remove(trail, replaces and #trail or 1)
  end
  table.insert(trail, page)
  present()
end

---Take a search's newer reply, without moving what the user is reading.
---@param page lsp_search.Page
---@param reply table
function M.update(page, reply)
  local win = page == M.page() and window() or nil
  local view = follow(win and current_view(win) or page.view or first_view(page.reply), page.reply, reply)
  if view then
    page.reply, page.view, page.held = reply, view, nil
  else
    page.held = reply
  end
  if win and view then
    draw_text(win, view)
  end
  draw_bar()
end

function M.show_held()
  local page = M.page()
  if page.held then
    page.reply, page.held, page.view = page.held, nil, nil
    present()
  end
end

---@param label? string
function M.set_activity(label)
  activity = label
  draw_bar()
end

---@return boolean went
function M.back()
  if #trail < 2 then
    return false
  end
  table.remove(trail)
  present()
  return true
end

---@return boolean resumed
function M.resume()
  if #trail > 0 then
    remember_view()
    present()
  end
  return #trail > 0
end

function M.close()
  local win, origin = window(), require("lsp_search.place").here().win
  remember_view()
  if win and origin ~= win then
    vim.api.nvim_win_close(win, true)
    vim.api.nvim_set_current_win(origin)
  elseif win then -- the last window cannot be closed
    vim.wo[win].winfixbuf = false
    vim.cmd.enew()
  end
end

---A float would hide the code that the user is being taken to.
function M.close_if_floating()
  local win = window()
  if win and vim.api.nvim_win_get_config(win).relative ~= "" then
    M.close()
  end
end

return M
