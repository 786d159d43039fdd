local M = {}

---Set options. Calling it is optional, and a later call takes effect at once.
---@param options? lsp_search.Options
function M.setup(options)
  vim.g.lsp_search = options or {}
  if package.loaded["lsp_search.server"] then
    require("lsp_search.server").send_settings()
  end
end

return M
