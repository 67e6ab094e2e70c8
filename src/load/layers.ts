import { dirname, join } from 'node:path';
import type { World } from '../../world/world';
import type { Layer, Role } from '../cascade/layer';
import type { Problems, Source } from '../language/diagnostic';
import { parseWithImports, type Reader } from '../language/imports';
import { parseSheet } from '../language/sheet';
import type { Sheet } from '../language/syntax';
import { extendVocabulary, type Vocabulary } from '../language/vocabulary';
import { Failure } from '../system/failure';
import { approvedFile, isSameSnapshot, parseApproved, type Snapshot } from './approved';
import { builtInTools } from './catalogue';
import { type Inputs, type TextReader, VOCAB_FOLDER } from './inputs';
import type { Plan } from './load';
import { machineLimitFiles, protectionSource } from './protection';

const VOCABULARY_FILES = ['entities', 'properties', 'languages'];
const NO_WORLD: World = { entities: [], overrides: [], active: {}, discover: [], programs: {} };

const isShipped = (path: string): boolean => path.startsWith(`${VOCAB_FOLDER}/`);

export interface PolicyLayer extends Layer {
  readonly world: World;
  /** The files that it was read from, other than umwelt's own. */
  readonly snapshot: Snapshot;
}

/** Reads and parses every policy in force. Mistakes go to `problems`. */
export class LayerReader {
  private readonly shipped: readonly Sheet[];
  private readonly vocabulary: Vocabulary;
  private readonly base: Sheet;

  constructor(
    private readonly inputs: Inputs,
    private readonly problems: Problems,
  ) {
    this.shipped = VOCABULARY_FILES.map((name) => this.shippedSheet(name));
    this.vocabulary = extendVocabulary(
      undefined,
      this.shipped.flatMap((sheet) => sheet.definitions),
      problems,
    );
    this.base = this.shippedSheet('base');
  }

  /** The policy itself comes first. */
  all({ location, within, approved }: Plan): [PolicyLayer, ...Layer[]] {
    const own = this.policy('policy', location.policy, location.world);
    if (location.needsWorld && !(location.world in own.snapshot.files))
      throw new Failure(`cannot find the world file \`${location.world}\``, 'check the path');
    const others = within.map((path) => {
      const parent = this.policy('within', path, join(dirname(path), 'world.yml'));
      return { ...parent, active: { ...own.active, ...parent.active } };
    });
    const file = approvedFile(location.workspace);
    const stored = approved ? this.inputs.read(file) : undefined;
    const snapshot = stored && parseApproved(stored.text, file);
    if (snapshot && !isSameSnapshot(snapshot, own.snapshot)) {
      others.push(this.policy('approved', snapshot.policy, snapshot.world, (path) => snapshot.files[path]));
    }
    const machine = machineLimitFiles()
      .flatMap((path) => this.inputs.read(path) ?? [])
      .map((source) => this.layer('machine', parseWithImports(source, this.inputs.read, this.problems)));
    const worlds = [own, ...others].map((layer) => layer.snapshot.world);
    const files = [own, ...others, ...machine].flatMap((layer) => layer.sheets.map((sheet) => sheet.source.path));
    const protection = protectionSource(
      [
        ...files,
        ...worlds,
        ...Object.keys(own.snapshot.files),
        ...others.flatMap((layer) => Object.keys(layer.snapshot.files)),
      ].filter((path) => !isShipped(path)),
      location.workspace,
      this.inputs,
    );
    return [
      own,
      ...others,
      ...machine,
      this.layer('protection', [parseSheet(protection, this.problems), this.shippedSheet('protection')]),
    ];
  }

  private shippedSheet(name: string): Sheet {
    const source = this.inputs.read(join(VOCAB_FOLDER, `${name}.umw`));
    if (!source)
      throw new Failure(`\`vocab/${name}.umw\` is missing from umwelt's installation`, 'install umwelt again');
    return parseSheet(source, this.problems);
  }

  private layer(role: Role, sheets: readonly Sheet[], world = NO_WORLD): Layer {
    const tools = builtInTools((this.shipped[0] as Sheet).source);
    return {
      role,
      sheets,
      vocabulary: extendVocabulary(
        this.vocabulary,
        sheets.flatMap((sheet) => sheet.definitions),
        this.problems,
      ),
      facts: [...[...this.shipped, ...sheets].flatMap((sheet) => sheet.facts), ...world.overrides],
      entities: [...tools, ...world.entities],
      active: world.active,
    };
  }

  private policy(role: Role, path: string, worldPath: string, from?: TextReader): PolicyLayer {
    const files: Record<string, string> = {};
    const read: Reader = (each) => {
      const source = this.inputs.read(each, from);
      if (!source) return undefined;
      if (!isShipped(each)) files[each] = source.text;
      return role === 'approved' ? { ...source, name: `${source.name} (approved)` } : source;
    };
    const root = read(path);
    if (!root) throw new Failure(`cannot find the policy \`${path}\``, 'check the path, or run `umwelt init`');
    const sheets = parseWithImports(root, read, this.problems);
    const world = this.world(read(worldPath), read);
    return {
      ...this.layer(role, [this.base, ...sheets], world),
      world,
      snapshot: { policy: path, world: worldPath, files },
    };
  }

  private world(source: Source | undefined, read: Reader): World {
    if (!source) return NO_WORLD;
    const { parseWorld } = require('../../world/world') as typeof import('../../world/world');
    return parseWorld(source, read, this.problems);
  }
}
