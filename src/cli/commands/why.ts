import type { Command } from 'commander';
import { isWithin } from '../../../world/paths';
import { locate } from '../../load/locate';
import { type Context, entityName } from '../../query/entity';
import type { Policy } from '../../query/policy';
import { explain } from '../../query/proof';
import { subjectOf } from '../../survey/subject';
import { Failure } from '../../system/failure';
import { printable } from '../../system/text';
import { addCommand, openPolicy, type PolicyOptions, withPolicyOptions } from '../options';
import { palette, print, printJson } from '../output';
import { formatExplanation } from '../proofs';

interface WhyOptions extends PolicyOptions {
  readonly command?: string;
  readonly sandboxed?: boolean;
  readonly call?: string;
}

function activeEntities(policy: Policy, context: Context): string[] {
  const active = Object.entries({ ...policy.header.policies[0]?.active, ...policy.chosen, ...context });
  return active.flatMap(([type, entities]) =>
    [entities ?? []]
      .flat()
      .flatMap((each) =>
        typeof each === 'string' ? `${type}#${each}` : 'id' in each ? entityName({ type, id: each.id }) : [],
      ),
  );
}

function whyEntity(text: string, property: string | undefined, options: WhyOptions): void {
  const { policy, context: given } = openPolicy(options);
  const { entity, answer, context, note } = subjectOf(policy, text, given, process.cwd());
  const { properties } = policy.typeInfo(answer.type);
  if (properties.length === 0)
    throw new Failure(
      `\`${entity.type}\` is only context, and has no properties`,
      `put it before a target: \`umwelt why '${text} file#/a'\``,
    );
  const explanation = explain(answer, entity, property === undefined ? properties : [property]);
  const active = activeEntities(policy, context);
  if (options.format === 'json') {
    printJson({ ...explanation, context: active, note });
    return;
  }
  const colours = palette();
  const asides = [...(active.length > 0 ? [`in ${active.join(' ')}`] : []), ...(note ? [note] : [])];
  print(`${colours.bold(printable(explanation.entity))}  ${colours.dim(printable(asides.join('; ')))}`.trimEnd());
  print(`\n${formatExplanation(explanation, property === undefined, colours)}`);
}

function whyCommand(command: string, options: WhyOptions): void {
  const { rehearse } = require('../../guard/session/rehearse') as typeof import('../../guard/session/rehearse');
  const { decisionAsJson, formatDecision } = require('../decisions') as typeof import('../decisions');
  const { policy, context } = openPolicy(options);
  const cwd = isWithin(process.cwd(), policy.workspace) ? process.cwd() : policy.workspace;
  const decision = rehearse(policy, [{ tool: 'Bash', input: { command }, cwd }], {
    context,
    contained: options.sandboxed,
    isReal: true,
  });
  if (options.format === 'json') printJson(decisionAsJson(decision));
  else print(formatDecision(decision, palette()));
}

function whyCall(id: string, options: WhyOptions): void {
  const { readJournal } = require('../../guard/session/entry') as typeof import('../../guard/session/entry');
  const { entryAsJson, formatCall } = require('../calls') as typeof import('../calls');
  const { workspace } = locate(options);
  const [entry] = readJournal(workspace, id === 'last' ? { last: 1 } : { id: /^\d+$/.test(id) ? Number(id) : 0 });
  if (!entry)
    throw new Failure(`the journal has no call \`${id}\``, 'take a number from `umwelt log`, or write `last`');
  if (options.format === 'json') printJson(entryAsJson(entry));
  else print(formatCall(entry, palette()));
}

function why(entity: string | undefined, property: string | undefined, options: WhyOptions): void {
  const { command, call } = options;
  if (call !== undefined && (command ?? entity) !== undefined)
    throw new Failure('`--call` explains one recorded call, and takes nothing else');
  if (command !== undefined && entity !== undefined)
    throw new Failure('`--command` takes one argument', 'put the whole line in quotes');
  if (call !== undefined) whyCall(call, options);
  else if (command !== undefined) whyCommand(command, options);
  else if (entity !== undefined) whyEntity(entity, property, options);
  else throw new Failure('nothing to explain', 'name a path or an entity, or give `--command` or `--call`');
}

export function register(program: Command): void {
  const examples = [
    'why src/auth.py',
    "why 'mode#review file#/src/auth.py' editable",
    'why network#api.example.com',
    "why --command 'git push -f'",
    'why --call 57',
  ];
  withPolicyOptions(
    addCommand(program, 'why [entity] [property]', 'prove what the policy says about something', ...examples),
  )
    .option('--command <line>', "the guard's decision on a shell line, which is not run")
    .option('--sandboxed', 'with --command: as if the line will run in the sandbox')
    .option('--call <id>', 'a recorded call, by its number in `umwelt log`, or `last`')
    .action(why);
}
