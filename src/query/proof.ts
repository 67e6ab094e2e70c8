import type { Answer } from './answer';
import type { Candidate } from './claims';
import { type Entity, entityName } from './entity';
import type { Explanation, Proof, ProofStep } from './explanation';
import { remedies } from './remedies';

export type { Explanation, Proof, ProofStep as Step };

function reasonsOf({ claim, isAliased, appliesIn }: Candidate, answer: Answer, entity: Entity): string[] {
  const { rule } = claim;
  if (!rule) return ['no rule or default matches'];
  const passes = (alias: Entity): boolean => JSON.parse(answer.policy.match(alias)).includes(claim.compound);
  const alias = isAliased ? entity.aliases?.find(passes) : undefined;
  const revealed = Object.entries(entity.facts ?? {}).filter(
    ([name, value]) => value && rule.target.endsWith(`[${name}]`),
  );
  return [
    ...(appliesIn.length > 0 ? rule.conditions.map(({ text }) => `${text} is active`) : []),
    ...(rule.binding ? [`bound by ${rule.binding}`] : []),
    ...(alias ? [`it is also ${entityName(alias)}, and restrictions on that name hold for it`] : []),
    ...rule.reasons.map((reason) =>
      revealed.reduce((text, [name, value]) => (text === `has ${name}` ? `${name} ${value}` : text), reason),
    ),
    ...(claim.isImplied ? [`its grant implies a default of ${claim.property}: ${claim.value}`] : []),
  ];
}

function stepOf(candidate: Candidate, answer: Answer, entity: Entity): ProofStep {
  const { property, value, tier, policy, rule, justification } = candidate.claim;
  return {
    property,
    value,
    tier: candidate.isAliased ? 'limit' : tier,
    policy: { role: policy.role, file: policy.file },
    file: rule?.file,
    line: rule?.line,
    selector: rule?.selector,
    specificity: rule?.specificity,
    justification,
    facts: reasonsOf(candidate, answer, entity),
    needs: candidate.appliesIn.length === 0 ? rule?.conditions.map(({ text }) => text).join(' ') : undefined,
  };
}

export function prove(answer: Answer, entity: Entity, property: string): Proof {
  const { isSet } = answer.policy.header.properties[property] ?? {};
  const claim = answer.winner(property);
  const winner = answer.candidates(claim.property).find((each) => each.claim === claim) as Candidate;
  // A union's empty initial value takes part without adding anything.
  const others = answer.candidates(property).filter((each) => each !== winner && !(isSet && !each.claim.rule));
  const standing = others.filter(({ stands }) => stands);
  const agrees = ({ claim: other }: Candidate): boolean => isSet || other.value === claim.value;
  const steps = (candidates: readonly Candidate[]): ProofStep[] =>
    candidates.map((each) => stepOf(each, answer, entity));
  return {
    winner: stepOf(winner, answer, entity),
    meet: [...new Set([winner, ...standing].map((each) => each.claim.value))],
    agreeing: steps(standing.filter(agrees)),
    defeated: steps(standing.filter((each) => !agrees(each))),
    displaced: steps(others.filter(({ stands, appliesIn }) => !stands && appliesIn.length > 0)),
    otherContexts: steps(others.filter(({ appliesIn }) => appliesIn.length === 0)),
    toChange: remedies(answer, entity, property),
  };
}

export function explain(
  answer: Answer,
  entity: Entity,
  properties = answer.policy.typeInfo(answer.type).properties,
): Explanation {
  const proofs = properties.map((property) => [
    property,
    { value: answer.value(property), proof: prove(answer, entity, property) },
  ]);
  return { entity: entityName(entity), properties: Object.fromEntries(proofs) };
}
