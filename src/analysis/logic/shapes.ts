import { ANYTHING, literal, type Pattern } from '../../patterns/pattern';
import { WORD_END } from '../../patterns/words';
import { NONE } from '../../query/entity';
import type { TypeInfo } from '../../query/header';

/** The values that a fact can have. It may take in too many, which costs a proof at worst, but never too few. */
export interface Shape {
  readonly isOptional: boolean;
  /** A list of words, such as flags, as opposed to part of the entity's name. */
  readonly isList?: boolean;
  readonly isPath?: boolean;
  readonly required?: Pattern;
  readonly forbidden: readonly Pattern[];
  /** What people would give as an example, best first. */
  readonly samples: readonly string[];
  readonly filler: string;
}

const LETTERS = 'xyzqwjkvabcdefghilmnoprstu';
const DIGIT = '[0123456789]';
const OCTETS = [DIGIT, DIGIT.repeat(2), DIGIT.repeat(3)];

export const LINK_LOCAL_HOSTS: readonly Pattern[] = [
  ...OCTETS.flatMap((third) => OCTETS.map((fourth) => `169\\.254\\.${third}\\.${fourth}`)),
  `\\[fe[89ab][0123456789abcdef]:${ANYTHING}\\]`,
];

/** The canonical hosts for which `isLocalHost` holds. */
export const LOCAL_HOSTS: readonly Pattern[] = ['localhost', ...LINK_LOCAL_HOSTS];

const SAMPLE_IDS: Readonly<Record<string, string>> = { exec: 'some-program', env: 'SOME_NAME', tool: 'SomeTool' };
const NO_SEGMENTS = ['', '\\.', '\\.\\.'].flatMap((name) => [`.*/${name}`, `.*/${name}/.*`]);

const FREE: Shape = { isOptional: true, forbidden: [''], samples: [], filler: LETTERS };
const PORT: Shape = { ...FREE, samples: ['443', '80'], filler: '123456789' };
const HOST: Shape = {
  ...FREE,
  isOptional: false,
  forbidden: ['', '\\..*', '.*\\.', '.*\\.\\..*', '\\[.*[ghijklmnopqrstuvwxyz._-].*'],
  samples: ['example.com', 'example.org', 'localhost', '169.254.169.254', '[fe80::1]'],
};
const PATH: Shape = { ...FREE, isOptional: false, isPath: true, required: '/.*', forbidden: NO_SEGMENTS };

interface Place {
  readonly type: string;
  readonly info: TypeInfo;
  readonly isContext: boolean;
  readonly workspace: string;
}

/** The fact from which an entity's id is read. A command starts with the id, and an address is its host. */
export function namingFact({ ids, wordFacts }: TypeInfo): string {
  return ids === 'address' ? 'host' : ((ids === 'name' ? wordFacts[0] : undefined) ?? 'id');
}

export function shapeOf(fact: string, { type, info, isContext, workspace }: Place): Shape {
  if (info.ids === 'address' && fact === 'port') return PORT;
  if (fact !== namingFact(info)) return { ...FREE, isList: true };
  if (info.ids === 'address') return HOST;
  if (info.ids === 'path') return PATH;
  if (info.ids === 'absolute-path') {
    const inside = literal(workspace.normalize('NFC'));
    return { ...PATH, forbidden: [...NO_SEGMENTS, inside, `${inside}/.*`] };
  }
  if (info.ids === 'none') return { ...FREE, isOptional: false, forbidden: [], samples: [''] };
  const samples = [...(isContext ? [NONE] : []), SAMPLE_IDS[type] ?? 'other'];
  if (fact === 'id') return { ...FREE, isOptional: false, samples };
  return {
    ...FREE,
    isOptional: false,
    required: ANYTHING + WORD_END,
    forbidden: [WORD_END + ANYTHING],
    samples: samples.map((id) => id + WORD_END),
  };
}
