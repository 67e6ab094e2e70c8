import { expandHome } from '../../world/paths';
import { type Behaviour, own } from './catalogue/spec';
import { ADDRESS_ROLES } from './roles/addresses';
import { ARCHIVE_ROLES } from './roles/archives';
import { AWK_ROLES } from './roles/awk';
import { COPY_ROLES } from './roles/copies';
import { FD_ROLES } from './roles/fd';
import { FILE_ROLES } from './roles/files';
import { FIND_ROLES } from './roles/find';
import { GIT_ROLES } from './roles/git';
import { JQ_ROLES } from './roles/jq';
import { LAUNCH_ROLES } from './roles/launch';
import { NETWORK_ROLES } from './roles/network';
import { PATCH_ROLES } from './roles/patches';
import { SED_ROLES } from './roles/sed';
import { SELECTION_ROLES } from './roles/selection';
import type { Role, Use } from './use';

/** The catalogue's vocabulary: each role turns the words that play it into effects. A group is loaded when it is searched. */
const GROUPS = [
  () => FILE_ROLES,
  () => SELECTION_ROLES,
  () => PATCH_ROLES,
  () => ADDRESS_ROLES,
  () => GIT_ROLES,
  () => LAUNCH_ROLES,
  () => COPY_ROLES,
  () => FIND_ROLES,
  () => FD_ROLES,
  () => SED_ROLES,
  () => AWK_ROLES,
  () => JQ_ROLES,
  () => ARCHIVE_ROLES,
  () => NETWORK_ROLES,
];

type KeyOfAny<Group> = Group extends unknown ? keyof Group : never;
export type RoleName = KeyOfAny<ReturnType<(typeof GROUPS)[number]>>;

export function roleNames(): string[] {
  return GROUPS.flatMap((group) => Object.keys(group()));
}

export function play(use: Use, role: RoleName, words: readonly string[]): void {
  for (const group of GROUPS) {
    const found = own<Role>(group(), role);
    if (found) return void found(use, words);
  }
  throw new Error(`the catalogue names an unknown role \`${role}\``);
}

const UNKNOWN: Readonly<Record<NonNullable<Behaviour['unknown']>[number], string>> = {
  read: 'which files NAME reads cannot be known',
  write: 'which files NAME writes cannot be known',
  delete: 'which files NAME removes cannot be known',
  connect: 'which hosts NAME contacts cannot be known',
  code: 'which code NAME runs cannot be known',
  operation: 'what NAME does cannot be known',
  program: 'which programs NAME runs cannot be known',
};

/** What a program or tool does whatever its arguments are. */
export function behave(use: Use): void {
  const { always = [], unknown = [], opaque, outlet, refused } = use.behaviour;
  for (const [role, word] of always) play(use, role, [expandHome(word, use.scene.surroundings.home)]);
  for (const about of unknown) use.unknown(about, UNKNOWN[about].split('NAME').join(use.quote(use.name)));
  if (opaque) use.step.opaque = true;
  if (outlet) use.step.outlet = true;
  if (refused) refuse(use);
}

export function refuse(use: Use): void {
  const reason = `${use.quote(use.name)} changes umwelt's policy or state`;
  use.add({ kind: 'refused', reason, help: 'ask a person to run it', protects: true });
}
