-- Run by scripts/editors in a headless Neovim that has loaded drift.lua, in an empty folder.

local function wait(what, is_done)
  assert(vim.wait(30000, is_done, 20), "Neovim never saw " .. what)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function check(extension, import, condition, ending)
  vim.fn.mkdir(extension)
  local main = ("%s/main.%s"):format(extension, extension)
  vim.fn.writefile({ "[shaders.main]", ('source = "main.%s"'):format(extension), "features.FOG = {}" }, extension .. "/drift.toml")
  vim.fn.writefile({ "// Grain.", "fn grain() {}" }, ("%s/noise.%s"):format(extension, extension))
  vim.fn.writefile({ import, "@compute @workgroup_size(1) fn main() {", condition, "/* 🦀 */ grian();", ending, "}" }, main)

  vim.cmd.edit(main)
  wait("an error", function() return #errors() == 1 end)
  local found = errors()[1]
  assert(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] == "grian", vim.inspect(found))
  assert(found.message:find("when FOG is on", 1, true), found.message)

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == "Change to `grain`" end })
  wait("the quick fix cure it", function() return #errors() == 0 end)

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.definition()
  wait("the definition", function() return vim.fn.expand("%:t:r") == "noise" end)
  assert(vim.deep_equal(vim.api.nvim_win_get_cursor(0), { 2, 3 }))
end

check("wgsl", "#import noise::grain", "#ifdef FOG", "#endif")
check("wesl", "import package::noise::grain;", "@if(FOG)", "")
print("Neovim showed an error, cured it and followed a definition, in both dialects.\n")
