import { locate } from '../../language/diagnostic';
import { quote } from '../../patterns/quoting';
import type { Context } from '../../query/entity';
import { shellWord } from '../../system/text';
import { trackedHiddenFile } from '../history';
import type { Inquiry } from '../inquiry';
import type { Finding } from './finding';

export function trackedHidden({ subject: { policy }, written, root }: Inquiry, context: Context): Finding[] {
  const path = trackedHiddenFile(policy, context);
  if (path === undefined) return [];
  const { rule } = policy.ask({ type: 'file', id: `/${path}` }, context).winner('visible');
  const statement = written
    .map(([claim]) => claim.statement)
    .find((each) => {
      const { file, line, column } = locate(each.rule.span);
      return each.property.name === 'visible' && file === rule?.file && line === rule.line && column === rule.column;
    });
  return [
    {
      code: 'tracked-hidden-file',
      statement,
      span: statement?.declaration.span ?? { source: root.source, start: 0, end: 0 },
      message: `git tracks the hidden file \`${path}\`, so \`.git\` is hidden too and git commands will fail`,
      help: `run \`git rm --cached ${shellWord(path)}\`; or, to accept that history shows it, add \`file#${quote(`/${path}`)} { visible-in-git: true; }\``,
    },
  ];
}
