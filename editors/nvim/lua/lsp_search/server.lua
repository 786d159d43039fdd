-- The life of the one server process: found, started, configured and restarted.
local config = require("lsp_search.config")
local install = require("lsp_search.install")
local messages = require("lsp_search.messages")
local programs = require("lsp_search.programs")
local t = messages.t

local M = {}

local NAME = "lsp_search"
local MAX_CRASHES, CRASH_MEMORY_MS = 5, 180000

local enabled = false
local crashes = 0
local waiting = {} ---@type fun(client: vim.lsp.Client)[]

---@return string?
function M.executable()
  local chosen = config.get().executable or ""
  if chosen ~= "" then
    chosen = vim.fs.normalize(chosen)
    local path = vim.fn.isabsolutepath(chosen) == 1 and chosen or programs.find({ chosen })[1]
    return path and vim.fn.executable(path) == 1 and path or nil
  end
  local private, installed = install.find()
  return private or not installed and programs.find({ "lsp-search" })[1] or nil
end

local function has_own_command()
  return vim.lsp.config[NAME].cmd ~= M.spawn
end

---@return vim.lsp.Client?
function M.client()
  return vim.iter(vim.lsp.get_clients({ name = NAME })):find(function(client)
    return not client:is_stopped()
  end)
end

local function can_start()
  return M.client() ~= nil or has_own_command() or M.executable() ~= nil
end

---@param buf integer
function M.serves(buf)
  local filetypes = vim.lsp.config[NAME].filetypes
  return vim.bo[buf].buftype == ""
    and vim.api.nvim_buf_get_name(buf) ~= ""
    and vim.startswith(vim.uri_from_bufnr(buf), "file:")
    and (not filetypes or vim.list_contains(filetypes, vim.bo[buf].filetype))
    and can_start()
end

---@param dispatchers vim.lsp.rpc.Dispatchers
function M.spawn(dispatchers)
  return vim.lsp.rpc.start({ assert(M.executable()), "serve" }, dispatchers, programs.isolation())
end

local function start(options)
  local settings = vim.deepcopy(vim.lsp.config[NAME]) --[[@as table]]
  settings.root_dir = nil
  vim.lsp.start(settings, vim.tbl_extend("force", options, { reuse_client = settings.reuse_client }))
end

local function attach_open_files()
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buf) and vim.bo[buf].filetype ~= "" and M.serves(buf) then
      start({ bufnr = buf })
    end
  end
end

local function needs_upgrade()
  local private, installed = install.find()
  return installed and not private and config.get().executable == "" and not has_own_command()
end

---Serve the open files and those opened later.
function M.enable()
  if enabled then
    return
  end
  enabled = true
  vim.lsp.enable(NAME)
  attach_open_files() -- before 0.11.2, vim.lsp.enable leaves them out
  if needs_upgrade() and not config.settings().offline then
    install.start(M.restart)
  end
end

local function offer_install(on_installed)
  local chosen = config.get().executable
  if chosen ~= "" then
    return messages.warn(t("Option executable names {path}, which cannot be run.", { path = chosen }))
  end
  local prompt = t("lsp-search needs its server. Install it into a private environment?")
  messages.choose(prompt, { t("Install"), t("Not now") }, function(choice)
    if choice == t("Install") then
      install.start(on_installed)
    end
  end)
end

---Call back with the running server, starting or installing it first if need be.
---@param callback fun(client: vim.lsp.Client)
function M.with_client(callback)
  for _, problem in ipairs(select(2, config.get())) do
    messages.warn(problem .. " " .. t("Searching offline until it is fixed."))
  end
  M.enable()
  local client = M.client()
  if client then
    M.send_settings()
    callback(client)
  elseif can_start() then
    table.insert(waiting, callback)
    start({ attach = false })
    attach_open_files()
  elseif install.is_running() then
    messages.notify(t("The server is still being installed."))
  else
    offer_install(function()
      M.with_client(callback)
    end)
  end
end

---Tell the server of any change since the last time.
---@param client? vim.lsp.Client
function M.send_settings(client)
  client = client or M.client()
  local settings = client and { lspSearch = config.settings() }
  if client and settings and not vim.deep_equal(client.settings, settings) then
    client.settings = settings
    client:notify("workspace/didChangeConfiguration", { settings = settings })
  end
end

---@param client vim.lsp.Client
function M.on_init(client)
  M.send_settings(client)
  local callbacks = waiting
  waiting = {}
  for _, callback in ipairs(callbacks) do
    vim.schedule_wrap(callback)(client) -- after the open files have been sent
  end
end

function M.on_exit(code, signal)
  local was_asked_to = code == 0 and signal == 0 or signal == vim.uv.constants.SIGTERM
  if was_asked_to or vim.v.exiting ~= vim.NIL then
    return
  end
  waiting = {}
  require("lsp_search.requests").cancel()
  crashes = crashes + 1
  vim.defer_fn(function()
    crashes = crashes - 1
  end, CRASH_MEMORY_MS)
  if crashes < MAX_CRASHES then
    vim.defer_fn(attach_open_files, 100 * crashes)
  else
    messages.warn(t("The server keeps crashing, so it was not restarted. See :checkhealth lsp_search."))
  end
end

function M.restart()
  require("lsp_search.requests").cancel()
  local client = M.client()
  if client then
    client:stop()
  end
  M.with_client(function() end)
end

return M
