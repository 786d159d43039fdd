-- Runs at start-up, so it loads no module: everything is required on first use.
if vim.g.loaded_lsp_search then
  return
end
vim.g.loaded_lsp_search = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("lsp-search needs Neovim 0.11 or newer", vim.log.levels.ERROR)
  return
end

vim.api.nvim_create_user_command("LspSearch", function(call)
  require("lsp_search.commands").run(call)
end, {
  nargs = "*",
  range = true,
  bang = true,
  desc = "Search the web and the installed docs",
  complete = function(lead, line)
    return require("lsp_search.commands").complete(lead, line)
  end,
})

local function plug(mode, name, keys)
  vim.api.nvim_set_keymap(mode, "<Plug>(lsp-search" .. name .. ")", keys, { noremap = true, silent = true })
end
plug("n", "", "<Cmd>LspSearch<CR>")
plug("x", "", ":LspSearch<CR>")
plug("x", "-hover", ":LspSearch hover<CR>")
for name in ("cursor diagnostic clipboard hover read summarize history resume"):gmatch("%S+") do
  plug("n", "-" .. name, "<Cmd>LspSearch " .. name .. "<CR>")
end

-- Loading vim.lsp takes milliseconds, so that waits until the first file is on screen.
local function autostart()
  vim.defer_fn(function()
    if require("lsp_search.config").get().autostart then
      require("lsp_search.server").enable()
    end
  end, 10)
end
if vim.v.vim_did_enter == 1 then
  autostart()
else
  vim.api.nvim_create_autocmd("VimEnter", { once = true, callback = autostart })
end
