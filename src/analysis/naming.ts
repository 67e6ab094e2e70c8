import { isWithin } from '../../world/paths';
import { quote } from '../patterns/quoting';
import type { Entity } from '../query/entity';
import { homeFolder } from '../system/folders';
import { shellWord } from '../system/text';
import type { Witness } from './witness';

const PSEUDO_CLASSES = ['command', 'carries', 'after'];
const bareOrQuoted = (text: string, bare: RegExp): string => (bare.test(text) ? text : quote(text));
const wordsOf = (entity: Entity, fact: string): readonly string[] => [entity.facts?.[fact] ?? []].flat();

function shortened({ type, id }: Entity): string {
  const home = homeFolder();
  return type === 'outside' && home !== '/' && isWithin(id, home) ? `~${id.slice(home.length)}` : id;
}

/** As `umwelt why` reads it. */
export function entityText(entity: Entity): string {
  const tests = Object.keys(entity.facts ?? {}).flatMap((fact) => {
    const words = wordsOf(entity, fact);
    if (fact === 'command')
      return `:command(${quote(words.map((word) => bareOrQuoted(word, /^[^\s"'\\[]+$/)).join(' '))})`;
    return words.map((word) => {
      const text = bareOrQuoted(word, /^[\w-]+$/);
      if (PSEUDO_CLASSES.includes(fact)) return `:${fact}(${text})`;
      return `[${fact}${words.length > 1 || fact === 'flags' || fact === 'class' ? '~' : ''}=${text}]`;
    });
  });
  const isPlace = ['file', 'outside', 'network'].includes(entity.type);
  const bare = isPlace && tests.length === 0 ? /^[^\s"'\\\x00-\x1f]+$/ : /^[\w.+-]+$/;
  const id = entity.id === '' ? '' : `#${bareOrQuoted(shortened(entity), bare)}`;
  return entity.type + id + tests.join('');
}

export const contextText = ({ active }: Witness): string => active.map(entityText).join(' ');

/** As a person would name it: a path, a host, a command. */
export function plainText(entity: Entity): string {
  const { type, id } = entity;
  if (type === 'file') return id.slice(1);
  if (type === 'outside' || type === 'network') return shortened(entity);
  if (type !== 'exec') return entityText(entity);
  const [command, classes] = [wordsOf(entity, 'command'), wordsOf(entity, 'class')];
  const words = [...(command.length > 0 ? command : [id]), ...wordsOf(entity, 'flags').map((flag) => `--${flag}`)];
  return `\`${words.map(shellWord).join(' ')}\`${classes.length > 0 ? ` (${classes.join(', ')})` : ''}`;
}
