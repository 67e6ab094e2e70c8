import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, pathOf } from '../support/programs';
import { PROJECT, UMWELT, workspaceWith } from '../support/workspace';

// Debian 12 has Neovim 0.7, which lacks the two conveniences that the manual uses.
const BEFORE_0_8 = `
vim.g.do_filetype_lua = 1
vim.lsp.start = vim.lsp.start or function(config) vim.lsp.buf_attach_client(0, vim.lsp.start_client(config)) end
`;

const SESSION = `
local function report(text) io.stdout:write(text .. '\\n') end
local function diagnosed(count) assert(vim.wait(20000, function() return #vim.diagnostic.get(0) == count end), 'no diagnostics') end
local function ask(method, line, character, extra)
  local place = { line = line, character = character }
  local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = place, range = { start = place, ['end'] = place } }
  return select(2, next(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, vim.tbl_extend('force', params, extra or {}), 20000))).result
end
local function apply(edits) vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), 'utf-16') end

diagnosed(1)
report(vim.diagnostic.get(0)[1].code)
apply(ask('codeAction', 0, 10, { context = { diagnostics = {} } })[1].edit.changes[vim.uri_from_bufnr(0)])
diagnosed(0)
report(ask('completion', 0, 6).items[1].label)
report(ask('hover', 0, 6).contents.value:match('Matches.*'))
apply(ask('formatting', 0, 0, { options = { tabSize = 2, insertSpaces = true } }))
vim.cmd('write')

-- The server writes its code cache as it ends, which must be before the workspace is removed.
local clients = vim.lsp.get_clients or vim.lsp.get_active_clients
vim.lsp.stop_client(clients())
assert(vim.wait(20000, function() return next(clients()) == nil end), 'the server did not end')
report('ended')
`;

describeWith(['nvim'], 'Neovim', () => {
  test('with the set-up in the manual, it diagnoses, fixes, completes, explains and formats', () => {
    const [, setUp] = /```lua\n([^`]*)```/.exec(readFileSync(join(PROJECT, 'docs/editors.md'), 'utf8'));
    const workspace = workspaceWith({
      'policy.umw': 'dir#/src{edtable:true}\n',
      'src/a.py': '',
      '../init.lua': BEFORE_0_8 + setUp,
      '../session.lua': SESSION,
      '../bin/umwelt': { link: UMWELT },
    });
    const args = ['--headless', '-n', '-u', '../init.lua', 'policy.umw', '+luafile ../session.lua', '+qa!'];
    const { stdout } = workspace.spawn(pathOf('nvim'), args, {
      env: { PATH: `${workspace.top}/bin:${workspace.env.PATH}` },
      timeout: 50_000,
    });
    expect(stdout).toBe('unknown-property\n/src\nMatches today: `src/`\nended\n');
    expect(workspace.read('policy.umw')).toBe('dir#/src { editable: true; }\n');
  });
});
