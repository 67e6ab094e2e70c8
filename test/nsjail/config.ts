const TOKEN = /\s+|#[^\n]*|[{}:]|"(?:[ !#-[\]-~]|\\["\\]|\\[0-3][0-7]{2})*"|[\w.]+/gy;

function scalarOf(token) {
  if (token[0] !== '"') return /^[A-Z]/.test(token) ? { constant: token } : JSON.parse(token);
  const bytes = token
    .slice(1, -1)
    .replace(/\\(\d{3}|.)/g, (_, code) => (code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : code));
  return Buffer.from(bytes, 'latin1').toString();
}

/** Reads a config in the text format of Protocol Buffers. Only the fields that nsjail repeats may come twice. */
export function parseConfig(text) {
  const all = text.match(TOKEN);
  if (all.join('') !== text) throw new Error(`cannot read ${text.slice(all.join('').length).slice(0, 40)}`);
  const tokens = all.filter((token) => !/^[\s#]/.test(token));
  const message = (repeated = []) => {
    const fields = Object.fromEntries(repeated.map((name) => [name, []]));
    for (let name = tokens.shift(); name !== undefined && name !== '}'; name = tokens.shift()) {
      const value = tokens.shift() === '{' ? message() : scalarOf(tokens.shift());
      if (repeated.includes(name)) fields[name].push(value);
      else if (name in fields) throw new Error(`${name} is set twice`);
      else fields[name] = value;
    }
    return fields;
  };
  return message(['mount', 'envar', 'seccomp_string']);
}
