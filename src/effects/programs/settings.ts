import type { Action } from '../action';
import type { Tables } from '../catalogue/spec';
import { isKnown } from '../holes';
import { play, type RoleName } from '../roles';
import type { Scene } from '../scene';
import { Use } from '../use';

/** The role of a name in a table, whose keys may start or end with `*`. */
function roleIn(table: Tables['variables'], name: string): RoleName | undefined {
  const matches = (key: string): boolean => {
    if (key.endsWith('*')) return name.startsWith(key.slice(0, -1));
    return key.startsWith('*') ? name.endsWith(key.slice(1)) : key === name;
  };
  const key = Object.keys(table).find(matches);
  return key === undefined ? undefined : table[key];
}

export function isSetting(scene: Scene, name: string): boolean {
  return roleIn(scene.catalogue.table('variables'), name) !== undefined;
}

/** As in `env -i PATH="$PATH"`. */
function isUnchanged({ holes, surroundings }: Scene, name: string, value: string): boolean {
  if (isKnown(value)) return name === 'HOME' && value === surroundings.home;
  const hole = holes.only(value);
  return hole?.kind === 'text' && hole.variable === name;
}

/** Some variables change which code later programs run, or where they write and connect. */
export function setVariable(action: Action, name: string, value: string): void {
  const role = roleIn(action.scene.catalogue.table('variables'), name);
  if (!role || isUnchanged(action.scene, name, value)) return;
  if (role === 'hazard') action.unknown('code', `setting ${action.quote(name)} changes what programs run`);
  else play(new Use(action, name), role, [value]);
}

/** Takes `name=value` or `kind:path`. An empty value only turns a setting off. */
export function setPytestSetting(use: Use, setting: string): void {
  const [, name = '', value] = /^([^=:]*)[=:]?(.*)$/s.exec(setting) ?? [];
  const role = isKnown(name) ? roleIn(use.scene.catalogue.table('pytest-settings'), name) : 'hazard';
  if (role && (value || !isKnown(name))) play(use, role, [role === 'hazard' ? setting : (value as string)]);
}

/** Takes `name=value`, as `git -c` does. */
export function setGitSetting(use: Use, setting: string): void {
  const [name = '', ...value] = setting.split('=');
  const role = roleIn(use.scene.catalogue.table('git-settings'), name.toLowerCase()) ?? 'hazard';
  play(use, role, [role === 'hazard' || role === 'programs' ? setting : value.join('=')]);
}
