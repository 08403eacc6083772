-- What a user does in Neovim, for tests/e2e/neovim.rs. Takes the name of a scene and the folder of `ctx`.

vim.env.PATH = arg[2] .. ':' .. vim.env.PATH
vim.cmd('filetype on')

local PATIENCE_MS = 120000
local messages = {}
vim.notify = function(message)
  table.insert(messages, message)
end

--- Waits until `look` gives `expected`.
local function expect(expected, look)
  local function is_so()
    return vim.deep_equal(look(), expected)
  end
  if not vim.wait(PATIENCE_MS, is_so, 10) then
    error(('expected %s, and got %s; messages: %s'):format(vim.inspect(expected), vim.inspect(look()), vim.inspect(messages)), 2)
  end
end

local function expect_message(part)
  expect(true, function()
    return table.concat(messages, '\n'):find(part, 1, true) ~= nil
  end)
end

local function edit(path)
  vim.cmd.drop(vim.fn.fnameescape(path))
  expect(1, function()
    return #vim.lsp.get_clients({ bufnr = 0, name = 'ctxd' })
  end)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mx', false)
end

local function cursor()
  return ('%s:%d:%d'):format(vim.fn.expand('%:.'), vim.fn.line('.'), vim.fn.col('.'))
end

local function place(item)
  return ('%s:%d:%d'):format(vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ':.'), item.lnum, item.col)
end

local function quickfix()
  return vim.tbl_map(place, vim.fn.getqflist())
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

local scenes = {}

function scenes.navigation()
  edit('shop/prices.py')
  press('ggO# Not saved<Esc>')
  edit('shop/cart.py')
  press('Go0<C-d>x = "🦀é", add_tax(1), Cart().total()<Esc>0fa')
  vim.lsp.buf.definition()
  expect('shop/prices.py:2:5', cursor)

  press('grr')
  expect({
    'shop/cart.py:1:25',
    'shop/cart.py:7:16',
    'shop/cart.py:12:15',
    'shop/prices.py:2:5',
    'tests/test_cart.py:2:25',
    'tests/test_cart.py:6:30',
  }, quickfix)
  vim.cmd.cclose()

  edit('shop/cart.py')
  press('G$Fo')
  press('K')
  expect(true, function()
    local window = vim.b.lsp_floating_preview
    local text = window and text_of(vim.api.nvim_win_get_buf(window)) or ''
    return text:find('def total(self)', 1, true) ~= nil and text:find('Totals are gross', 1, true) ~= nil
  end)

  vim.lsp.buf.outgoing_calls()
  expect({ 'add_tax' }, function()
    return vim.tbl_map(function(item)
      return item.text
    end, vim.fn.getqflist())
  end)
  vim.cmd.cclose()

  edit('shop/cart.py')
  press('Go0<C-d>class Gift(Cart): ...<Esc>0fC')
  vim.lsp.buf.typehierarchy('subtypes')
  expect({ 'shop/cart.py:13:1' }, quickfix)
  vim.cmd.cclose()

  vim.lsp.buf.workspace_symbol('check')
  expect({ 'shop/cart.py:10:5' }, quickfix)
  vim.cmd.cclose()

  edit('shop/cart.py')
  local window = vim.api.nvim_get_current_win()
  press('gO')
  expect({ 4, 5, 10, 12, 13 }, function()
    return vim.tbl_map(function(item)
      return item.lnum
    end, vim.fn.getloclist(window))
  end)
end

function scenes.rename()
  edit('shop/prices.py')
  press('ggOy = \'🦀\', add_tax<Esc>')
  vim.ui.input = function(options, confirm)
    assert(options.default == 'add_tax', options.default)
    confirm('größe')
  end
  press('grn')
  expect('y = \'🦀\', größe', vim.api.nvim_get_current_line)
  expect_message('odd #1%.py:3 (comment)')
  vim.cmd('silent wall')
end

function scenes.lenses()
  edit('shop/prices.py')
  local buffer = vim.api.nvim_get_current_buf()
  local function shown()
    vim.cmd('redraw!')
    local marks = vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true })
    local chunks = marks[1] and marks[1][4].virt_lines[1] or {}
    return vim.trim(vim.iter(chunks):fold('', function(line, chunk)
      return line .. chunk[1]
    end))
  end
  expect('2 uses | 1 test', shown)
  vim.fn.writefile({ 'from shop.prices import add_tax', 'add_tax(1)' }, 'run.py')
  expect('3 uses | 1 test', shown)

  local function run_lens(title)
    vim.ui.select = function(lenses, _, choose)
      choose(vim.iter(lenses):find(function(it)
        return it.lens.command.title == title
      end))
    end
    press('gggrx')
  end
  run_lens('1 test')
  expect_message('pytest tests/test_cart.py')
  run_lens('3 uses')
  expect(true, function()
    return vim.api.nvim_get_current_buf() ~= buffer and text_of(0):find('run.py:2', 1, true) ~= nil
  end)
end

scenes[arg[1]]()
for _, client in ipairs(vim.lsp.get_clients()) do
  client:stop()
end
expect({}, vim.lsp.get_clients)
io.stdout:write('played\n')
