-- Waits for an error, applies its quick fix, waits for the error to go, and saves.

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local ok, failure = pcall(function()
  assert(vim.wait(60000, function() return #errors() > 0 end), "no diagnostic came")
  local first = errors()[1]
  io.stdout:write(first.code, " ", vim.api.nvim_buf_get_text(0, first.lnum, first.col, first.end_lnum, first.end_col, {})[1])
  vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
  vim.ui.select = function(items, _, choose) choose(items[1]) end
  vim.lsp.buf.code_action()
  assert(vim.wait(60000, function() return #errors() == 0 end), "the error stayed")
  vim.cmd.write()
end)

if not ok then
  io.stderr:write(failure)
end
vim.cmd(ok and "qall" or "cquit")
