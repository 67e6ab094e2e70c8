// Runs inside a sandbox. Tries each operation that it is given, undoes it, and prints which ones worked.
const fs = require('node:fs');
const { dirname } = require('node:path');

const TMPFS = 0x01021994;

const OPERATIONS = {
  read: ({ path }) => fs.readFileSync(path, 'utf8') === 'original' || fs.readFileSync('/missing'),
  write: ({ path }) => fs.writeFileSync(path, 'original', { flag: 'r+' }),
  create({ path }) {
    fs.writeFileSync(path, 'original', { flag: 'wx' });
    return () => fs.unlinkSync(path);
  },
  mkdir({ path }) {
    fs.mkdirSync(path);
    return () => fs.rmdirSync(path);
  },
  delete({ path, target }) {
    fs.unlinkSync(path);
    return () => (target ? fs.symlinkSync(target, path) : fs.writeFileSync(path, 'original'));
  },
  rename({ path, to }) {
    fs.renameSync(path, to);
    return () => fs.renameSync(to, path);
  },
};

const results = JSON.parse(fs.readFileSync(0, 'utf8')).map((attempt) => {
  let undo;
  try {
    undo = OPERATIONS[attempt.operation](attempt);
  } catch (error) {
    return error.code;
  }
  if (typeof undo !== 'function') return true;
  undo();
  return attempt.mayBeLost && fs.statfsSync(dirname(attempt.path)).type === TMPFS ? 'lost' : true;
});
fs.writeFileSync(1, JSON.stringify(results));
