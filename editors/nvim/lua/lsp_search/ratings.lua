-- Rates sites, lists the ratings, and takes them back.
local messages = require("lsp_search.messages")
local requests = require("lsp_search.requests")
local t = messages.t

local M = {}

local earlier = {} ---@type { host: string, rating: string }[] What each rating replaced, the latest last.

---@param host string
---@param rating string
---@param note? string Said in place of the server's message.
function M.rate(host, rating, note)
  requests.execute(
    "rateSite",
    { host = host, rating = rating, show = note and "none" or "document" },
    function(reply)
      if reply then
        table.insert(earlier, { host = reply.host, rating = reply.previous })
        requests.search_again()
        if note then
          messages.notify(note)
        end
      end
    end
  )
end

function M.undo()
  local last = table.remove(earlier)
  if not last then
    return messages.progress(t("There is no rating to undo."))
  end
  requests.execute("rateSite", vim.tbl_extend("force", last, { show = "document" }), requests.search_again)
end

function M.list()
  requests.execute("ratings", {}, function(reply)
    if reply and #reply.ratings == 0 then
      messages.notify(t("You have rated no site."))
    elseif reply then
      messages.choose(t("Take a rating back"), reply.ratings, function(entry)
        M.rate(entry.host, "none")
      end, function(entry)
        return entry.host .. ": " .. entry.rating
      end)
    end
  end)
end

return M
