-- The private server: an environment of our own that runs this checkout's code in place, so updating the
-- plugin updates the server. The environment is rebuilt when pyproject.toml changes.
local messages = require("lsp_search.messages")
local programs = require("lsp_search.programs")
local t = messages.t

local M = {}

local PYTHONS = { "python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py" }
local VERSION = "import ensurepip, sys; assert sys.version_info >= (3, 11); print(sys.version)"
local FOR_UV = ">=3.11,<3.15" -- every dependency has wheels for these
local ALL_EXTRAS, NEEDED_EXTRAS = "[mcp,semantic]", "[mcp]"
local GET_UV = programs.windows
    and 'powershell -ExecutionPolicy ByPass -c "irm https://astral.sh/uv/install.ps1 | iex"'
  or "curl -LsSf https://astral.sh/uv/install.sh | sh"

local this_file = assert(vim.uv.fs_realpath(debug.getinfo(1, "S").source:sub(2)))
local checkout = vim.fn.fnamemodify(this_file, ":h:h:h:h:h")
local running = false

local function program(environment, name)
  return vim.fs.joinpath(environment, programs.windows and "Scripts/" .. name .. ".exe" or "bin/" .. name)
end

---Names the environments that suit this checkout.
local function stamp()
  local ok, lines = pcall(vim.fn.readfile, vim.fs.joinpath(checkout, "pyproject.toml"))
  return vim.fn.sha256(checkout .. (ok and table.concat(lines) or "")):sub(1, 12)
end

---@return { path: string, current: boolean, ready: boolean }[]
local function environments()
  local found, folder = {}, programs.folder()
  for name in vim.fs.dir(folder) do
    if vim.startswith(name, "server-") then
      local path = vim.fs.joinpath(folder, name)
      local ready = vim.uv.fs_stat(vim.fs.joinpath(path, "ready")) ~= nil
      table.insert(found, { path = path, current = name:find(stamp(), 1, true) ~= nil, ready = ready })
    end
  end
  return found
end

---@return string? executable The private server, if it is up to date.
---@return boolean installed Whether the user has ever had one installed.
function M.find()
  local installed = false
  for _, environment in ipairs(environments()) do
    -- The interpreter is a link, which dangles once the system's Python has been replaced.
    local runs = vim.fn.executable(program(environment.path, "python")) == 1
    if environment.ready and environment.current and runs then
      return program(environment.path, "lsp-search"), true
    end
    installed = installed or environment.ready
  end
  return nil, installed
end

---Run a command from inside a coroutine.
---@param command string[]
---@param on_line? fun(line: string)
---@return boolean ok, string output
local function run(command, on_line)
  local thread, output, options = coroutine.running(), {}, programs.isolation()
  local function collect(_, text)
    table.insert(output, text)
    if text and on_line then
      vim.schedule_wrap(on_line)(vim.trim(text):match("[^\r\n]*$"))
    end
  end
  local env = vim.tbl_extend("force", options.env, {
    VIRTUAL_ENV = "",
    CONDA_PREFIX = "",
    UV_SYSTEM_CERTS = "1",
    HTTPS_PROXY = require("lsp_search.config").settings().proxy,
  })
  local started, problem = pcall(
    vim.system,
    command,
    { cwd = options.cwd, env = env, stdout = collect, stderr = collect },
    vim.schedule_wrap(function(result)
      assert(coroutine.resume(thread, result.code == 0 and result.signal == 0))
    end)
  )
  if not started then
    return false, tostring(problem)
  end
  local ok = coroutine.yield()
  return ok, table.concat(output)
end

---@class lsp_search.Attempt
---@field create string[] Makes the environment.
---@field install string[] Installs into it what is appended.
---@field extras string[] To try in turn.

---The ways to install, best first. A Python that is newer than some dependency's wheels fails quickly, and
---the next is tried. Only the last way may need a compiler.
---@return lsp_search.Attempt[]
local function attempts(environment)
  local python, ways, seen = program(environment, "python"), {}, {}
  for _, candidate in ipairs(programs.find(PYTHONS)) do
    local suits, version = run({ candidate, "-I", "-c", VERSION })
    if suits and not seen[version] then
      seen[version] = true
      table.insert(ways, {
        create = { candidate, "-I", "-m", "venv", environment },
        install = { python, "-I", "-m", "pip", "install", "--no-input", "--prefer-binary" },
      })
    end
  end
  local uv = programs.find({ "uv" })[1]
  if uv then
    table.insert(ways, {
      create = { uv, "venv", "--no-project", "--python", FOR_UV, environment },
      install = { uv, "pip", "install", "--compile-bytecode", "--python", python },
    })
  end
  local found = vim.tbl_map(function(way)
    local install = vim.list_extend(vim.list_slice(way.install), { "--only-binary", ":all:" })
    return { create = way.create, install = install, extras = { ALL_EXTRAS, NEEDED_EXTRAS } }
  end, ways)
  table.insert(found, ways[1] and vim.tbl_extend("error", ways[1], { extras = { NEEDED_EXTRAS } }))
  return found
end

---An installer's last lines are general advice. What went wrong comes earlier.
local function cause(output)
  return output:match("connection broken by ([^\r\n]+)")
    or output:match("ERROR: ([^\r\n]+)")
    or output:match(".*[Cc]ause[d by]*: ([^\r\n]+)")
    or output:match("error: ([^\r\n]+)")
    or vim.trim(output):match("[^\r\n]*$")
end

local function show_progress(line)
  messages.progress(t("Installing lsp-search… {step}", { step = line }))
end

---@param ways lsp_search.Attempt[]
---@return string? output Of the last command, if no way worked.
local function build(environment, ways)
  local ok, output
  for _, way in ipairs(ways) do
    vim.fn.delete(environment, "rf")
    ok, output = run(way.create, show_progress)
    for _, extras in ipairs(ok and way.extras or {}) do
      ok, output =
        run(vim.list_extend(vim.list_slice(way.install), { "--editable", checkout .. extras }), show_progress)
      if ok then
        return nil
      elseif output:find("connection broken") or output:find("Failed to fetch") then -- no other way would do better
        return output
      end
    end
  end
  return output
end

---@return string? problem
local function install()
  local name = ("server-%s-%d-%d"):format(stamp(), os.time(), vim.uv.os_getpid())
  local environment = vim.fs.joinpath(programs.folder(), name)
  show_progress("")
  local ways = attempts(environment)
  if #ways == 0 then
    return t("The server needs Python 3.11 or newer, or uv. This line installs uv: {line}", { line = GET_UV })
  end
  local output = build(environment, ways)
  if output then
    local log = vim.fs.joinpath(programs.folder(), "install.log")
    vim.fn.writefile(vim.split(output, "[\r\n]+", { trimempty = true }), log)
    vim.fn.delete(environment, "rf")
    return t("The server could not be installed. The log is {log}.", { log = log }) .. "\n" .. cause(output)
  end
  for _, other in ipairs(environments()) do
    if other.ready or not other.current then -- what is left is being built, here or by another Neovim
      vim.fn.delete(other.path, "rf")
    end
  end
  vim.fn.writefile({}, vim.fs.joinpath(environment, "ready"))
end

function M.is_running()
  return running
end

---@param on_installed fun()
function M.start(on_installed)
  if running then
    return
  end
  running = true
  coroutine.wrap(function()
    local _, problem = pcall(install)
    running = false
    if problem then
      return messages.notify(problem, vim.log.levels.ERROR)
    end
    messages.notify(t("The server is installed."))
    on_installed()
  end)()
end

return M
