-- What each key does in the panel.
local insert = require("lsp_search.insert")
local messages = require("lsp_search.messages")
local panel = require("lsp_search.panel")
local place = require("lsp_search.place")
local ratings = require("lsp_search.ratings")
local requests = require("lsp_search.requests")
local t = messages.t

local M = {}

local function outline()
  return panel.page().reply.outline
end

local function on_cursor_line(items)
  local line = vim.fn.line(".") - 1
  return vim.tbl_filter(function(item)
    return item.line <= line and line <= item.endLine
  end, items)
end

---The link at or after the cursor on this line, or else its last one.
local function link_here()
  local links = on_cursor_line(panel.page().links)
  -- The outline of a very long page stops short. After that, the addresses are still in the text.
  for start, ending, url in vim.api.nvim_get_current_line():gmatch("()%[[^%]]*[^\\]()%]%((%l+:[^%s()]+)%)") do
    table.insert(links, { start = start, ending = ending, url = url })
  end
  return vim.iter(links):find(function(link)
    return vim.fn.col(".") <= link.ending
  end) or links[#links]
end

local function result_here()
  return on_cursor_line(outline().results)[1]
end

---A passage is a result with links inside it, so a link counts first when the cursor is right on it.
local function target_here()
  local link, column = link_here(), vim.fn.col(".")
  return link and link.start <= column and column <= link.ending and link or result_here() or link
end

---The question, for the server to find the place in a result that answers it.
local function question_for(target)
  local result = result_here()
  return result and result.url == target.url and panel.page().reply.query or nil
end

local function is_web(url)
  return url ~= nil and url:match("^https?://") ~= nil
end

---Make an action on the address that a browser can open. An installed page knows it only once it is read.
local function on_web_address(action)
  local function act(url)
    if is_web(url) then
      action(url)
    else
      messages.warn(t("This page has no web address."))
    end
  end
  return function()
    local target = target_here()
    if not target then
      act(outline().browserUrl or outline().url or panel.page().reply.browserUrl)
    elseif is_web(target.url) then
      act(target.url)
    else
      requests.execute("fetch", { url = target.url }, function(reply)
        act(reply and reply.browserUrl)
      end)
    end
  end
end

---Make an action on the code block under the cursor, or else the next example, or else the last block.
local function on_code(action)
  return function()
    local blocks, line = outline().code, vim.fn.line(".") - 1
    local block = vim.iter(blocks):find(function(candidate)
      return candidate.endLine >= line and (candidate.line <= line or not candidate.isSignature)
    end) or blocks[#blocks]
    if block then
      action(block.text)
    else
      messages.warn(t("This page has no code block."))
    end
  end
end

local function copy(text)
  vim.fn.setreg('"', text)
  if vim.fn.has("clipboard") == 1 then
    vim.fn.setreg("+", text)
  end
end

local function copy_link(url)
  copy(url)
  messages.progress(t("Copied {text}", { text = url }))
end

local function copy_code(code)
  copy(code:gsub("\n?$", "\n", 1))
  messages.progress(t("Copied {text}", { text = code:match("[^\n]*") }))
end

local function insert_code(code)
  if insert.code(code) then
    panel.close_if_floating()
  else
    messages.warn(t("Open the file that the code should go into."))
  end
end

local function open_in_browser(url)
  local _, problem = vim.ui.open(url)
  if problem then
    messages.warn(problem)
  end
end

local function edit_query()
  local arguments = panel.page().arguments
  if arguments then
    requests.edit_and_search(arguments, true)
  else
    vim.cmd.LspSearch()
  end
end

local STEPS = {
  index = function()
    local page = panel.page()
    requests.index({ uri = page.arguments and page.arguments.uri }, function()
      if page == panel.page() then
        requests.search_again()
      end
    end)
  end,
  online = function()
    messages.notify(t("Turn off the setting offline, and search again."))
  end,
  browser = function()
    open_in_browser(panel.page().reply.browserUrl)
  end,
  edit = edit_query,
  ratings = ratings.list,
}

local function read()
  local step, target = on_cursor_line(panel.page().reply.steps or {})[1], target_here()
  if step then
    STEPS[step.action]()
  elseif target then
    requests.show("fetch", { url = target.url, query = question_for(target) })
  else
    messages.progress(t("Put the cursor on a result or a link."))
  end
end

local function summarize_all()
  if panel.page().arguments then
    requests.show("summarize", panel.page().arguments)
  else
    messages.progress(t("Put the cursor on a result or a link."))
  end
end

---On a page, a link that happens to share the cursor's line is not what the user means.
local function summarize()
  local target = result_here() or outline().url and outline() or link_here()
  if target then
    requests.show("summarize", { url = target.url, query = question_for(target) })
  else
    summarize_all()
  end
end

local function show_details()
  local details = panel.page().reply.details
  if details then
    panel.show({ reply = { markdown = details, outline = { results = {}, links = {}, code = {} } } })
  else
    messages.progress(t("Only a search has details."))
  end
end

local function rate(rating)
  return function()
    local site = (result_here() or outline()).site
    if not site then
      return messages.warn(t("Put the cursor on a result from the web."))
    end
    local note = rating == "block" and t("Blocked {site}. U undoes it.", { site = site })
      or t("Boosted {site}. U undoes it.", { site = site })
    ratings.rate(site, rating, note)
  end
end

local function go_to_source()
  local source = outline().source
  if not (source and vim.startswith(source.uri, "file:")) then
    return messages.warn(t("Only a page of installed docs has a source file."))
  end
  panel.close_if_floating()
  place.open_source(source)
end

local function jump(direction)
  return function()
    local here, best = vim.fn.line(".") - 1, nil
    local page = panel.page()
    local items = {
      outline().results,
      outline().code,
      page.reply.steps or {},
      not page.reply.results and page.links or {},
    }
    for _, item in ipairs(vim.iter(items):flatten():totable()) do
      if (item.line - here) * direction > 0 and (not best or (item.line - best) * direction < 0) then
        best = item.line
      end
    end
    vim.fn.cursor((best or here) + 1, 1)
  end
end

local function back()
  if not panel.back() then
    messages.progress(t("This is the first page."))
  end
end

local function close()
  requests.stop_waiting()
  panel.close()
end

---@return { [1]: string[], [2]: string, [3]: function }[]
local function bindings()
  return {
    { { "<CR>" }, t("Read the result or link here, or take the step"), read },
    { { "s" }, t("Summarise it"), summarize },
    { { "S" }, t("Summarise the top results"), summarize_all },
    { { "o", "gx" }, t("Open it in the browser"), on_web_address(open_in_browser) },
    { { "u" }, t("Copy its link"), on_web_address(copy_link) },
    { { "c" }, t("Copy the code block"), on_code(copy_code) },
    { { "i" }, t("Insert the code block into your file"), on_code(insert_code) },
    { { "+" }, t("Boost the site"), rate("high") },
    { { "x" }, t("Block the site"), rate("block") },
    { { "U" }, t("Undo the last boost or block"), ratings.undo },
    { { "D" }, t("Show what was sent, and how each source answered"), show_details },
    { { "gd" }, t("Go to the installed source"), go_to_source },
    { { "<Tab>" }, t("Next result, link or code block"), jump(1) },
    { { "<S-Tab>" }, t("Previous result, link or code block"), jump(-1) },
    { { "a" }, t("Edit the query and ask again"), edit_query },
    { { "r" }, t("Show the results that came late"), panel.show_held },
    { { "<BS>", "<C-o>" }, t("Go back"), back },
    { { "<Esc>", "<C-c>" }, t("Cancel"), requests.cancel },
    { { "q" }, t("Close"), close },
  }
end

local function help()
  local lines = vim.tbl_map(function(binding)
    return (" %-11s %s "):format(table.concat(binding[1], " "), binding[2])
  end, bindings())
  vim.lsp.util.open_floating_preview(lines, "", { border = "rounded", focusable = false })
end

---@param buf integer
function M.bind(buf)
  for _, binding in ipairs(bindings()) do
    for _, key in ipairs(binding[1]) do
      vim.keymap.set("n", key, binding[3], { buffer = buf, nowait = true, desc = binding[2] })
    end
  end
  vim.keymap.set("n", "g?", help, { buffer = buf, desc = t("Show these keys") })
end

return M
