import type { Clause } from '../../src/patterns/formula';
import { literalPrefix } from '../../src/patterns/pattern';
import { whereOf } from '../../src/query/claims';
import type { Scope } from '../../src/query/scope';
import { Failure } from '../../src/system/failure';
import type { Losses } from '../losses';
import { permissionOf, type Term, termsOf } from '../permission';
import { allowedVariables, knownVariables } from '../sandbox';
import { passingVariables, type Withheld } from '../withheld';

/** The only names that srt takes. */
const PLAIN_NAME = /^[A-Za-z_]\w*$/;
/** Every shell sets these afresh. */
const SHELL_VARIABLE = /^(?:_|PWD|OLDPWD|SHLVL)$/;
const LOSS = 'variables can only be denied by a plain name, so a match that is set later will pass';

export const VARIABLES_NOTE =
  'variables are denied by name, so one that is not set now will pass; start it with this environment, or under `env -i`';

/** Whether a list of names covers all that the clause matches. */
function isSpelled(clause: Clause): boolean {
  return clause.some(
    ({ negated, patterns }) =>
      !negated && patterns.map(literalPrefix).every(({ text, isWhole }) => isWhole && PLAIN_NAME.test(text)),
  );
}

/** What rules keep from a command, outright or by a label. */
function restrictions(scope: Scope, { labels }: Withheld): Term[] {
  const labelling = scope
    .claims('env', 'label')
    .map(({ claim }) => claim)
    .filter(({ value }) => (JSON.parse(value ?? '[]') as string[]).some((label) => labels.includes(label)));
  const terms = [...permissionOf(scope, 'env', 'allow').deny, ...labelling.map(termsOf(scope, 'env'))];
  return terms.filter(({ claim }) => claim.rule);
}

/** srt passes every variable that is not on its list, so a restriction by pattern has no stricter form. */
export function deniedVariables(scope: Scope, withheld: Withheld, losses: Losses, acceptWeaker: boolean): string[] {
  const unmet = restrictions(scope, withheld).flatMap(({ claim, formula }) => (formula.every(isSpelled) ? [] : claim));
  if (unmet[0] && !acceptWeaker) {
    const help = 'name each variable, use `umwelt run`, or pass `--accept-weaker` to deny only those that are set now';
    throw new Failure(`${whereOf(unmet[0])}: ${LOSS}`, help);
  }
  losses.add(unmet, LOSS, 'weaker');
  const passing = new Set(passingVariables(scope, allowedVariables(scope), withheld));
  return knownVariables(scope).filter(
    (name) => !passing.has(name) && PLAIN_NAME.test(name) && !SHELL_VARIABLE.test(name),
  );
}
