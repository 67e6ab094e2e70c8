import { type Context, UNKNOWN } from '../../src/query/entity';
import type { Scope } from '../../src/query/scope';
import { Disk } from '../../src/survey/disk';
import { networkGrants } from '../addresses';
import { Losses } from '../losses';
import { enforcementReport, type Outcome } from '../report';
import { networkReach, waitingModes } from '../sandbox';
import { configOf } from '../srt/config';
import { hostLists } from '../srt/hosts';
import type { Artifact, TargetInput } from '../target';
import { type Rules, readClient } from './client';
import { commandRules } from './commands';
import { fileRules } from './files';
import { toolRules } from './tools';

/** Settings are the same whatever these are, so a rule that waits for one restricts always and grants never. */
const UNSEEN: Context = { call: UNKNOWN, inferencer: UNKNOWN, subagent: UNKNOWN };

const NO_RULES: Rules = { allow: [], deny: [] };
const HOW_TO_USE =
  'use it with `claude --settings FILE`, or as managed settings: a project’s own settings cannot set all of it';
const DOCUMENTATION_SITES = 'Claude Code fetches some documentation sites whatever its allow list says';

function fetchRules(scope: Scope, acceptWeaker: boolean, losses: Losses): Rules {
  const reach = networkReach(scope);
  if (reach === 'all') return { allow: ['WebFetch'], deny: [] };
  const grants = networkGrants(scope);
  if (!acceptWeaker || reach === 'none') {
    losses.add(grants, `only commands can reach it: ${DOCUMENTATION_SITES}, so WebFetch needs \`--accept-weaker\``);
    return { allow: [], deny: ['WebFetch'] };
  }
  losses.add(grants, DOCUMENTATION_SITES, 'weaker');
  const { allowedDomains, deniedDomains } = hostLists(scope, losses);
  const rule = (entry: string): string => `WebFetch(domain:${entry.replace(/:\d+$/, '')})`;
  return { allow: allowedDomains.filter((entry) => !/:\d+$/.test(entry)).map(rule), deny: deniedDomains.map(rule) };
}

export function compile({ policy, context: chosen, acceptWeaker }: TargetInput): Artifact {
  const client = readClient();
  const losses = new Losses();
  const context: Context = { harness: 'claude-code', ...UNSEEN, ...chosen };
  const shell: Context = { ...context, tool: 'Bash', exec: UNKNOWN };
  const commands = Disk.open(policy, shell);
  const under = (tool: readonly string[]): Disk => commands.under({ ...context, tool });
  const tools = toolRules(policy.under(context), client, losses);
  const has = (tool: string): boolean => !tools.deny.includes(tool);
  const rules = [
    tools,
    fileRules({ readers: under(client.readers), editors: under(client.editors), commands }, losses),
    has('Bash') ? commandRules(commands.scope, client, losses) : NO_RULES,
    has('WebFetch')
      ? fetchRules(policy.under({ ...shell, tool: ['WebFetch', 'Bash'] }), acceptWeaker, losses)
      : NO_RULES,
  ];
  const { config, notes } = configOf(commands, shell, losses, { acceptWeaker, openFolder: policy.workspace });
  const settings = {
    permissions: {
      defaultMode: 'dontAsk',
      denyInsteadOfPrompting: true,
      disableBypassPermissionsMode: 'disable',
      disableAutoMode: 'disable',
      allow: rules.flatMap(({ allow }) => allow),
      deny: rules.flatMap(({ deny }) => deny),
    },
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
      autoAllowBashIfSandboxed: false,
      ...config,
      network: { ...config.network, strictAllowlist: true },
    },
  };
  const report = enforcementReport(policy.under({ ...shell, tool: UNKNOWN }), (claim, type): Outcome => {
    if (!['file', 'outside', 'network', 'exec', 'tool'].includes(type) || claim.property === 'label')
      return { status: 'not-applicable' };
    const unseen = claim.rule?.conditions.find(
      (condition) => condition.type === 'exec' || context[condition.type] === UNKNOWN,
    );
    losses.add([claim], unseen && `settings cannot wait for \`${unseen.text}\`, so they assume the worst`);
    return losses.outcomeOf(claim);
  });
  return {
    contents: `${JSON.stringify(settings, null, 2)}\n`,
    json: { settings },
    report,
    notes: [...waitingModes(policy, chosen), HOW_TO_USE, ...notes],
  };
}
