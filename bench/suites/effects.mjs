import { bigTree, race, report, scratch, UMWELT, writeFiles } from '../support.mjs';

const POLICY = `tool, exec, network { allow: true; }
file { editable: true; }
file[name=".env"], file[name$=".pem"] { visible: false; }`;

const SHAPES = {
  'a list of commands': (n) => `cat src/f${n}.js | grep -c x > out${n}.txt; `,
  'a chain of &&': (n) => `test -f f${n} && `,
  'arguments of one command': (n) => `${n === 0 ? 'wc -l' : ''} src/f${n}.js `,
};

const why = (line) => [process.execPath, UMWELT, 'why', '--format', 'json', '--command', line];

export default function effects() {
  const small = scratch({ 'policy.umw': POLICY });
  for (const [shape, piece] of Object.entries(SHAPES)) {
    const line = (count) => `${Array.from({ length: count }, (_, n) => piece(n)).join('')} true`;
    const { short, long } = race(small, { short: why(line(250)), long: why(line(2500)) }, 5);
    report(`judging ${shape}, 10× as long`, long, 'the shorter', short, { atMost: 12 });
  }

  const big = bigTree();
  writeFiles(big.root, { 'policy.umw': POLICY });
  const search = ['grep', '-rq', '--include=*.ts', 'absent', '.'];
  const { ours, theirs } = race(big, { ours: why(search.join(' ')), theirs: { argv: search, status: 1 } }, 5);
  report('judging a recursive grep of 100,000 files', ours, 'running it', theirs);
}
