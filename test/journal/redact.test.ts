import { redactCommand } from '../../src/journal/redact';

const redacted = (line) =>
  redactCommand(
    line.split(' ').map((word) => word.replaceAll('·', ' ')),
    ['mysql'],
  ).join(' ');

test.each([
  'git push -u origin feature/login-2',
  'mkdir -p src/auth',
  'npm install --save-dev @types/node@20.19.43',
  'cat src/token.ts src/app.js',
  'curl -fsSL https://api.example.com/v1/users',
  'kubectl get secret web',
  'grep -rn echo src',
  'rg session_token src',
  'ls tools/npm_package_helpers',
])('keeps `%s`', (line) => expect(redacted(line)).toBe(line));

test.each([
  ['curl -H Authorization:·Bearer·abc https://a.test/', 'curl -H … https://a.test/'],
  ['curl https://ana:hunter2@a.test/x?sig=abc', 'curl https://a.test/x?…'],
  ['curl -su ana:hunter2 a.test', 'curl -su … a.test'],
  ['timeout 5 mysql -phunter2 shop', 'timeout 5 mysql -p… shop'],
  ['deploy --password hunter2 --token=abc now', 'deploy --password … --token=… now'],
  ['env PGPASSWORD=hunter2 psql', 'env PGPASSWORD=… psql'],
  ['aws configure set aws_secret_access_key abc', 'aws configure set aws_secret_access_key …'],
  ['login ghp_x7Gk2Pq9Lm4Zs8Wdaaaaaaaa 4f9Xq2Lm8Zr7Tb1Vc6Nd', 'login … …'],
  ['echo -n hunter2', 'echo -n …'],
  ['git commit -m Fix·the·login', 'git commit -m …'],
  ['node -e fetch("x")', 'node -e …'],
])('masks `%s`', (line, kept) => expect(redacted(line)).toBe(kept));
