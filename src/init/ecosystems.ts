import { join } from 'node:path';
import { parse } from 'yaml';
import { readText } from '../system/files';
import { PACKAGE_FOLDER } from '../system/folders';

/** A command whose output `init` reads. */
interface Question {
  readonly run: readonly [string, ...string[]];
  /** Asked only if the project has this file. */
  readonly when?: string;
  /** Not asked if a line of the settings matches this. */
  readonly unless?: string;
}

/** See vocab/ecosystems.yml. */
export interface Tooling {
  readonly programs: readonly string[];
  readonly settings: readonly string[];
  readonly variables?: readonly string[];
  readonly registries?: readonly Question[];
  readonly caches?: readonly Question[];
}

export interface Ecosystem extends Tooling {
  readonly title: string;
  readonly markers: readonly string[];
  readonly ports: readonly number[];
  readonly examples: readonly string[];
}

export interface Knowledge {
  /** By the name of its preset. */
  readonly ecosystems: Readonly<Record<string, Ecosystem>>;
  readonly common: Tooling;
  readonly certificates: readonly string[];
  readonly managers: readonly string[];
  readonly shared: readonly string[];
}

export function readKnowledge(): Knowledge {
  return parse(readText(join(PACKAGE_FOLDER, 'vocab/ecosystems.yml')));
}
