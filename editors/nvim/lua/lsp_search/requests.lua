-- Runs the server's commands and hands their replies to the panel.
local messages = require("lsp_search.messages")
local panel = require("lsp_search.panel")
local place = require("lsp_search.place")
local server = require("lsp_search.server")
local t = messages.t

local M = {}

---The search whose results may still arrive.
---@type { tag: string, page: lsp_search.Page, replaces: boolean?, request: integer? }?
local search
local pending ---@type integer? The request for any other document.
local indexing ---@type integer? The request to index, which goes on while the user searches.
local scripted = {} -- The latest update of a search that a script, not this plugin, began.
local searches = 0

---Neovim 0.12 decodes a null as vim.NIL, which counts as true.
local function drop_nulls(value)
  for key, inner in pairs(type(value) == "table" and value or {}) do
    value[key] = drop_nulls(inner)
  end
  if value ~= vim.NIL then
    return value
  end
end

---@param command string
---@param arguments table Where the user is gets added, unless `uri` is given.
---@param on_reply? fun(reply: table?) Gets nothing when the command failed: the server has then said why.
---@param on_sent? fun(id: integer?, location: table)
function M.execute(command, arguments, on_reply, on_sent)
  local here = place.here()
  server.with_client(function(client)
    local location = arguments.uri and {} or place.to_arguments(here, client)
    local params = {
      command = "lspSearch." .. command,
      arguments = { vim.tbl_extend("force", { show = "none" }, location, arguments) },
    }
    local _, id = client:request("workspace/executeCommand", params, function(_, reply)
      if on_reply then
        on_reply(drop_nulls(reply))
      end
    end, vim.api.nvim_buf_is_valid(here.buf) and here.buf or 0)
    if on_sent then
      on_sent(id, location)
    end
  end)
end

local function cancel_request(id)
  local client = server.client()
  if client and id and client.requests[id] then
    client:cancel_request(id)
  end
end

local function set_busy(label)
  label = label or indexing and t("Indexing…") or nil
  panel.set_activity(label)
  if label and not panel.is_open() then
    messages.progress(label)
  else
    messages.clear_progress()
  end
end

local function cancel_search()
  if not search then
    return
  end
  cancel_request(search.request)
  local reply = search.page.reply
  if reply and server.client() then
    M.execute("cancel", { id = reply.id })
  end
  search.page.searching = false
  search = nil
end

---Give up on the search and the page that are still to come.
function M.stop_waiting()
  cancel_search()
  cancel_request(pending)
  pending = nil
  set_busy(nil)
end

---Stop whatever is running.
function M.cancel()
  cancel_request(indexing)
  indexing = nil
  M.stop_waiting()
end

-- Escape in Normal mode does nothing of its own, so it can cancel from any window without being mapped.
vim.on_key(function(_, typed)
  if typed == "\27" and (search or pending or indexing) and vim.fn.mode(1) == "n" then
    vim.schedule(M.cancel)
  end
end)

local function follow_script(reply)
  scripted = reply
  local page = panel.page()
  if page and page.reply.uri == reply.uri then
    panel.update(page, reply)
  end
end

---@param reply table The search reply so far.
---@param is_reply? boolean A repeat waits for it, since the first few results would lose the reader's place.
function M.on_update(reply, is_reply)
  drop_nulls(reply)
  if not reply.tag then
    return follow_script(reply)
  elseif not (search and search.tag == reply.tag) then
    return
  end
  local page = search.page
  page.searching = not reply.done
  if page.reply then
    panel.update(page, reply)
  elseif reply.done or is_reply or #reply.results > 0 and not search.replaces then
    page.reply = reply
    panel.show(page, search.replaces)
    set_busy(nil)
  end
  if reply.done then
    search = nil
  end
end

