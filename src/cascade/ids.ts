import { basename, normalize } from 'node:path/posix';
import { expandHome, isWithin } from '../../world/paths';
import type { DeclaredEntity } from '../../world/world';
import { Mistake, type Span } from '../language/diagnostic';
import type { ClassTest, IdTest } from '../language/syntax';
import type { EntityType } from '../language/vocabulary';
import { allOf, atom, type Formula } from '../patterns/formula';
import { formatAddress, parseAddress } from '../patterns/hosts';
import { ANYTHING, literal, type Pattern } from '../patterns/pattern';
import { isQuoted, quote, unquote } from '../patterns/quoting';
import type { Site } from './layer';

/** Whether its entities are runs of a program. */
export function isCommand(type: EntityType): boolean {
  return [...type.pseudoClasses.values()].some(({ argument }) => argument === 'words');
}

/** An id's value. In a bare name, as in CSS, a dot starts a class. */
export function readId({ raw, span }: IdTest, type: EntityType): { id: string; classes: ClassTest[] } {
  const invalid = (message: string, help: string): Mistake => new Mistake('invalid-id', span, message, help);
  if (type.ids === 'none') throw invalid(`\`${type.name}\` has no ids`, `write \`${type.name}\` alone`);
  if (!isQuoted(raw) && /(?<!\\)[*?]/.test(raw)) throw invalid('an id cannot hold wildcards', wildcardHelp(raw, type));
  const [first = '', ...names] = isQuoted(raw) || type.ids !== 'name' ? [raw] : raw.split(/(?<!\\)\./);
  const id = unquote(first).normalize('NFC');
  if (id === '') throw invalid('the id is empty', 'write a name after `#`');
  if (type.ids === 'name' && id.includes('/') && (isCommand(type) || !isQuoted(raw))) {
    const help = isCommand(type) ? `write the name alone: \`#${quote(basename(id))}\`` : `quote it: \`#${quote(id)}\``;
    throw invalid(`\`${type.name}\` ids are names, not paths`, help);
  }
  return { id, classes: names.map((name) => ({ kind: 'class', name, span })) };
}

function wildcardHelp(raw: string, type: EntityType): string {
  if (type.ids === 'path')
    return `write \`${type.name}:glob(${quote(raw.replace(/^\//, ''))})\`; a plain id already covers all below it`;
  if (type.ids === 'absolute-path') return 'name the folder: an id covers all below it';
  if (type.ids === 'address') return `write \`${type.name}[host$=${quote(raw.replace(/^\*/, ''))}]\``;
  return `use an attribute, such as \`[name^=${quote(raw.replace(/[*?].*/, ''))}]\``;
}

/** A path in the workspace as its tests see it: no `./`, and never a way out. */
export function workspacePath(text: string, span: Span, isId: boolean): string {
  if (/^(?:~|\$HOME\/)/.test(text) || (!isId && text.startsWith('/'))) {
    const inside = text.startsWith('/') ? text.slice(1) : `./${text}`;
    const folder = text.replace(/^(?:~[^/]*|\$HOME)/, '~').replace(/\/?[^/]*[*?{].*|\/$/, '') || '/';
    const help = `for a path in the workspace write ${quote(inside)}; for one beyond it, \`outside#${folder}\``;
    throw new Mistake('invalid-path', span, `\`${text}\` is not relative to the workspace`, help);
  }
  if (text.split('/').includes('..')) {
    throw new Mistake(
      'invalid-path',
      span,
      `\`${text}\` holds \`..\``,
      'write the path from the workspace root, or use `outside`',
    );
  }
  return text.replace(/(?<=^|\/)(?:\.\/|\/)+/g, '');
}

/** The id of a workspace path, with its leading slash; the root's is empty. */
export function pathId(text: string, span: Span): string {
  const path = workspacePath(text, span, true).replace(/(?:^|\/)\.?$/, '');
  return path === '' ? '' : `/${path}`;
}

export function covering(pattern: Pattern): Pattern[] {
  return pattern === '' ? [`/${ANYTHING}`] : [pattern, `${pattern}/${ANYTHING}`];
}

export function absolutePath(text: string, span: Span, home: string): string {
  const path = expandHome(text, home);
  if (path.startsWith('/')) return normalize(path).replace(/(?<=.)\/$/, '');
  throw new Mistake('invalid-path', span, `\`${text}\` is not an absolute path`, 'start it with `/` or `~/`');
}

/** How the paths of a rule on absolute paths are read. */
export type PathReading =
  | { readonly kind: 'restriction' }
  /** A grant follows a link only if the agent could not have made it. */
  | { readonly kind: 'grant'; readonly isPlantable: (link: string) => boolean }
  /** Only the paths inside the workspace, as ids from its root. */
  | { readonly kind: 'inside' };

export function absolutePatterns(path: string, site: Site, reading: PathReading): Pattern[] {
  const idOf = (each: string): Pattern => literal(each === '/' ? '' : each.normalize('NFC'), site.ignoreCase);
  const resolved = site.resolve(path);
  if (reading.kind === 'grant') {
    if (resolved.links.some(reading.isPlantable)) return covering(idOf(path));
    return [...covering(idOf(resolved.path)), ...resolved.links.map(idOf)];
  }
  const paths = [...new Set([path, ...resolved.spellings, resolved.path])];
  if (reading.kind === 'restriction') return paths.flatMap((each) => covering(idOf(each)));
  return paths
    .filter((each) => isWithin(each, site.workspace))
    .flatMap((each) => covering(idOf(each.slice(site.workspace.length))));
}

export function addressFormula(text: string, span: Span): Formula {
  const address = parseAddress(text);
  if (!address)
    throw new Mistake(
      'invalid-id',
      span,
      `\`${text}\` is not a host`,
      'write `host` or `host:port`, without a scheme or path',
    );
  const port = address.port === undefined ? [] : [atom('port', [String(address.port)])];
  return allOf([atom('host', [literal(address.host)]), ...port]);
}

/** A declared id as questions and exported rows spell it. */
export function canonicalId({ id, span }: DeclaredEntity, type: EntityType | undefined, home: string): string {
  if (type?.ids === 'path') return pathId(id, span) || '/';
  if (type?.ids === 'absolute-path') return absolutePath(id, span, home);
  const address = type?.ids === 'address' ? parseAddress(id) : undefined;
  return address ? formatAddress(address) : id;
}
