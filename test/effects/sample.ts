import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decide } from '../../src/guard/decide';
import { loadPolicy } from '../../src/load/load';
import { workspaceWith } from '../support/workspace';

export function fixture(name) {
  return readFileSync(join(__dirname, 'fixtures', name), 'utf8');
}

/** The workspace that the cases are judged in: an empty git repository with the sample's files, links and policy. */
export function sampleWorkspace(policyText = fixture('policy.umw'), more = {}) {
  const { files, links } = JSON.parse(fixture('workspace.json'));
  const workspace = workspaceWith({
    ...Object.fromEntries(files.map((name) => [name, 'alpha\n'])),
    ...Object.fromEntries(Object.entries(links).map(([name, link]) => [name, { link }])),
    '.umwelt/policy.umw': policyText,
    ...more,
  });
  workspace.git('init', '-q', '-b', 'main');
  const policy = loadPolicy({ workspace: workspace.root });
  const call = (tool, input, options = {}) => decide(policy, { tool, input, cwd: workspace.root }, options);
  return { ...workspace, policy, call, run: (command, options = {}) => call('Bash', { command }, options) };
}
