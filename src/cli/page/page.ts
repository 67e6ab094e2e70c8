import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Context } from '../../query/entity';
import type { Proposal } from '../../ratchet/proposal';
import { evidenceOf, reasonFor, type StepSummary, summaryOf } from '../../ratchet/summary';
import { Disk } from '../../survey/disk';
import { counted } from '../../system/text';
import { html, Markup } from './markup';
import { STYLE } from './style';
import { Tree } from './tree';

const SCRIPT = `
function show(row) {
  document.querySelector('[aria-current]')?.removeAttribute('aria-current');
  row.setAttribute('aria-current', 'true');
  const title = document.createElement('h3');
  title.textContent = row.dataset.path;
  const proof = document.getElementById('proof-' + row.dataset.proof).content.cloneNode(true);
  document.getElementById('proof').replaceChildren(title, proof);
}
addEventListener('click', ({ target }) => target.closest('[data-proof]') && show(target.closest('[data-proof]')));
show(document.querySelector('#tree > button.changed') ?? document.querySelector('button.changed') ?? document.querySelector('button'));
`;

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

function change({ kind, file, line, reason, before, after, evidence }: StepSummary): Markup {
  const rows = evidence.map(
    ({ selector, calls, examples }) =>
      html`<tr><td class="count">${calls}</td><td><code>${selector}</code></td><td class="faint">${examples.map((each) => html`<code>${each}</code>`)}</td></tr>`,
  );
  return html`<article class="card"><h3>${kind} ${file}:${line} <span class="faint">${reason}</span></h3>
<code>${kind === 'limit' ? before : html`<del>${before}</del>`}${after.map((rule) => html`<ins>${rule}</ins>`)}</code>
${rows.length > 0 && html`<table><tr><th class="count">calls</th><th>needed</th><th>for example</th></tr>${rows}</table>`}</article>`;
}

function table(
  title: string,
  heads: readonly string[],
  rows: readonly (readonly [number, string, string])[],
): Markup | false {
  const cells = rows.map(
    ([calls, code, remark]) =>
      html`<tr><td class="count">${calls}</td><td><code>${code}</code></td><td class="faint">${remark}</td></tr>`,
  );
  return (
    rows.length > 0 &&
    html`<h2>${title}</h2><div class="card"><table><tr><th class="count">calls</th>${heads.map((head) => html`<th>${head}</th>`)}</tr>${cells}</table></div>`
  );
}

/** One page that needs no other file. Its security policy lets nothing load, and no script run but its own. */
export function reviewPage(proposal: Proposal, chosen: Context): string {
  const { present, result, steps, widenings, counts, notes, source, usualMode } = proposal;
  const context = { mode: usualMode, ...chosen };
  const tree = new Tree([Disk.open(present.policy, context), Disk.open((result?.compiled ?? present).policy, context)]);
  const title = `Policy review: ${basename(present.policy.workspace)}`;
  const outcome = result
    ? `${counted(steps.length, 'change')} to ${source.name}, proved no wider. Every one of ${evidenceOf(proposal)} is decided as before.`
    : `Nothing to propose from ${evidenceOf(proposal)}.`;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}">
<title>${title}</title><style>${new Markup(STYLE)}</style></head><body>
<h1>${title}</h1><p>${outcome}</p>${notes.map((note) => html`<p class="faint">Note: ${note}</p>`)}
${result && html`<h2>Changes</h2>${steps.map((step) => change(summaryOf(step)))}`}
<h2>Workspace${typeof context.mode === 'string' && ` in mode#${context.mode}`}</h2>
<div class="columns"><div class="card" id="tree">
<div class="row head"><label><input type="checkbox"> only what changes</label><span class="swatch">before</span><span class="swatch">after</span></div>
${tree.markup}</div><div class="card" id="proof" aria-live="polite">Choose a file to see its proof.</div></div>
${table(
  'Possible widenings, which only you can add',
  ['rule', 'why'],
  widenings.map((each) => [each.calls, each.rule, reasonFor(each)]),
)}
${table(
  'Use of each rule',
  ['selector', 'where'],
  counts.map(({ calls, selector, file, line }) => [calls, selector, `${file}:${line}`]),
)}
${tree.proofs}<script>${new Markup(SCRIPT)}</script></body></html>
`.source;
}
