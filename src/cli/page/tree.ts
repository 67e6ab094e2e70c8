import type { Dirent } from 'node:fs';
import { childOf } from '../../../world/listing';
import type { Answer } from '../../query/answer';
import { explain } from '../../query/proof';
import type { Disk, Judgement } from '../../survey/disk';
import { Failure } from '../../system/failure';
import { counted, printable } from '../../system/text';
import type { Palette } from '../output';
import { formatExplanation } from '../proofs';
import { html, type Markup } from './markup';

const ACCESSES = ['editable', 'asks', 'read-only', 'hidden'] as const;
type Access = (typeof ACCESSES)[number];

/** A page stays quick to open. Nearer folders are listed first. */
const MAX_ENTRIES = 5000;
const MAX_PER_FOLDER = 300;
const NO_COLOURS = new Proxy({}, { get: () => String }) as Palette;

interface Entry {
  readonly name: string;
  readonly path: string;
  /** Undefined for a file. */
  readonly children?: Entry[];
  unlisted: number;
}

/** A row of the tree, and the accesses at and below it. */
interface Drawn {
  readonly markup: Markup;
  readonly sides: readonly ReadonlySet<Access>[];
  readonly isChanged: boolean;
}

function accessOf(answer: Answer): Access {
  if (answer.allows('editable')) return 'editable';
  if (answer.value('editable') === 'ask' || answer.value('visible') === 'ask') return 'asks';
  return answer.allows('visible') ? 'read-only' : 'hidden';
}

function listed(disk: Disk): Entry {
  const root: Entry = { name: '', path: disk.names.workspace, children: [], unlisted: 0 };
  const order = (left: Dirent, right: Dirent): number =>
    Number(right.isDirectory()) - Number(left.isDirectory()) || (left.name < right.name ? -1 : 1);
  let room = MAX_ENTRIES;
  const folders = [root];
  for (const folder of folders) {
    const entries = (disk.list(folder.path) ?? []).toSorted(order);
    const isForeign = folder.name === '.git' || folder.name === 'node_modules';
    const shown = entries.slice(0, isForeign ? 0 : Math.min(room, MAX_PER_FOLDER));
    room -= shown.length;
    folder.unlisted = entries.length - shown.length;
    for (const each of shown) {
      const entry = {
        name: each.name,
        path: childOf(folder.path, each.name),
        children: each.isDirectory() ? [] : undefined,
        unlisted: 0,
      };
      folder.children?.push(entry);
      if (entry.children) folders.push(entry);
    }
  }
  return root;
}

function swatch(accesses: ReadonlySet<Access>): Markup {
  const present = ACCESSES.filter((access) => accesses.has(access));
  return html`<span class="swatch" title="${present.join(', ')}">${present.map((access) => html`<i class="${access}">${present.length === 1 && access}</i>`)}</span>`;
}

/** The workspace under two policies. Files that the same rules match share one proof. */
export class Tree {
  readonly proofs: Markup[] = [];
  readonly markup: Markup;
  private readonly proofIds = new Map<string, number>();

  constructor(private readonly disks: readonly [before: Disk, after: Disk]) {
    this.markup = html`${this.contents(listed(disks[0]), 0).map(({ markup }) => markup)}`;
  }

  private contents({ children = [], unlisted, path }: Entry, depth: number): Drawn[] {
    const drawn = children.map((child) =>
      child.children ? this.folder(child, depth) : this.file(child.name, child.path),
    );
    const others =
      unlisted > 0 ? `${counted(unlisted, 'entry', 'entries')} not listed; a new file here` : 'a new file here';
    return unlisted > 0 || drawn.length === 0 ? [...drawn, this.file(others, childOf(path, '…'), 'other')] : drawn;
  }

  private folder(entry: Entry, depth: number): Drawn {
    const contents = this.contents(entry, depth + 1);
    const sides = [0, 1].map((side) => new Set(contents.flatMap(({ sides }) => [...(sides[side] ?? [])])));
    const isChanged = contents.some((each) => each.isChanged);
    const isOpen = depth < 2 && sides.some(({ size }) => size > 1);
    const markup = html`<details class="${isChanged ? 'changed' : 'same'}" ${isOpen && 'open'}><summary class="row"><span class="name">${printable(entry.name)}/</span>${sides.map(swatch)}</summary><div class="inside">${contents.map((each) => each.markup)}</div></details>`;
    return { markup, sides, isChanged };
  }

  private file(name: string, path: string, kind = 'file'): Drawn {
    const judgements = this.disks.map((disk) => {
      try {
        return disk.judge(path);
      } catch (error) {
        // A loop of links leads nowhere, and stands for itself.
        if (error instanceof Failure) return disk.judge(path, false);
        throw error;
      }
    });
    const accesses = judgements.map(({ answer }) => accessOf(answer));
    const sides = accesses.map((access) => new Set([access]));
    const isChanged = accesses[0] !== accesses[1];
    const shown = printable(this.disks[0].names.own(path).id.slice(1));
    const markup = html`<button class="row ${kind} ${isChanged ? 'changed' : 'same'}" data-path="${shown}" data-proof="${this.proofOf(judgements)}"><span class="name">${printable(name)}</span>${sides.map(swatch)}</button>`;
    return { markup, sides, isChanged };
  }

  private proofOf(judgements: readonly Judgement[]): number {
    const key = JSON.stringify(judgements.map(({ answer, entity }) => [answer.matched, entity.aliases, answer.type]));
    if (!this.proofIds.has(key)) {
      const [before, after] = judgements.map(({ answer, entity }) => {
        const { properties } = explain(answer, entity, ['editable', 'visible']);
        // The advice names the one file that it was worked out for.
        const proofs = Object.entries(properties).map(([name, { value, proof }]) => [
          name,
          { value, proof: { ...proof, toChange: [] } },
        ]);
        return formatExplanation({ entity: '', properties: Object.fromEntries(proofs) }, false, NO_COLOURS);
      });
      this.proofIds.set(key, this.proofs.length);
      this.proofs.push(
        html`<template id="proof-${this.proofs.length}"><h4>Before</h4><pre>${before}</pre><h4>After</h4><pre>${after}</pre></template>`,
      );
    }
    return this.proofIds.get(key) as number;
  }
}
