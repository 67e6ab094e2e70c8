import { type Binding, set } from '../variables';
import { type Builtin, type Call, lettersOf, operandsOf } from './call';

export function forget({ shell, action }: Call, names: readonly string[], kind: 'text' | 'words' = 'text'): undefined {
  for (const name of names) set(shell, action, { name, values: [shell.scene.holes.unknown(`$${name}`, kind)] });
}

export const declare: Builtin = (call) => {
  const { shell, action, name: builtin, args } = call;
  const letters = lettersOf(args) + ({ export: 'x', readonly: 'r' }[builtin as 'export'] ?? '');
  const words = operandsOf(args);
  if (words.length + call.bindings.length === 0 || letters.includes('p')) action.step.variables.push('*');
  if (letters.includes('n') && builtin !== 'export')
    action.unknown('program', 'what a name reference changes cannot be known');
  if (/f/i.test(letters)) {
    if (letters.includes('x')) action.unknown('program', 'an exported function can stand in for any program');
    return;
  }
  const { frame } = shell;
  // Outside a function, `local` fails.
  if (builtin === 'local' && !frame) return;
  const isLocal = frame && /^(?:local|declare|typeset)$/.test(builtin) && !letters.includes('g');
  const quoted = words.map((word): Partial<Binding> & { name: string } => {
    const [, name = word, value] = /^(\w+)=(.*)/s.exec(word) ?? [];
    // `declare -a 'x=(…)'` expands its value once more.
    if (value !== undefined && /^[(\0]/.test(value) && /a/i.test(letters)) return { name: word };
    return { name, ...(value !== undefined && { values: [value] }) };
  });
  for (const { name, values } of [...call.bindings, ...quoted]) {
    const earlier = shell.state.variables.get(name);
    const unknown = [shell.scene.holes.unknown(`$${name}`, letters.includes('i') ? 'name' : 'words')];
    if (isLocal && !frame.hidden.has(name)) {
      // If only some paths declare it, the others change the outer variable.
      const isSure = shell.doubt === frame.doubt && !shell.jumped;
      frame.hidden.set(name, isSure || !earlier ? earlier : { ...earlier, values: unknown });
    }
    if (letters.includes('i') && !values?.every((value) => /^-?\d*$/.test(value)))
      action.unknown('code', `the arithmetic for ${action.quote(name)} may run commands`);
    const kept = values ?? (isLocal ? [] : earlier?.values);
    const more = {
      ...(letters.includes('x') && { exported: true }),
      ...(/[Arilu]/.test(letters) && { guarded: true }),
    };
    if (kept || !/^\w+$/.test(name) || more.guarded)
      set(shell, action, { name, values: /[Ailu]/.test(letters) ? unknown : (kept ?? unknown) }, more);
  }
};

export const read: Builtin = (call) => {
  const { shell, action, args } = call;
  const { holes } = shell.scene;
  const names: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    if (!word.startsWith('-')) names.push(word);
    else if (/^-[rse]*[dinNptu]$/.test(word)) index++;
  }
  const [name = 'REPLY', another] = names;
  const input = action.stdin?.replace(/\n$/, '');
  const isPlain = input !== undefined && !another && !args.some((word) => /^-.*[anNu]/.test(word));
  const isFound = isPlain && holes.only(input)?.kind === 'paths';
  if (!isFound && !(isPlain && !/\\/.test(input) && !lettersOf(args).includes('d')))
    return forget(call, [name, ...names.slice(1)], 'words');
  const lines = input.split('\n').flatMap((line) => holes.choices(line) ?? [holes.unknown('')]);
  set(shell, action, { name, values: [isFound ? holes.single(input) : holes.choice(`$${name}`, [...lines, ''])] });
};

export const mapfile: Builtin = (call) => {
  if (lettersOf(call.args).includes('C'))
    call.action.unknown('program', 'the callback of `mapfile` cannot be followed');
  const [name = 'MAPFILE'] = call.args.filter((word) => /^[A-Za-z_\0]/.test(word)).slice(-1);
  const { holes } = call.shell.scene;
  const input = call.action.stdin?.trimEnd() ?? '';
  const isPlain = call.args.filter((word) => word !== '-t' && word !== '-d' && word !== '').join() === name;
  if (!isPlain || holes.only(input)?.kind !== 'paths') return forget(call, [name], 'words');
  set(call.shell, call.action, { name, values: [holes.asWords(input)] });
};
