import type { AgentEvent } from '../guard/events';
import { codeOf, type Failure, messageOf } from '../system/failure';
import { stateFolder } from '../system/folders';
import { printable } from '../system/text';

function helpFor(error: unknown): string {
  // Not `instanceof`: the compiler is in another bundle, with a class of its own.
  const { help } = (error ?? {}) as Partial<Failure>;
  if (help) return help;
  const code = codeOf(error) ?? '';
  if (/^(ENOSPC|EDQUOT|EFBIG|SQLITE_(FULL|IOERR))/.test(code)) return `free some space for \`${stateFolder()}\``;
  if (/^(EACCES|EPERM|EROFS|ENOTDIR|SQLITE_(CANTOPEN|READONLY))/.test(code))
    return `make \`${stateFolder()}\` a writable folder`;
  return 'run `umwelt doctor`';
}

const CONSEQUENCES: Partial<Record<AgentEvent['kind'], string>> = {
  'before-tool': 'umwelt cannot judge this call, so it is denied',
  'after-tool': 'umwelt cannot record this result, so it is withheld',
  'config-change': 'umwelt keeps the old settings',
};

/** What the model and the person are told when the guard itself fails. */
export function refusal(error: unknown, kind: AgentEvent['kind'] = 'before-tool'): string {
  const consequence = CONSEQUENCES[kind] ?? 'umwelt will deny every tool call';
  const cause = messageOf(error).split('\n').slice(0, 12).map(printable).join('\n');
  return `${consequence}: ${cause}\nA person must fix this: ${printable(helpFor(error))}`;
}
