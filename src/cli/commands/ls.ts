import type { Command } from 'commander';
import { shownPath } from '../../../world/paths';
import { reachOf } from '../../overview/reach';
import { renderReach, renderTree } from '../../overview/render';
import { treeAt } from '../../overview/tree';
import { Disk } from '../../survey/disk';
import { addCommand, openPolicy, type PolicyOptions, withPolicyOptions } from '../options';
import { palette, print, printJson } from '../output';
import { withProgress } from '../progress';

const SECTIONS = { outside: 'outside', hosts: 'network', programs: 'exec', tools: 'tool' };

function list(path: string | undefined, options: PolicyOptions & { all?: boolean }): void {
  const { files, sections } = withProgress('surveying the workspace', () => {
    const { policy, context } = openPolicy(options);
    const disk = Disk.open(policy, context);
    const real = disk.judge(path?.startsWith('/') ? path : path ? `${process.cwd()}/${path}` : '.').path;
    const name = shownPath(real, policy.workspace).replace(/^\/$/, '');
    const types = path === undefined ? Object.entries(SECTIONS) : [];
    return {
      files: { ...treeAt(disk, real), name },
      sections: types.map(([title, type]) => [title, reachOf(disk.scope, type)] as const),
    };
  });
  if (options.format === 'json') {
    printJson({ files, ...Object.fromEntries(sections) });
    return;
  }
  const colours = palette();
  const parts = sections.map(([title, reach]) => renderReach(title, reach, colours));
  print([renderTree(files, colours, options.all ?? false), ...parts].map((lines) => lines.join('\n')).join('\n\n'));
}

export function register(program: Command): void {
  const description = 'show the workspace, hosts, programs and tools as the agent sees them';
  withPolicyOptions(addCommand(program, 'ls [path]', description, 'ls', 'ls src --mode review'))
    .option('-a, --all', 'list every entry of a folder, however many are alike')
    .action(list);
}
