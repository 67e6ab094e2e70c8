import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { BARE_NODE, race, report, scratch, UMWELT } from '../support.mjs';