---@param arguments table
---@param replaces? boolean It repeats the search on show, and takes its place.
local function stream(arguments, replaces)
  M.stop_waiting()
  searches = searches + 1
  local this = { tag = tostring(searches), page = {}, replaces = replaces }
  search = this
  M.execute("search", vim.tbl_extend("force", arguments, { tag = this.tag }), function(reply)
    if not reply and search == this then
      M.stop_waiting()
    elseif reply and not this.page.reply then -- otherwise it was shown when it came as an update
      M.on_update(vim.tbl_extend("force", reply, { tag = this.tag }), true)
    end
  end, function(id, location)
    this.request = id
    this.page.arguments = vim.tbl_extend("keep", arguments, location) -- to ask again from the same place
    set_busy(t("Searching…"))
  end)
end

---Run a command and show its document, or its hover.
---@param command string
---@param arguments table
function M.show(command, arguments)
  if command == "search" and arguments.show ~= "hover" then
    return stream(arguments)
  end
  cancel_request(pending)
  local labels = { search = t("Searching…"), fetch = t("Reading…"), summarize = t("Summarising…") }
  local asked_at, this = place.here(), nil
  M.execute(command, arguments, function(reply)
    if pending ~= this then
      return
    end
    pending = nil
    set_busy(nil)
    if reply and arguments.show ~= "hover" then
      panel.show({ reply = reply })
    elseif reply and vim.deep_equal(place.here(), asked_at) then
      vim.lsp.buf.hover({ focus = false }) -- or it would enter an older one that is still open
    end
  end, function(id)
    pending, this = id, id
    set_busy(labels[command] or t("Working…"))
  end)
end

---Repeat the search that is on show, because a rating or the index has changed.
function M.search_again()
  local page = panel.is_open() and panel.page()
  if page and page.arguments then
    stream(page.arguments, true)
  end
end

---@param arguments table
---@param on_indexed? fun()
function M.index(arguments, on_indexed)
  M.execute("index", vim.tbl_extend("force", arguments, { show = "document" }), function(reply)
    indexing = nil
    panel.set_activity(nil)
    if reply and on_indexed then
      on_indexed()
    end
  end, function(id)
    indexing = id
    set_busy(nil)
  end)
end

---Let the user edit the query that the server would send, then search.
---@param arguments table
---@param insists? boolean Ask even if there is nothing to send. Otherwise the docs on this machine go first.
function M.edit_and_search(arguments, insists)
  M.execute("rewrite", vim.tbl_extend("force", arguments, { show = "none" }), function(reply)
    if not reply then
      return
    elseif reply.sentQuery == "" and not insists then
      return M.show("search", arguments)
    end
    messages.ask({ prompt = t("Search: "), default = reply.sentQuery }, function(text)
      local edited = text ~= reply.sentQuery and text or nil
      M.show("search", vim.tbl_extend("force", arguments, { edited = edited }))
    end)
  end)
end

---@param action lsp.Command The command of one of the server's code actions.
function M.run_action(action)
  local command, arguments = action.command:match("%w+$"), vim.deepcopy(action.arguments[1] --[[@as table]])
  arguments.show = arguments.show == "hover" and "hover" or nil
  if command == "search" and require("lsp_search.config").get().edit_query then
    M.edit_and_search(arguments)
  else
    M.show(command, arguments)
  end
end

---The server shows a document by itself when a script, not this plugin, sent the command.
---@param params lsp.ShowDocumentParams
---@return boolean success
function M.show_document(params)
  local client = server.client()
  if not (client and vim.startswith(params.uri, "lsp-search:")) then
    return false
  end
  local target = { uri = params.uri }
  return (
    client:request("workspace/textDocumentContent", target, function(_, content)
      ---@diagnostic disable-next-line: param-type-mismatch
      client:request("lspSearch/outline", target, function(_, outline)
        if scripted.uri == params.uri then
          panel.show({ reply = scripted })
        elseif content and outline then
          local line = params.selection and params.selection.start.line
          panel.show({ reply = { markdown = content.text, outline = drop_nulls(outline), line = line } })
        end
      end)
    end)
  )
end

return M
