/** The ticket and the line in a command that has the shape that `rewrite` gives. */
export function unwrap(command: string): { readonly ticket: string; readonly line: string } | undefined {
  const words: string[] = command.match(/(?:'[^']*'|\\'|[^\s'\\]+)+/g) ?? [];
  const [verb, option, ticket = '', dashes, word = ''] = words.at(-2) === '.' ? words.slice(-8) : words.slice(-5);
  if (verb !== 'run' || option !== '--ticket' || dashes !== '--' || !/^\w{1,20}$/.test(ticket)) return undefined;
  return { ticket, line: word.replace(/'([^']*)'|\\(')/g, '$1$2') };
}
