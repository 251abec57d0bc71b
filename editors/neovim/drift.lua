vim.filetype.add({ extension = { wgsl = "wgsl", wesl = "wesl" } })
vim.lsp.config("drift", {
  cmd = { "drift", "lsp" },
  filetypes = { "wgsl", "wesl", "toml" },
  root_markers = { "drift.toml" },
})
vim.lsp.enable("drift")
