vim.filetype.add({ extension = { sysm = "sysm" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = { "sysm", "cpp" },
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
