-- Drives `sysm lsp` through Neovim's own client, set up by the file that users copy.
-- Usage, with sysm on the PATH: nvim --headless --clean -l test.lua
dofile(vim.fs.dirname(arg[0]) .. "/sysm.lua")

-- The server answers in its own time, so each check waits for its value.
local function expect(what, wanted, get)
  local function arrived()
    return vim.deep_equal(get(), wanted)
  end
  if not vim.wait(30000, arrived, 10) then
    error(("%s: wanted %s, got %s"):format(what, vim.inspect(wanted), vim.inspect(get())), 2)
  end
  io.write("ok: ", what, "\n")
end

local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

-- Each hint, with the text that follows it. Neovim has turned its column into bytes.
local function hints()
  local found = vim.tbl_map(function(entry)
    local label, at = entry.inlay_hint.label, entry.inlay_hint.position
    local word = type(label) == "string" and label or label[1].value
    return ("%d: %s|%s"):format(at.line + 1, word, lines()[at.line + 1]:sub(at.character + 1))
  end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
  table.sort(found)
  return found
end

local function errors()
  return vim.tbl_map(function(diagnostic)
    local line = diagnostic.lnum + 1
    return { line = line, text = lines()[line]:sub(diagnostic.col + 1, diagnostic.end_col) }
  end, vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }))
end

local function apply(kind, line, text)
  vim.api.nvim_win_set_cursor(0, { line, assert(lines()[line]:find(text, 1, true)) - 1 })
  vim.lsp.buf.code_action({ context = { only = { kind } }, apply = true })
end

-- Stands in for clangd, with a hint at the start of any file.
local function other_server()
  local answers = {
    initialize = { capabilities = { inlayHintProvider = true } },
    ["textDocument/inlayHint"] = { { label = "other", position = { line = 0, character = 0 } } },
  }
  local function nothing() end
  local function request(method, _, reply)
    vim.schedule(function() reply(nil, answers[method]) end)
    return true, 1
  end
  return { request = request, notify = nothing, is_closing = nothing, terminate = nothing }
end

-- The emoji makes byte, UTF-16 and UTF-32 columns differ.
local path = vim.fn.tempname() .. ".sysm"
vim.fn.writefile({
  "rows = [1, 2]",
  "backup = rows",
  'report = {title = "🦀", rows = rows}',
  "backup? report?",
}, path)
vim.o.swapfile = false
vim.cmd.edit(vim.fn.fnameescape(path))
vim.lsp.start({ name = "clangd", cmd = other_server })
expect("both servers attach", 2, function() return #vim.lsp.get_clients({ bufnr = 0 }) end)
expect("hints on opening", { "2: copy|rows", "3: move|rows}" }, hints)

vim.api.nvim_buf_set_text(0, 1, 9, 1, 9, { "move " })
expect("an error after typing a wrong move", { { line = 3, text = "rows" } }, errors)

apply("quickfix", 3, "rows}")
expect("the quick fix restores the copy", "backup = copy rows", function() return lines()[2] end)
expect("the error goes", {}, errors)

apply("source.fixAll", 1, "rows")
expect("fix all makes the move", {
  "rows = [1, 2]",
  "backup = copy rows",
  'report = {title = "🦀", rows = move rows}',
  "backup? report?",
}, lines)
expect("no hints are left", {}, hints)

vim.api.nvim_buf_set_lines(0, -1, -1, true, { "backup[0] += abs(1.5)" })
expect("colours", { "operator", "function", "number" }, function()
  return vim.tbl_map(function(column)
    local token = (vim.lsp.semantic_tokens.get_at_pos(0, 4, column) or {})[1]
    return token and token.type or "none"
  end, { 11, 13, 19 })
end)

local k3 = vim.fn.tempname() .. ".k3"
vim.fn.writefile({ "declare name : string", "trigger greet : string = \\_ -> (greet, me) <- name" }, k3)
vim.cmd.edit({ vim.fn.fnameescape(k3), bang = true })
expect("hints in K3", { "2: copy|name" }, hints)
