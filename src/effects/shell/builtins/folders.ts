import { dirname, isAbsolute, resolve } from 'node:path';
import { entryAt } from '../../../system/files';
import { isKnown } from '../../holes';
import { dead, type Outcome, withEntry } from '../state';
import { type Builtin, type Call, lettersOf, operandsOf } from './call';

/** A longer one is not followed, so that a line of many `cd`s stays quick. */
const MAX_FOLDER = 1024;

function moveTo({ shell, action, args }: Call, word: string | undefined): Outcome {
  const { holes, files } = shell.scene;
  const before = shell.state;
  const searches = before.variables.has('CDPATH') && !/^\.{0,2}\//.test(word ?? '');
  const places = word === undefined || searches || !holes.isTame(word) ? undefined : holes.choices(word);
  const folders = places?.flatMap((place) =>
    (isAbsolute(place) ? ['/'] : (holes.choices(before.cwd) ?? [before.cwd])).map((cwd) => {
      const spelled = isAbsolute(place) ? place : `${cwd}/${place}`;
      if (spelled.length > MAX_FOLDER || holes.within(spelled).some((hole) => hole.kind !== 'name')) return undefined;
      // `..` undoes the last name as it was typed, unless that leads nowhere.
      const logical = resolve(spelled);
      const physical = lettersOf(args).includes('P') || before.variables.has('-P') || !files.isFolder(logical);
      return physical && isKnown(spelled) ? files.real(spelled) : logical;
    }),
  );
  const known = folders?.every((folder) => folder !== undefined) ? (folders as string[]) : undefined;
  const cwd = known ? holes.choice('$PWD', known) : holes.unknown('$PWD');
  shell.assign('OLDPWD', [before.cwd]);
  if (before.variables.has('PWD')) shell.assign('PWD', [cwd]);
  const made = before.variables.get('-made')?.values ?? [];
  const isThere = (folder: string): boolean =>
    files.canEnter(
      holes.replace(folder, () => '0'),
      made.includes(folder) || files.temporary.has(folder),
    );
  const isSure = operandsOf(args).length < 2 && /^(?:-[LP])*$/.test(lettersOf(args)) && known?.every(isThere);
  if (!known) action.step.altered = true;
  return { ok: { ...shell.state, cwd }, fail: isSure ? dead(before) : before };
}

export const cd: Builtin = (call) => {
  const { variables } = call.shell.state;
  const [word = variables.get('HOME')?.values[0] ?? call.shell.scene.surroundings.home] = operandsOf(call.args);
  return moveTo(call, word === '-' ? variables.get('OLDPWD')?.values[0] : word);
};

/** The folder stack is kept as a variable, under a name that no script can use. */
export const pushd: Builtin = (call) => {
  const { shell, args } = call;
  const before = shell.state;
  const [word] = args;
  const plain = args.length === 1 && !/^[-+]/.test(word as string);
  const stack = plain ? [before.cwd, ...(before.variables.get('-stack')?.values ?? [])] : [];
  const { ok, fail } = moveTo(call, plain ? word : undefined);
  return { ok: { ...ok, variables: withEntry(ok.variables, '-stack', { values: stack, from: [] }) }, fail };
};

export const popd: Builtin = (call) => {
  const [top, ...rest] = call.shell.state.variables.get('-stack')?.values ?? [];
  call.shell.assign('-stack', call.args.length === 0 ? rest : []);
  return moveTo(call, call.args.length === 0 ? top : undefined);
};

/** Remembers the folders of the latest `mkdir` that cannot fail, so that a `cd` into one is known to succeed. */
export const mkdir: Builtin = ({ shell, action, args }) => {
  const { files } = shell.scene;
  const paths = operandsOf(args).map((word) => (isKnown(word) && action.pathOf(word)) || undefined);
  const isSure = (path: string | undefined): path is string =>
    path !== undefined &&
    files.canEnter(path, true) &&
    (args[0] === '-p' || (!entryAt(path) && files.canEnter(dirname(path), false)));
  if (!/^(?:-p)?$/.test(lettersOf(args)) || args.some((word) => word.startsWith('--')) || !paths.every(isSure)) return;
  shell.assign(
    '-made',
    paths.map((path) => resolve(path)),
  );
  return args[0] === '-p' ? { ok: shell.state, fail: dead(shell.state) } : undefined;
};
