import type { Explanation, Proof, Step } from '../query/proof';
import { printable } from '../system/text';
import type { Palette } from './output';

interface Branch {
  readonly text: string;
  readonly branches?: readonly Branch[];
}

const MAX_STEPS = 8;
const MAX_SELECTOR = 90;

function drawn(branches: readonly Branch[], indent: string, colours: Palette): string[] {
  return branches.flatMap(({ text, branches: inner = [] }, index) => {
    const isLast = index === branches.length - 1;
    return [
      colours.dim(indent + (isLast ? '└─ ' : '├─ ')) + text,
      ...drawn(inner, indent + (isLast ? '   ' : '│  '), colours),
    ];
  });
}

function shown(value: string | null): string {
  if (value === null) return 'no bound';
  return printable(/^\[(?:".*")?\]$/s.test(value) ? JSON.parse(value).join(', ') || 'none' : value);
}

function painted(value: string | null, { green, yellow, red, blue }: Palette): string {
  return ({ true: green, ask: yellow, false: red }[value ?? ''] ?? blue)(shown(value));
}

function stepLine(label: string, step: Step, colours: Palette): string {
  const { selector, property, value, tier, policy } = step;
  const head = label.padEnd(10);
  const owner =
    policy.role === 'within' || policy.role === 'approved'
      ? ` of ${policy.role === 'approved' ? 'the approved policy' : printable(policy.file)}`
      : '';
  if (selector === undefined) return `${head}the initial value${owner}, ${property}: ${painted(value, colours)}`;
  const short = selector.length > MAX_SELECTOR ? `${selector.slice(0, MAX_SELECTOR)}…` : selector;
  const rule = `${tier === 'rule' ? '' : `@${tier} `}${printable(short)} { ${property}: ${painted(value, colours)} }`;
  return `${head}${rule}  ${colours.cyan(printable(`${step.file}:${step.line}`))} ${colours.dim(`(${step.specificity?.join()})`)}`;
}

function branchesOf(property: string, proof: Proof, colours: Palette): Branch[] {
  const { winner, meet, toChange } = proof;
  const leaf = (text: string): Branch => ({ text: printable(text) });
  const group = (label: string, steps: readonly Step[]): Branch[] => [
    ...steps.slice(0, MAX_STEPS).map((step) => ({
      text: stepLine(label, step, colours),
      branches: step.needs ? [leaf(`needs ${step.needs}`)] : [],
    })),
    ...(steps.length > MAX_STEPS
      ? [leaf(`${label.padEnd(10)}${steps.length - MAX_STEPS} more, listed by --format json`)]
      : []),
  ];
  const isCapped = winner.property !== property;
  const reason =
    winner.justification && (winner.selector || toChange.length > 0) ? [leaf(`"${winner.justification}"`)] : [];
  return [
    {
      text: stepLine(isCapped ? 'capped by' : 'wins', winner, colours),
      branches: [...winner.facts.map(leaf), ...reason],
    },
    ...group('also', proof.agreeing),
    ...group('defeats', proof.defeated),
    ...(proof.defeated.length > 0
      ? [
          {
            text: `${'meet'.padEnd(10)}${meet.map((value) => painted(value, colours)).join(' ∧ ')} = ${painted(winner.value, colours)}`,
          },
        ]
      : []),
    ...group('displaces', proof.displaced),
    ...group('elsewhere', proof.otherContexts),
    ...toChange.map((advice) => ({ text: `${colours.bold('to allow'.padEnd(10))}${printable(advice)}` })),
  ];
}

/** With `isBrief`, a property that no rule speaks of, or that only follows another, takes one line. */
export function formatExplanation({ properties }: Explanation, isBrief: boolean, colours: Palette): string {
  const entries = Object.entries(properties).map(([property, { value, proof }], index) => {
    const head = `${colours.bold(property)}: ${painted(value, colours)}`;
    const { winner, agreeing, defeated, displaced, otherContexts } = proof;
    const isCapped = winner.property !== property;
    const hasOwnRule = [...(isCapped ? [] : [winner]), ...agreeing, ...defeated, ...displaced, ...otherContexts].some(
      (step) => step.selector,
    );
    if (isBrief && !hasOwnRule && (isCapped || index > 1 || proof.toChange.length === 0)) {
      return `${head}  ${colours.dim(isCapped ? `capped by ${winner.property}` : 'the initial value')}`;
    }
    return `\n${[head, ...drawn(branchesOf(property, proof, colours), '', colours)].join('\n')}\n`;
  });
  return entries
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
