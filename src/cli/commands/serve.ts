import { join } from 'node:path';
import type { Command } from 'commander';
import { sourceOf } from '../../hook/options';
import { SOCKET } from '../../hook/resident';
import { locate } from '../../load/locate';
import { Failure } from '../../system/failure';
import { workspaceState } from '../../system/folders';
import { printable } from '../../system/text';
import { addCommand, type PolicyOptions, withPolicyOptions } from '../options';
import { note, print, printJson } from '../output';

const MAX_IDLE_SECONDS = 7 * 24 * 60 * 60;

async function run(options: PolicyOptions & { readonly idle: string }): Promise<void> {
  const idleSeconds = Number(options.idle);
  if (!(idleSeconds > 0 && idleSeconds <= MAX_IDLE_SECONDS)) {
    throw new Failure(
      `\`${options.idle}\` is not a time to wait`,
      `give \`--idle\` a number of seconds, up to ${MAX_IDLE_SECONDS}`,
    );
  }
  const { workspace } = locate(options);
  const socket = join(workspaceState(workspace), SOCKET);
  const announce = (): void => {
    if (options.format === 'json') printJson({ socket });
    else print(printable(socket));
  };
  const { serve } = require('../../hook/server') as typeof import('../../hook/server');
  if (await serve({ source: { ...sourceOf(options), workspace }, idleSeconds, onListening: announce })) return;
  announce();
  note('a server is listening there already');
}

export function register(program: Command): void {
  const description = 'answer hooks and other agents over HTTP on a Unix socket, whose path is printed';
  const command = addCommand(program, 'serve', description, 'serve', 'serve --idle 3600');
  withPolicyOptions(command.option('--idle <seconds>', 'exit after this long without a request', '900')).action(run);
}
