// Claude Code's permission rules as its manual describes them, for single commands of plain words.

const escaped = (text) => text.replace(/[\\^$.+()[\]{}|?]/g, '\\$&');

function matchesCommand(pattern, command) {
  const spaced = pattern.replace(/:\*$/, ' *');
  const isPrefix = /^[^*]* \*$/.test(spaced);
  return (
    new RegExp(`^${escaped(spaced).replaceAll('*', '.*')}$`).test(command) ||
    (isPrefix && command === spaced.slice(0, -2))
  );
}

function matchesPath(pattern, path, isGrant, { workspace, home, anchor }) {
  const [, sigil = '', rest] = /^(\/\/|~\/|\/|\.\/)?(.*)$/.exec(pattern);
  const base = { '//': '', '~/': home, '/': anchor }[sigil] ?? workspace;
  const floats = ['', './'].includes(sigil) && (!isGrant || !/\/./.test(pattern));
  const glob = rest.replace(/\*\*\/|\*\*$|\*|\?|\[\w+\]|\/$|[^*?]/g, (piece, at) => {
    if (piece === '/' && at === rest.length - 1) return '/.+';
    return (
      { '**/': '(?:.*/)?', '**': '.+', '*': '[^/]*', '?': '[^/]' }[piece] ?? (piece.length > 1 ? piece : escaped(piece))
    );
  });
  return new RegExp(`^${escaped(base)}/${floats ? '(?:.*/)?' : ''}${glob}(?:/.*)?$`).test(path);
}

function matches(rule, { tool, input }, isGrant, places) {
  const [, name, specifier] = /^([^(]+)(?:\((.*)\))?$/.exec(rule);
  if (name.startsWith('mcp__')) return tool.startsWith(`${name}__`) || matchesCommand(name, tool);
  // Edit covers Write, and what cannot be read cannot be changed. What may be changed may be read.
  const own = { Write: 'Edit' }[tool] ?? tool;
  const isImplied = specifier && (isGrant ? name === 'Edit' && own === 'Read' : name === 'Read' && own === 'Edit');
  if (name !== own && !isImplied) return name === tool && !specifier;
  if (!specifier) return true;
  if (tool === 'Bash') return matchesCommand(specifier, input.command);
  if (tool === 'WebFetch') return matchesCommand(specifier.slice('domain:'.length), new URL(input.url).hostname);
  if (tool === 'Skill')
    return matchesCommand(specifier, input.skill) || input.skill.startsWith(specifier.replace(/\*$/, ''));
  return matchesPath(specifier, input.file_path, isGrant, places);
}

export function claudeVerdict({ allow, ask, deny, defaultMode }, call, places) {
  const asked = defaultMode === 'dontAsk' ? 'deny' : 'ask';
  const path = call.input.file_path;
  const isInside = path?.startsWith(`${places.workspace}/`);
  const isChange = path && call.tool !== 'Read';
  if (deny.some((rule) => matches(rule, call, false, places))) return 'deny';
  if (isChange && defaultMode === 'plan') return 'deny';
  if (ask.some((rule) => matches(rule, call, false, places))) return asked;
  if (isChange && isInside && /\/\.(?:git|claude|vscode)\//.test(path)) return asked;
  if (allow.some((rule) => matches(rule, call, true, places))) return 'allow';
  return isInside && (!isChange || defaultMode === 'acceptEdits') ? 'allow' : asked;
}
