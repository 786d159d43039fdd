local server = require("lsp_search.server")

local function run_action(command)
  require("lsp_search.requests").run_action(command)
end

---@type vim.lsp.Config
return {
  cmd = server.spawn,
  -- The server finds each file's project by itself, so one process serves them all.
  root_dir = function(buf, start)
    if server.serves(buf) then
      start(nil)
    end
  end,
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  capabilities = { experimental = { lspSearch = true } },
  before_init = function(params)
    params.locale = require("lsp_search.messages").editor_locale()
  end,
  on_init = function(client)
    require("lsp_search.neighbours").adapt_requests(client)
    server.on_init(client)
  end,
  on_attach = function(_, buf)
    require("lsp_search.neighbours").keep_keyword_lookup(buf)
  end,
  on_exit = vim.schedule_wrap(server.on_exit),
  commands = {
    ["lspSearch.search"] = run_action,
    ["lspSearch.fetch"] = run_action,
    ["lspSearch.summarize"] = run_action,
  },
  handlers = {
    ["lspSearch/update"] = function(_, reply)
      require("lsp_search.requests").on_update(reply)
    end,
    ["window/showDocument"] = function(_, params)
      return { success = require("lsp_search.requests").show_document(params) }
    end,
    ["window/showMessage"] = function(_, params)
      local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }
      require("lsp_search.messages").notify(params.message, levels[params.type])
    end,
  },
}
