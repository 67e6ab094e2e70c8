import { restricts } from '../../cascade/statements';
import type { Reach } from '../meaning';
import { about, type Finding } from './finding';

export function missingJustifications(claims: readonly Reach[]): Finding[] {
  const unexplained = claims.filter(
    ({ property, value, statement }) => restricts(property, value) && statement.rule.justification === undefined,
  );
  const firstOfEachRule = new Map(unexplained.toReversed().map(({ statement }) => [statement.rule, statement]));
  return [...firstOfEachRule.values()].map((statement) =>
    about(
      statement,
      'missing-justification',
      'this restriction gives no reason',
      'add `justification: "…";`, which its denials will show',
    ),
  );
}
