import { basename, join } from 'node:path/posix';
import { listFolder } from '../../world/listing';
import { shippedEntry } from '../effects/catalogue/shipped';
import { commaLines } from '../format/writing';
import { allOf, atom, type Formula } from '../patterns/formula';
import { type Address, formatAddress, isLocalHost, parseAddress } from '../patterns/hosts';
import { literal } from '../patterns/pattern';
import { idText, quote } from '../patterns/quoting';
import type { Header } from '../query/header';
import { groupBy } from '../system/groups';
import { compareText } from '../system/text';
import type { Use } from './usage';

/** What a person would grant to cover some uses: a folder, a host, a program. */
export interface Area {
  readonly type: string;
  /** What follows the type in a selector. */
  readonly test: string;
  readonly formula: Formula;
  readonly uses: readonly Use[];
}

const MAX_TOP_FILES = 4;
/** A grant moves from a folder to its subfolders only if plenty of calls kept to few of them. */
const DESCENT = { maxDepth: 3, minCalls: 10, maxFolders: 3, maxShare: 0.5 };
const LIST_WIDTH = 90;

const inOrderBy = (uses: readonly Use[], keyOf: (use: Use) => string): [string, Use[]][] =>
  [...groupBy(uses, keyOf)].sort(([left], [right]) => compareText(left, right));

/** Each call counts once, however many of its effects fall in the area. */
export function callsIn(uses: readonly Use[]): number {
  return [...new Set(uses.map(({ by }) => by))].reduce((sum, { count }) => sum + count, 0);
}

class PathAreas {
  constructor(private readonly header: Header) {}

  of(uses: readonly Use[]): Area[] {
    if (uses.some(({ entity }) => entity.id === '/')) return [{ type: 'file', test: '', formula: [[]], uses }];
    // Caches such as `__pycache__` appear wherever there is code.
    const scattered = inOrderBy(
      uses.filter(({ isGenerated }) => isGenerated),
      ({ entity }) => basename(entity.id),
    ).filter(([name, own]) => !/[*?]/.test(name) && new Set(own.map(({ entity }) => entity.id)).size > 1);
    const names = new Set(scattered.map(([name]) => name));
    const [files, folders] = this.split(
      '',
      uses.filter(({ isGenerated, entity }) => !isGenerated || !names.has(basename(entity.id))),
    );
    const single = inOrderBy(files, ({ entity }) => entity.id);
    return [
      ...folders.flatMap(([id, own]) => this.folder(id, own, 1)),
      ...scattered.map(([name, own]) =>
        this.area('dir', `[name=${quote(name)}]`, [`.*/${this.literal(name)}/.*`], own),
      ),
      ...(single.length > MAX_TOP_FILES
        ? [this.area('file', ':glob("*")', ['/[^/]*'], files)]
        : single.map(([id, own]) => this.path('file', id, own))),
    ];
  }

  /** The uses of a folder itself or of its files, and those in each subfolder. */
  private split(folder: string, uses: readonly Use[]): [Use[], [string, Use[]][]] {
    const childOf = ({ entity: { id }, isFolder }: Use): string => {
      const slash = id.indexOf('/', folder.length + 1);
      return slash >= 0 ? id.slice(0, slash) : isFolder && id !== folder ? id : '';
    };
    const groups = inOrderBy(uses, childOf);
    return [groups.find(([id]) => id === '')?.[1] ?? [], groups.filter(([id]) => id !== '')];
  }

  private folder(id: string, uses: readonly Use[], depth: number): Area[] {
    const [own, used] = this.split(id, uses);
    const isSparse = (): boolean => {
      const present = listFolder(join(this.header.workspace, id))?.filter((entry) => entry.isDirectory()) ?? [];
      return used.length <= Math.min(DESCENT.maxFolders, present.length * DESCENT.maxShare);
    };
    // Programs lay out their dot-folders as they please.
    const descends =
      own.length === 0 &&
      depth < DESCENT.maxDepth &&
      !basename(id).startsWith('.') &&
      callsIn(uses) >= DESCENT.minCalls &&
      isSparse();
    return descends
      ? used.flatMap(([child, below]) => this.folder(child, below, depth + 1))
      : [this.path('dir', id, uses)];
  }

  private path(type: string, id: string, uses: readonly Use[]): Area {
    return this.area(type, `#${idText(id, 'place')}`, [this.literal(id), `${this.literal(id)}/.*`], uses);
  }

  private area(type: string, test: string, patterns: readonly string[], uses: readonly Use[]): Area {
    return { type, test, formula: atom('id', patterns), uses };
  }

  private literal(text: string): string {
    return literal(text.normalize('NFC'), this.header.ignoreCase);
  }
}

/** Each port of this machine is a service of its own. Elsewhere the host is enough. */
function hostAreas(uses: readonly Use[]): Area[] {
  const nameOf = ({ entity }: Use): string => {
    const address = parseAddress(entity.id) as Address;
    return isLocalHost(address.host) ? formatAddress(address) : address.host;
  };
  return inOrderBy(uses, nameOf).map(([name, own]) => {
    const { host, port } = parseAddress(name) as Address;
    const formula = allOf([atom('host', [literal(host)]), ...(port ? [atom('port', [String(port)])] : [])]);
    return { type: 'network', test: `#${idText(name, 'place')}`, formula, uses: own };
  });
}

function named(type: string, id: string, uses: readonly Use[]): Area {
  return { type, test: `#${idText(id)}`, formula: atom('id', [literal(id.normalize('NFC'))]), uses };
}

/** The built-in tools go together, and so do those of one server, unless the grant lists tools one by one. */
function toolAreas(uses: readonly Use[], isListed: boolean): Area[] {
  const builtIn: string[] = JSON.parse(shippedEntry('table:tools') as string);
  const familyOf = ({ entity: { id } }: Use): string =>
    builtIn.includes(id) ? '' : (/^mcp__.+?__/.exec(id)?.[0] ?? id);
  return inOrderBy(uses, (use) => (isListed ? use.entity.id : familyOf(use))).map(([family, own]) => {
    if (family === '') return { type: 'tool', test: '.builtin', formula: atom('id', builtIn), uses: own };
    if (family === own[0]?.entity.id) return named('tool', family, own);
    return {
      type: 'tool',
      test: `[server=${quote(family.slice(5, -2))}]`,
      formula: atom('id', [`${literal(family)}.*`]),
      uses: own,
    };
  });
}

/** Generalises uses of one type as a person would. */
export function areasOf(type: string, uses: readonly Use[], header: Header, isListed = false): Area[] {
  if (type === 'file') return new PathAreas(header).of(uses);
  if (type === 'network') return hostAreas(uses);
  if (type === 'tool') return toolAreas(uses, isListed);
  return inOrderBy(uses, ({ entity }) => entity.id).map(([id, own]) => named(type, id, own));
}

export const selectorOf = ({ type, test }: Area): string => type + test;

/** As it is written inside `:is()` or `:not()`. */
export const optionOf = (area: Area): string =>
  area.type === 'dir' || area.type === 'file' ? selectorOf(area) : area.test;

/** Long runs of programs and tools read better as `exec:is(#a, #b, …)`. */
export function selectorsOf(areas: readonly Area[]): string[] {
  const type = areas[0]?.type;
  if (areas.length <= 2 || (type !== 'exec' && type !== 'tool')) return areas.map(selectorOf);
  const tests = areas.map(({ test }) => test);
  return commaLines(tests, LIST_WIDTH).map((list) => `${type}:is(${list})`);
}
