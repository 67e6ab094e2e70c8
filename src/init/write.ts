// Findings to the text of a policy.

import { isWithin } from '../../world/paths';
import { formatSheet } from '../format/format';
import { idText, quote } from '../patterns/quoting';
import { homeFolder } from '../system/folders';
import type { Findings, Setting } from './detect';

/** In the policy itself, not in a preset: an exception can only be written on the restriction. */
const SECRETS = `// Secrets cannot be read, by a tool or by a command. An exception goes in a \`:not()\`.
file:is([name=".env"], [name=".envrc"], [name=".netrc"], [name=".pypirc"], [name=".git-credentials"]),
file[name^=".env."]:not([name$=".example"], [name$=".sample"], [name$=".template"]),
file:is([name="id_rsa"], [name="id_ecdsa"], [name="id_ed25519"]),
file:is([name$=".pem"], [name$=".key"], [name$=".p12"]):not(:glob("**/{node_modules,site-packages}/**")),
file[path^="secrets/"] {
  visible: false;
  justification: "secrets stay out of the conversation; ask the user for what you need";
}`;

/** Every program of a line must qualify, so the usual company of an install does too. */
const INSTALLING = '.install, #cd, #rm, :command("tail -*"), :command("head -*")';
const READERS = {
  git: 'exec#git:not(:command("git config *"), :command("git remote *"), :command("git var *"))',
  installers: `exec:is(${INSTALLING})`,
};

function selector(type: string, id: string): string {
  return `${type}#${idText(id, type === 'env' ? 'name' : 'place')}`;
}

function outside(path: string): string {
  return selector('outside', isWithin(path, homeFolder()) ? `~${path.slice(homeFolder().length)}` : path);
}

function rule(selectors: readonly string[], declaration: string): string {
  const line = `${selectors.join(', ')} { ${declaration}; }`;
  if (selectors.length === 0) return '';
  return line.length <= 110 ? line : `${selectors.join(',\n')} { ${declaration}; }`;
}

function section(comment: string, ...rules: string[]): string {
  return rules.some(Boolean) ? [`// ${comment}`, ...rules.filter(Boolean)].join('\n') : '';
}

const inWorkspace = ({ kind, name }: Setting): boolean => kind === 'file' && !/^[~/]/.test(name);

function settingsRules(settings: readonly Setting[]): string[] {
  const granted = (kind: Setting['kind'], type: string): string[] =>
    settings
      .filter((setting) => setting.kind === kind && !inWorkspace(setting))
      .map(({ name, credentials, readers }) => {
        const target = type === 'outside' ? outside(name) : selector(type, name);
        return credentials ? `${READERS[readers]} ${target}` : target;
      });
  const hidden = settings
    .filter((setting) => inWorkspace(setting) && setting.credentials)
    .map(({ name }) => `exec:not(${INSTALLING}) ${selector('file', `/${name}`)}`);
  return [
    rule(granted('file', 'outside'), 'visible: true'),
    rule(granted('variable', 'env'), 'allow: true'),
    rule(hidden, 'visible: false'),
  ];
}

/** A false claim stops the policy from loading, so none depends on what git or the disk holds. */
function examples({ ecosystems }: Findings): string {
  const ordinary = ecosystems.map((ecosystem) => ecosystem.examples);
  const claims = ordinary.map((lines) => `  allow: ${lines.map((line) => `run(${quote(line)})`).join(', ')};`);
  return `// Checked whenever the policy loads. One false claim, and it does not.
@examples {
${['  allow: edit("new-file.txt");', ...claims].join('\n')}
  ask: edit(".github/workflows/ci.yml"), fetch("https://unknown.test/");
  deny: read(".env"), read("~/.ssh/id_ed25519"), edit(".git/hooks/pre-commit"), run("sudo make install");
}`;
}

/** A key that is committed among tests or examples is there to be seen. */
export function isTestData(path: string): boolean {
  return /(?:^|\/)_*(?:tests?|specs?|testdata|fixtures?|examples?|samples?)_*\//i.test(path);
}

function acceptance(paths: readonly string[]): string {
  return rule(
    paths.map((path) => selector('file', `/${path}`)),
    'visible-in-git: true',
  );
}

/** `tracked` are hidden files that git tracks, from the workspace. */
export function policyText(findings: Findings, tracked: readonly string[] = []): string {
  const { ecosystems, toolchains, caches, settings, registries, remotes, localRemotes, ports, sharesTmp } = findings;
  const hosts = (ids: readonly string[]): string =>
    rule(
      ids.map((id) => selector('network', id)),
      'allow: true',
    );
  const imports = [
    ['project', 'the built-in tools, any program, and all files of this project'],
    ['careful', 'publishing, destructive commands and CI configuration ask first'],
    ...ecosystems.map(({ preset, title }) => [preset, `the caches and variables that ${title} needs`]),
  ];
  const parts = [
    `// What AI agents may do here. Where several rules match, the most restrictive wins.
// Try \`umwelt why FILE\` and \`umwelt why --command 'LINE'\`.
@justification "Work on this project, and leave the rest of the machine alone.";`,
    imports.map(([name, purpose]) => `@import "umwelt:${name}"; // ${purpose}`).join('\n'),
    SECRETS,
    section(
      'Test data that git tracks. Without this rule `.git` would be hidden too.',
      acceptance(tracked.filter(isTestData)),
    ),
    section(
      'Git tracks these secrets, so `.git` is hidden too. Untrack them, or uncomment this to let the agent read their history.',
      acceptance(tracked.filter((path) => !isTestData(path))).replace(/^(?=.)/gm, '// '),
    ),
    section('Toolchains on this machine.', rule(toolchains.map(outside), 'visible: true')),
    section(
      'Scratch space that lasts between commands.',
      rule([...(sharesTmp ? ['/tmp'] : []), ...caches].map(outside), 'editable: true'),
    ),
    section(
      settings.some(({ credentials }) => credentials)
        ? "Tools' settings. Credentials are there only for the commands that need them: a guard rail, not a boundary."
        : "Your tools' settings. None holds credentials now: put `exec.install` before one that comes to.",
      ...settingsRules(settings),
    ),
    section('Package registries.', hosts(registries)),
    section(
      'Git remotes.',
      hosts(remotes.filter((host) => !registries.includes(host))),
      rule(localRemotes.map(outside), 'editable: true'),
      rule(
        localRemotes.flatMap((folder) => [`${folder}/hooks`, `${folder}/config`].map(outside)),
        'editable: false',
      ),
    ),
    section('Development servers.', hosts(ports.map((port) => `localhost:${port}`))),
    examples(findings),
  ];
  return formatSheet({ path: '', name: 'policy.umw', text: parts.filter(Boolean).join('\n\n') });
}
