-- ctxd for Neovim 0.12. Copy this file to ~/.config/nvim/plugin/; `ctx` has to be on PATH.
--
-- Neovim's own keys then work in every file of a git checkout: K, CTRL-], grr, gri, grt, grn and gO, and grx for a lens.

vim.lsp.config('ctxd', {
  cmd = { 'ctx', 'lsp' },
  root_markers = { '.git' },
  workspace_required = true,
  -- Beside a language's own server, this keeps only the lenses and the memories in hover:
  -- init_options = { navigation = false },
  on_attach = function(_, buffer)
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable('ctxd')
