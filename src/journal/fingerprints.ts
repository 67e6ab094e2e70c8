import { addTo } from '../system/groups';
import { type Encoding, readingsOf } from './encodings';
import type { Labelled } from './graph';
import type { Journal } from './journal';
import { distinctiveValues } from './values';

/** The most values that are taken from one text. */
const MAX_VALUES = 20_000;

/** A value is looked up by a hash of its last bytes. That hash is too short to tell what they are. */
const ANCHOR_BYTES = 8;
const ANCHOR_BITS = 22;

/** With more anchors than this, asking about each place in a short text is cheaper than loading them all. */
const FEW_ANCHORS = 500;
const SHORT_TEXT = 512;

/** Labelled text that has turned up again. `node` is its source. */
export interface Sighting extends Labelled {
  readonly evidence: Encoding;
}

interface Fingerprint extends Labelled {
  readonly anchor: number;
  readonly length: number;
  readonly digest: number;
}

/** Drops what quoting, wrapping and form encoding add or change: white space, quotes, `\`, `+` and letter case. */
function canonical(bytes: Buffer): Buffer {
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index] as number;
    if (byte <= 0x20 || byte === 0x22 || byte === 0x27 || byte === 0x2b || byte === 0x5c) continue;
    kept[length++] = byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte;
  }
  return kept.subarray(0, length);
}

/** The anchor of a value that would end at each byte. */
function anchorsOf(bytes: Buffer, seed: number): Int32Array {
  const anchors = new Int32Array(bytes.length);
  let older = 0;
  let newer = 0;
  for (let index = 0; index < bytes.length; index++) {
    older = (older << 8) | (newer >>> 24);
    newer = (newer << 8) | (bytes[index] as number);
    const mixed = Math.imul(older ^ seed, 0x9e3779b1);
    anchors[index] = Math.imul(mixed ^ (mixed >>> 15) ^ newer, 0x85ebca6b) >>> (32 - ANCHOR_BITS);
  }
  return anchors;
}

/** Recognises labelled text without keeping it: the journal holds only keyed hashes of its distinctive values. */
export class Fingerprints {
  private loadedKey?: Buffer;
  private firstAnchors?: readonly number[];
  private knownAnchors?: Uint8Array;

  constructor(private readonly journal: Journal) {}

  get isEmpty(): boolean {
    return this.someAnchors.length === 0;
  }

  /** Values that are in `common` too are left out. */
  learn(source: number, text: string, common = ''): void {
    const rows = distinctiveValues(text, MAX_VALUES)
      .filter((value) => !common.includes(value))
      .flatMap((value) => [...new Set([value, value.normalize()])])
      .map((value) => canonical(Buffer.from(value)))
      .filter((value) => value.length >= ANCHOR_BYTES)
      .map((value) => [this.anchorsOf(value.subarray(-ANCHOR_BYTES)).at(-1), value.length, this.digestOf(value)]);
    if (rows.length === 0) return;
    const sql = 'INSERT OR IGNORE INTO fingerprints SELECT value ->> 0, value ->> 1, value ->> 2, ? FROM json_each(?)';
    this.journal.run(sql, source, JSON.stringify(rows));
    this.firstAnchors = undefined;
    this.knownAnchors = undefined;
  }

  /** The sources whose text is in this one, in any encoding. */
  find(text: string | Buffer): Sighting[] {
    if (text.length < ANCHOR_BYTES || this.isEmpty) return [];
    const sightings = new Map<number, Sighting>();
    for (const { encoding, bytes } of readingsOf(typeof text === 'string' ? Buffer.from(text) : text)) {
      for (const { node, label } of this.matches(canonical(bytes))) {
        if (!sightings.has(node)) sightings.set(node, { node, label, evidence: encoding });
      }
    }
    return [...sightings.values()];
  }

  private matches(bytes: Buffer): Fingerprint[] {
    const anchors = this.anchorsOf(bytes);
    const known = bytes.length > SHORT_TEXT || this.someAnchors.length <= FEW_ANCHORS ? this.loadAnchors() : undefined;
    const ends = new Map<number, number[]>();
    for (let index = ANCHOR_BYTES - 1; index < anchors.length; index++) {
      const anchor = anchors[index] as number;
      if (known && !((known[anchor >>> 3] as number) & (1 << (anchor & 7)))) continue;
      addTo(ends, anchor, index + 1);
    }
    if (ends.size === 0) return [];
    const candidates = this.journal.all<Fingerprint>(
      `SELECT anchor, length, digest, node, label
       FROM json_each(?) CROSS JOIN fingerprints ON anchor = value CROSS JOIN sources ON node = source`,
      JSON.stringify([...ends.keys()]),
    );
    const digests = new Map<string, Set<number>>();
    return candidates.filter(({ anchor, length, digest }) => {
      const shape = `${anchor} ${length}`;
      const present = digests.get(shape) ?? this.digestsEndingAt(bytes, ends.get(anchor) ?? [], length);
      digests.set(shape, present);
      return present.has(digest);
    });
  }

  private digestsEndingAt(bytes: Buffer, ends: readonly number[], length: number): Set<number> {
    const windows = new Set(
      ends.filter((end) => end >= length).map((end) => bytes.toString('latin1', end - length, end)),
    );
    return new Set([...windows].map((window) => this.digestOf(Buffer.from(window, 'latin1'))));
  }

  private loadAnchors(): Uint8Array {
    if (this.knownAnchors) return this.knownAnchors;
    const known = new Uint8Array(2 ** ANCHOR_BITS / 8);
    for (const anchor of this.someAnchors.length <= FEW_ANCHORS ? this.someAnchors : this.readAnchors(-1)) {
      known[anchor >>> 3] = (known[anchor >>> 3] as number) | (1 << (anchor & 7));
    }
    this.knownAnchors = known;
    return known;
  }

  private get someAnchors(): readonly number[] {
    this.firstAnchors ??= this.readAnchors(FEW_ANCHORS + 1);
    return this.firstAnchors;
  }

  private readAnchors(limit: number): number[] {
    const sql = 'SELECT json_group_array(anchor) AS anchors FROM (SELECT anchor FROM fingerprints LIMIT ?)';
    return JSON.parse(this.journal.get<{ anchors: string }>(sql, limit)?.anchors ?? '[]');
  }

  private get key(): Buffer {
    this.loadedKey ??= (this.journal.get('SELECT key FROM fingerprint_key') as { key: Buffer }).key;
    return this.loadedKey;
  }

  private anchorsOf(bytes: Buffer): Int32Array {
    return anchorsOf(bytes, this.key.readInt32BE(0));
  }

  private digestOf(value: Buffer): number {
    // Loading node:crypto takes as long as a whole decision, and most calls match no anchor.
    const { createHmac } = require('node:crypto') as typeof import('node:crypto');
    return createHmac('sha256', this.key.subarray(4)).update(value).digest().readUIntBE(0, 6);
  }
}
