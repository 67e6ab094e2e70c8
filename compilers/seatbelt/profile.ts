import type { Disk } from '../../src/survey/disk';
import { ancestorsOf } from '../../world/paths';
import { ACCESS, type Rights } from '../mounts/access';
import { networkReach } from '../sandbox';
import { DEVICE_RULES, OPEN_NETWORK_RULES, type Ports, PROCESS_RULES, portRules } from './base';
import { type Existing, examine } from './existing';
import { type Approval, FileRules, READ, WRITE } from './files';
import { all, allow, any, deny, type Filter, FOLDER, only, type Rule, type Section, tree } from './filter';

/** Thousands of filters take seconds to compile. Past this many, no folder can be removed at all. */
const MAX_PINS = 1000;

/** What `run` adds to a policy's own grants. */
interface Additions {
  /** An empty folder for the command's temporary files. */
  readonly scratch?: string;
  readonly readable?: readonly string[];
  /** If present, these are all of the network. */
  readonly ports?: Ports;
  readonly approvals?: readonly Approval[];
}

export interface Profile {
  readonly sections: readonly Section[];
  readonly files: FileRules;
  readonly existing: Existing;
  readonly isCrowded: boolean;
}

const foldersAbove = (paths: readonly string[]): Filter =>
  any([...new Set(paths.flatMap(ancestorsOf))].sort().map(only));

/** Names are never hidden, and git and `ls` stumble over an entry that they cannot examine. */
function listingRules(files: FileRules, reached: readonly string[]): Rule[] {
  const roots = files.places
    .filter(({ place }) => place.type === 'file' && !place.isMirror)
    .map(({ place }) => place.root);
  const inside = any(roots.map(tree));
  return [
    allow('file-read-metadata', any([inside, foldersAbove([...roots, ...reached]), files.approaches()])),
    allow('file-read-data', all(FOLDER, inside)),
    deny('file-read-data', all(FOLDER, files.hiddenFolders())),
  ];
}

function existingRules({ concealed, hardLinks }: Existing): Rule[] {
  const hidden = hardLinks.filter(({ most }) => most === ACCESS.hidden).map(({ path }) => path);
  return [
    deny(`${READ} ${WRITE}`, any([...concealed, ...hidden].map(tree))),
    deny(WRITE, any(hardLinks.map(({ path }) => only(path)))),
  ];
}

function additionRules(files: FileRules, { scratch, readable = [] }: Additions): Rule[] {
  const writable =
    scratch === undefined ? [] : [allow(`${READ} ${WRITE}`, tree(scratch)), ...files.forbiddenNames(scratch)];
  return [allow('file-read*', any(readable.map(only))), ...writable];
}

export function profileOf(disk: Disk, rights: Rights, additions: Additions = {}): Profile {
  const { scratch, readable = [], ports, approvals = [] } = additions;
  const files = new FileRules(disk, approvals);
  const existing = examine(disk, rights, files.removableFolders());
  const { pins } = existing;
  const isCrowded = pins.length > MAX_PINS;
  const pinned = isCrowded ? any(files.places.map(({ place }) => place.type === 'file' && tree(place.root))) : false;
  const listed = pins.filter((pin) => !isCrowded || disk.names.own(pin).type !== 'file');
  const sections: Section[] = [
    { title: 'Processes', rules: PROCESS_RULES },
    { title: 'Reading', rules: files.reading() },
    { title: 'Writing', rules: files.writing() },
    { title: 'Files that exist, and are restricted under another name or label', rules: existingRules(existing) },
    { title: "umwelt's own files", rules: additionRules(files, additions) },
    { title: 'Listing', rules: listingRules(files, [...readable, ...(scratch ? [scratch] : [])]) },
    { title: 'Devices', rules: DEVICE_RULES },
    {
      title: 'Network',
      rules: ports ? portRules(ports) : networkReach(disk.scope) === 'all' ? OPEN_NETWORK_RULES : [],
    },
    {
      title: 'Folders and links that would carry a path past the rules above',
      rules: [
        deny('file-write-create', any([files.unmakeable(), foldersAbove(disk.names.turningPoints)])),
        deny('file-write-unlink', all(FOLDER, any([files.leadingFolders(), pinned, ...listed.map(only)]))),
        deny('file-write-unlink', any([...disk.restrictedLinks].sort().map(only))),
      ],
    },
  ];
  return { sections, files, existing, isCrowded };
}
