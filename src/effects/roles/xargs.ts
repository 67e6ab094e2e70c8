import { makesNames, spellFound } from '../found';
import { invoke } from '../programs/invoke';
import type { Role, Use } from '../use';

function itemsOf(use: Use, byLine: boolean): string[] {
  const { holes } = use.scene;
  const input = use.has('arg-file') ? undefined : use.stdin;
  const unknown = [holes.unknown('its input', byLine ? 'text' : 'words')];
  if (input === undefined || !holes.isTame(input) || /['"\\]/.test(input)) return unknown;
  if (use.has('null', 'delimiter') && !holes.only(input.trimEnd())) return unknown;
  return input
    .split(byLine ? '\n' : /\s+/)
    .map((item) => item.trimStart())
    .filter(Boolean);
}

export const xargs: Role = (use, words) => {
  const template = words.length > 0 ? words : ['echo'];
  const marker = use.has('replace') ? (use.given('marker').at(-1) ?? '{}') : undefined;
  const spells = makesNames(use.scene, template, marker);
  const items = itemsOf(use, marker !== undefined)
    .flatMap((item) => (spells && spellFound(use.scene, item)) || [item])
    .map((item) => (use.has('no-run-if-empty') ? use.scene.holes.neverEmpty(item) : item));
  use.step.hidesStatus = true;
  use.stdin = '';
  if (marker !== undefined) {
    for (const item of items)
      invoke(
        use,
        template.map((word) => word.split(marker).join(use.scene.holes.single(item))),
      );
    return;
  }
  if (use.has('max-lines', 'max-chars') && items.length > 1) {
    return void invoke(use, [...template, use.scene.holes.choice('its input', items, true)]);
  }
  const size = Number(use.given('batch').at(-1)) || items.length || 1;
  for (let start = 0; start < Math.max(items.length, 1); start += size) {
    const batch = items.slice(start, start + size);
    invoke(use, [
      ...template,
      ...(use.given('batch').at(-1) === '1' ? batch.map((item) => use.scene.holes.single(item)) : batch),
    ]);
  }
};
