import type { Command } from 'commander';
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

function why(entity: string | undefined, property: string | undefined, options: WhyOptions): void {
  if (entity === undefined) throw new Failure('nothing to explain', 'name a path or an entity');
  whyEntity(entity, property, options);
}

export function register(program: Command): void {
  const examples = ['why src/auth.py', "why 'mode#review file#/src/auth.py' editable", 'why network#api.example.com'];
  withPolicyOptions(
    addCommand(program, 'why [entity] [property]', 'prove what the policy says about something', ...examples),
  ).action(why);
}
