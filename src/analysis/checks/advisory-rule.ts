import { isShippedName } from '../../system/shipped';
import type { Inquiry } from '../inquiry';
import type { Reach } from '../meaning';
import { about, type Finding } from './finding';

/** Each own property and each idle label is reported once, where it first appears. */
export function advisoryRules({ subject }: Inquiry, claims: readonly Reach[]): Finding[] {
  const tested = new Set(
    subject.layers.flatMap(({ mentions }) => mentions).flatMap(({ among, name }) => (among === 'label' ? name : [])),
  );
  const found = new Map<string, Finding>();
  const report = ({ statement }: Reach, message: string, help: string): void => {
    if (!found.has(message))
      found.set(message, { ...about(statement, 'advisory-rule', message, help), span: statement.declaration.span });
  };
  for (const claim of claims) {
    const { property, value } = claim;
    if (!isShippedName(property.span.source.name)) {
      report(
        claim,
        `umwelt itself does not enforce \`${property.name}\``,
        'a program of yours must ask for it, through the library or the exported database',
      );
    }
    for (const label of property.name === 'label' ? (value.items ?? []) : []) {
      if (tested.has(label)) continue;
      report(
        claim,
        `no rule acts on the label \`${label}\``,
        `add one, such as \`call:carries(${label}) network { allow: false; }\``,
      );
    }
  }
  return [...found.values()];
}
