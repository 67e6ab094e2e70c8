import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import { kindOf } from '../analysis/checks/finding';
import type { Diagnostic } from '../language/diagnostic';

/** `shown` turns a diagnostic's file into a path from the repository's root, where code scanning looks for it. */
export function sarifOf(diagnostics: readonly Diagnostic[], shown: (file: string) => string): object {
  const codes = [...new Set(diagnostics.map(({ code }) => code))];
  const uriOf = (path: string): string =>
    isAbsolute(path) ? pathToFileURL(path).href : path.split('/').map(encodeURIComponent).join('/');
  const rules = codes.map((id) => ({
    id,
    shortDescription: { text: kindOf(id)?.title ?? 'The policy does not load' },
  }));
  const results = diagnostics.map(({ code, severity, message, help, file, line, column, endLine, endColumn }) => ({
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: severity,
    // SARIF reads square brackets as the text of a link.
    message: { text: `${message}; ${help}`.replace(/[[\]]/g, '\\$&') },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(shown(file)) },
          region: { startLine: line, startColumn: column, endLine, endColumn },
        },
      },
    ],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'umwelt', version, rules } }, columnKind: 'utf16CodeUnits', results }],
  };
}
