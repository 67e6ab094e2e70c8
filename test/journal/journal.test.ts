import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { addCall, awaitedCall, finishCall, listCalls } from '../../src/journal/calls';
import { chainTo } from '../../src/journal/chains';
import { Fingerprints } from '../../src/journal/fingerprints';
import { addNode, stillLabelled } from '../../src/journal/graph';
import { Journal } from '../../src/journal/journal';
import { forgetSources, marksBelow, setMark, sourceAt } from '../../src/journal/labels';
import { LIMITS, prune } from '../../src/journal/prune';
import { enterSession } from '../../src/journal/sessions';
import { connect } from '../../src/system/sqlite';
import { scratchFolder } from '../support/scratch';

const freshPath = () => join(scratchFolder(), 'state/journal.db');

function record(journal, { session = 's', ...more } = {}) {
  const { id, steps } = enterSession(journal, 'codex', session, 1);
  const call = {
    at: 1,
    tool: 'Bash',
    summary: 'ls',
    verdict: 'allow',
    observed: false,
    outcome: 'unknown',
    detail: {},
  };
  return addCall(journal, { ...call, session: id, step: steps, ...more });
}

/** `.env` copied along a chain of files; returns the last. */
function copies(journal, source, count) {
  let node = source.node;
  for (let step = 1; step <= count; step++) {
    node = addNode(journal, { kind: 'file', name: `f${step}`, call: step }, [
      { node, label: 'secret', evidence: 'written' },
    ]);
  }
  return { node, label: 'secret' };
}

test('a result after an ask means that a person approved', () => {
  const journal = Journal.inMemory();
  const declined = record(journal, { verdict: 'ask', key: 'k' });
  const approved = record(journal, { verdict: 'ask', key: 'k' });
  finishCall(journal, awaitedCall(journal, 1, 'k').id, 'failed', 3);
  expect(listCalls(journal)).toMatchObject([
    { id: declined, step: 1, approved: false, outcome: 'unknown' },
    { id: approved, step: 2, approved: true, outcome: 'failed', exitStatus: 3 },
  ]);
});

test('the slice follows one label, to any depth, and ends with its source', () => {
  const journal = Journal.inMemory();
  const source = sourceAt(journal, '/w/.env', 'secret', '.env');
  const last = copies(journal, source, 2000);
  expect(stillLabelled(journal, [last, { ...last, label: 'other' }])).toEqual([last]);
  expect(chainTo(journal, last)).toHaveLength(2001);
  forgetSources(journal, [source.node]);
  expect(stillLabelled(journal, [last])).toEqual([]);
});

test('marks below a folder leave out its namesakes', () => {
  const journal = Journal.inMemory();
  for (const path of ['/w/a', '/w/a/x', '/w/a.b', '/w/a0', '/w/ab/x']) setMark(journal, { path, label: 'l', node: 1 });
  expect(marksBelow(journal, '/w/a').map(({ path }) => path)).toEqual(['/w/a/x']);
  expect(marksBelow(journal, '/')).toHaveLength(5);
});

describe('size', () => {
  test('the file stops growing, and the newest calls stay', () => {
    const path = freshPath();
    const sizes = [1, 2, 3, 4, 5, 6].map((round) => {
      Journal.open(path).closeAfter((journal) => {
        journal.write(() => {
          for (let call = 0; call < 300; call++)
            record(journal, { session: `${round}-${call}`, detail: 'x'.repeat(998) });
        });
        prune(journal, { ...LIMITS, bytes: 200_000, sessions: 10 });
        expect(listCalls(journal).map(({ id }) => id)).toEqual(
          [...Array(200).keys()].map((n) => round * 300 - 199 + n),
        );
      });
      return statSync(path).size;
    });
    expect(sizes[5]).toBeLessThan(sizes[1] * 1.05);
  });

  test('a label keeps its proof after the calls in it are dropped', () => {
    const journal = Journal.inMemory();
    const source = sourceAt(journal, '/w/.env', 'secret', '.env');
    const marked = copies(journal, source, 3);
    const abandoned = copies(journal, source, 3);
    setMark(journal, { ...marked, path: '/w/f3' });
    for (let call = 0; call < 9; call++) record(journal);
    prune(journal, { ...LIMITS, calls: 2 });
    expect(chainTo(journal, marked).map(({ name }) => name)).toEqual(['.env', 'f1', 'f2', 'f3']);
    expect(chainTo(journal, abandoned)).toEqual([]);
  });

  test('a flood of pages does not push out a secret', () => {
    const journal = Journal.inMemory();
    const learn = (place, label, text) =>
      new Fingerprints(journal).learn(sourceAt(journal, place, label, place).node, text);
    learn('/w/.env', 'secret', 'TOKEN=4f9Xq2Lm8Zr7');
    for (let page = 10; page < 40; page++) learn(`network#${page}`, 'untrusted', `TOKEN=9Tb1Vc6Nd${page}`);
    prune(journal, { ...LIMITS, fingerprints: 5 });
    const found = ['4f9Xq2Lm8Zr7', '9Tb1Vc6Nd10', '9Tb1Vc6Nd39'].map(
      (text) => new Fingerprints(journal).find(text).length,
    );
    expect(found).toEqual([1, 0, 1]);
  });
});

describe('the file', () => {
  test('is private', () => {
    const path = freshPath();
    Journal.open(path).closeAfter(record);
    expect([dirname(path), path].map((each) => statSync(each).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  test('keeps nothing of a write that fails', () => {
    const journal = Journal.inMemory();
    expect(() => journal.write(() => record(journal) + record(journal, { tool: null }))).toThrow('NOT NULL');
    expect(listCalls(journal)).toEqual([]);
  });

  test.each([
    ['noise', () => 'not a database, '.repeat(99)],
    ['nothing', () => ''],
    ['its first page only', (bytes) => bytes.subarray(0, 4096)],
  ])('holding %s is refused and left as it is', (_, damage) => {
    const path = freshPath();
    Journal.open(path).closeAfter(record);
    writeFileSync(path, damage(readFileSync(path)));
    const before = readFileSync(path);
    expect(() => Journal.open(path).closeAfter(record)).toThrow('is damaged');
    expect(readFileSync(path)).toEqual(before);
  });

  test('from a later version is refused', () => {
    const path = freshPath();
    Journal.open(path).closeAfter(record);
    connect(path).exec('PRAGMA user_version = 99').close();
    expect(() => Journal.open(path)).toThrow('has format 99, from a later umwelt');
  });

  test('that stays locked says so, and can still be read', () => {
    const path = freshPath();
    Journal.open(path).closeAfter(record);
    const holder = connect(path).exec('BEGIN IMMEDIATE');
    Journal.open(path).closeAfter((journal) => {
      journal.get('PRAGMA busy_timeout = 20');
      expect(() => journal.write(() => record(journal))).toThrow('is locked');
      expect(listCalls(journal)).toHaveLength(1);
    });
    holder.close();
  });

  test('that is full says so', () => {
    Journal.open(freshPath()).closeAfter((journal) => {
      journal.get('PRAGMA max_page_count = 1');
      expect(() => journal.write(() => record(journal, { detail: 'x'.repeat(99_999) }))).toThrow('disk is full');
      expect(listCalls(journal)).toEqual([]);
    });
  });
});
