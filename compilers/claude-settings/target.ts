import { readClient } from '../../src/effects/catalogue/claude-code';
import { type Context, UNKNOWN } from '../../src/query/entity';
import type { Scope } from '../../src/query/scope';
import { Disk } from '../../src/survey/disk';
import { networkGrants } from '../addresses';
import { Losses } from '../losses';
import { networkReach, waitingModes } from '../sandbox';
import { configOf } from '../srt/config';
import { hostLists } from '../srt/hosts';
import type { Artifact, TargetInput } from '../target';
import { commandRules } from './commands';
import { fileRules } from './files';
import type { Rules } from './rules';
import { toolRules } from './tools';

/** Settings are the same whatever these are, so a rule that waits for one restricts always and grants never. */
const UNSEEN: Context = { call: UNKNOWN, inferencer: UNKNOWN, subagent: UNKNOWN };

const TYPES = ['file', 'outside', 'env', 'network', 'exec', 'tool'];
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

function loseUnseenConditions(scope: Scope, context: Context, losses: Losses): void {
  for (const type of TYPES) {
    const properties = scope.policy.typeInfo(type).properties.filter((property) => property !== 'label');
    for (const { claim } of properties.flatMap((property) => scope.claims(type, property))) {
      const unseen = claim.rule?.conditions.find((each) => each.type === 'exec' || context[each.type] === UNKNOWN);
      losses.add([claim], unseen && `settings cannot wait for \`${unseen.text}\`, so they assume the worst`);
    }
  }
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
    fileRules(
      { readers: under(client.readers), editors: under(client.editors), commands },
      client,
      losses,
      acceptWeaker,
    ),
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
      deny: [...new Set(rules.flatMap(({ deny }) => deny))],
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
  const anyTool = policy.under({ ...shell, tool: UNKNOWN });
  loseUnseenConditions(anyTool, context, losses);
  return {
    contents: `${JSON.stringify(settings, null, 2)}\n`,
    json: { settings },
    report: losses.report(anyTool, TYPES),
    notes: [...waitingModes(policy, chosen), HOW_TO_USE, ...notes],
  };
}
