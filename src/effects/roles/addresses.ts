// The roles of tools that are given an address. They are apart from the network programs', which a tool never needs.
import { urlsIn, visit } from '../urls';
import { each, type Role, type Use } from '../use';

function fetchPrompt(use: Use, prompt: string): void {
  if (use.given('url').length > 0) return;
  const urls = urlsIn(prompt);
  for (const url of urls) visit(use, url);
  if (urls.length === 0) use.unknown('connect', 'the prompt names no URL');
}

export const ADDRESS_ROLES = {
  url: each((use, word) => word === '' || visit(use, word)),
  /** An MCP resource, which may be a file. */
  resource: each((use, word) => /^(?:file|https?):/i.test(word) && visit(use, word)),
  prompt: each(fetchPrompt),
} satisfies Record<string, Role>;
