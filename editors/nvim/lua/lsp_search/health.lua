local config = require("lsp_search.config")
local server = require("lsp_search.server")
local t = require("lsp_search.messages").t

local M = {}

local START_MS, DOCTOR_MS = 10000, 30000

local function check_options()
  local _, problems = config.get()
  for _, problem in ipairs(problems) do
    vim.health.error(problem, ":help lsp-search-options")
  end
  if #problems == 0 then
    vim.health.ok(t("The options are valid."))
  end
end

---@return vim.lsp.Client?
local function check_server()
  local executable = server.executable()
  if not (executable or server.client()) then
    vim.health.error(
      t("The server was not found."),
      t("Run :LspSearch install, or set the option executable.")
    )
    return nil
  end
  server.with_client(function() end)
  vim.wait(START_MS, function()
    return server.client() ~= nil
  end)
  local client = server.client()
  if client then
    local version = client.server_info and client.server_info.version or "?"
    vim.health.ok(t("Server {version} is running: {path}", { version = version, path = executable or "" }))
  else
    local log = vim.fs.joinpath(vim.fn.stdpath("log"), "lsp.log")
    vim.health.error(t("The server did not start."), t("Its output is in {log}.", { log = log }))
  end
  return client
end

---@param client vim.lsp.Client
local function run_doctor(client)
  local arguments = { { uri = vim.uri_from_fname(vim.fn.getcwd()), show = "none" } }
  local params = { command = "lspSearch.doctor", arguments = arguments }
  local reply = client:request_sync("workspace/executeCommand", params, DOCTOR_MS, 0)
  if not (reply and reply.result) then
    return vim.health.error(t("The server's checks did not finish."), ":LspSearch restart")
  end
  for _, check in ipairs(reply.result.checks) do
    local report = check.ok == true and vim.health.ok
      or check.ok == false and vim.health.warn
      or vim.health.info
    report(check.name .. ": " .. check.detail)
  end
end

function M.check()
  vim.health.start("lsp-search")
  check_options()
  local client = check_server()
  if client then
    vim.health.start(t("The server's own checks"))
    run_doctor(client)
  end
end

return M
