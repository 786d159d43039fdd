-- Finds and starts programs, never one that belongs to the project or its environment.
local M = {}

M.windows = vim.fn.has("win32") == 1
local SEPARATOR = M.windows and ";" or ":"

local function real(path)
  return vim.fs.normalize(vim.uv.fs_realpath(path) or path)
end

local function contains(folder, path)
  return vim.fs.relpath(folder, path) ~= nil
end

---@return string[]
local function project_folders()
  local cwd, home = vim.fn.getcwd(), real(vim.fs.normalize("~"))
  local folders = {
    cwd,
    vim.fs.root(cwd, ".git") or "",
    vim.bo.buftype == "" and vim.fs.root(0, ".git") or "",
    vim.env.VIRTUAL_ENV or "",
    vim.env.CONDA_DEFAULT_ENV ~= "base" and vim.env.CONDA_PREFIX or "",
  }
  -- The home folder is not a project: the user's own tools live in it.
  return vim.tbl_filter(function(folder)
    return folder ~= "" and not contains(folder, home)
  end, vim.tbl_map(real, folders))
end

local function is_outside(folders, path)
  return not vim.iter(folders):any(function(folder)
    return contains(folder, real(path))
  end)
end

---@return string[]
local function search_path()
  local entries = vim.split(vim.env.PATH or "", SEPARATOR, { trimempty = true })
  table.insert(entries, vim.fs.normalize("~/.local/bin")) -- where uv installs itself and its tools
  local folders = project_folders()
  return vim.tbl_filter(function(entry)
    return vim.fn.isabsolutepath(entry) == 1 and is_outside(folders, entry)
  end, entries)
end

---Every program of one of these names, in the order of PATH.
---@param names string[]
---@return string[]
function M.find(names)
  local found, folders = {}, project_folders()
  for _, entry in ipairs(search_path()) do
    for _, name in ipairs(names) do
      local path = vim.fs.joinpath(entry, M.windows and name .. ".exe" or name)
      if vim.fn.executable(path) == 1 and is_outside(folders, path) then
        table.insert(found, path)
      end
    end
  end
  return found
end

---Our own folder, which holds the private server.
---@return string
function M.folder()
  local folder = vim.fs.joinpath(vim.fn.stdpath("data"), "lsp-search")
  vim.fn.mkdir(folder, "p")
  return folder
end

---How to start a child so that it can neither import nor run the project's code.
---@return { cwd: string, env: table<string, string> }
function M.isolation()
  return {
    cwd = M.folder(),
    env = { PATH = table.concat(search_path(), SEPARATOR), PYTHONPATH = "", PYTHONHOME = "" },
  }
end

return M
