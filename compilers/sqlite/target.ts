import { exportDatabase } from '../../src/cascade/export';
import { literalPrefix } from '../../src/patterns/pattern';
import { WORD_END } from '../../src/patterns/words';
import type { Answer } from '../../src/query/answer';
import type { Policy } from '../../src/query/policy';
import { Disk } from '../../src/survey/disk';
import { homeFolder } from '../../src/system/folders';
import { addTo } from '../../src/system/groups';
import { expandHome } from '../../world/paths';
import { enforcementReport } from '../report';
import { waitingModes } from '../sandbox';
import type { Artifact, TargetInput } from '../target';
import { discoverFiles } from './files';

/** The ids that the world file declares, and those that rules spell out. Files come from the disk instead. */
function namedIds(policy: Policy, type: string): string[] {
  const { ids } = policy.typeInfo(type);
  const declared = policy
    .meta('declared')
    .filter((entity) => entity.type === type)
    .map(({ id }) => id);
  if (ids === 'path') return declared.map((id) => (id.startsWith('/') ? id : `/${id}`));
  const spelled = (patterns: readonly string[] = []): string[] =>
    patterns
      .map(literalPrefix)
      .filter(({ isWhole }) => isWhole)
      .map(({ text }) => text);
  const named = policy.compounds(type).flatMap(({ formula }) =>
    formula.flatMap((clause) => {
      const of = (fact: string): string[] =>
        clause.filter((atom) => atom.fact === fact).flatMap((atom) => atom.patterns);
      const ports = spelled(of('port')).map((port) => `:${port}`);
      const hosts = spelled(of('host')).flatMap((host) => (ports.length > 0 ? ports.map((port) => host + port) : host));
      const programs = policy
        .typeInfo(type)
        .wordFacts.flatMap(of)
        .map((pattern) => pattern.split(WORD_END)[0] as string);
      return [...spelled([...of('id'), ...programs]), ...hosts];
    }),
  );
  return ids === 'none' ? [''] : [...declared.map((id) => expandHome(id, homeFolder())), ...named];
}

export function compile({ policy, context }: TargetInput): Artifact {
  const disk = Disk.open(policy, context);
  const groups = new Map<Answer, string[]>();
  const add = (id: string, answer: Answer): void => addTo(groups, answer, id);
  discoverFiles(disk, policy.meta('discover'), add);
  for (const [type, { subject, properties, ids }] of Object.entries(policy.header.types)) {
    if (subject !== type) continue;
    for (const id of ids === 'none' && properties.length === 0 ? [] : namedIds(policy, type)) {
      add(id, type === 'file' ? disk.answerAt(disk.names.pathOf({ type, id }), false) : disk.scope.ask({ type, id }));
    }
  }
  const listed = [...groups].map(([{ type, matched }, ids]) => ({ type, matched, ids }));
  return {
    contents: exportDatabase(policy, disk.scope.situations, listed),
    report: enforcementReport(disk.scope, () => ({ status: 'exact' })),
    notes: waitingModes(policy, context),
  };
}
