export type Encoding = 'plain' | 'base64' | 'hex' | 'url';

interface Decoding {
  /** The outermost one. */
  readonly encoding: Encoding;
  readonly bytes: Buffer;
}

const MAX_LAYERS = 3;
const TEXT = /[^\x01-\x08\x0e-\x1f\ufffd]{6}[^\x01-\x08\x0e-\x1f\ufffd]*/g;
/** Hex digits, with what dumps and escapes put between them. */
const HEX_DUMP = /[0-9a-f]{2}[0-9a-fxrn\\\s:,]{14}[0-9a-fxrn\\\s:,]*/gi;

function fromUrl(text: string): Buffer[] {
  const decoded = text.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return decoded.length === text.length ? [] : [Buffer.from(decoded, 'latin1')];
}

/** Joined end to end, every run falls on a boundary at one of the offsets. What decodes to no text is dropped. */
function atEachOffset(runs: readonly string[] | null, encoding: 'base64' | 'hex', offsets: number): Buffer[] {
  const joined = runs?.join('') ?? '';
  const decode = (offset: number): string[] => Buffer.from(joined.slice(offset), encoding).toString().match(TEXT) ?? [];
  const texts = joined ? Array.from({ length: offsets }, (_, offset) => decode(offset)).flat() : [];
  return texts.length > 0 ? [Buffer.from(texts.join('\x01'))] : [];
}

function fromBase64(text: string): Buffer[] {
  const unwrapped = text.replace(/\\[rn]|[\r\n][ \t]*|\\(?=\/)/g, '');
  return atEachOffset(unwrapped.match(/[\w+/-]{11}[\w+/-]*/g), 'base64', 4);
}

function fromHex(text: string): Buffer[] {
  const dumps = text.match(HEX_DUMP)?.join('.') ?? '';
  const digits = dumps.replace(/\\[xrn]|\b0x|[\s:,]/g, '');
  return atEachOffset(digits.match(/[0-9a-f]{16}[0-9a-f]*/gi), 'hex', 2);
}

const DECODERS = [
  ['url', fromUrl],
  ['base64', fromBase64],
  ['hex', fromHex],
] as const;

function* decodings(bytes: Buffer, layers: number, outer?: Encoding): Generator<Decoding> {
  const text = bytes.toString('latin1');
  for (const [name, decode] of DECODERS) {
    for (const decoded of decode(text)) {
      const encoding = outer ?? name;
      yield { encoding, bytes: decoded };
      if (layers > 1) yield* decodings(decoded, layers - 1, encoding);
    }
  }
}

/** The bytes as they are, then all that they could be an encoding of. */
export function* readingsOf(bytes: Buffer): Generator<Decoding> {
  yield { encoding: 'plain', bytes };
  yield* decodings(bytes, MAX_LAYERS);
}
