vim.filetype.add({ extension = { sysm = "sysm", k3 = "k3" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = { "sysm", "k3", "cpp" },
  callback = function(event)
    vim.bo[event.buf].commentstring = "// %s"
    vim.lsp.start({
      name = "sysm",
      cmd = { "sysm", "lsp" },
      root_dir = vim.fn.getcwd(),
      on_attach = function(_, buffer)
        vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
      end,
    })
  end,
})

-- Given hints by two servers, Neovim draws the slower one's at their old places after an edit, and fails.
vim.api.nvim_create_autocmd("LspAttach", {
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client.name == "clangd" then
      client.server_capabilities.inlayHintProvider = nil
    end
  end,
})
