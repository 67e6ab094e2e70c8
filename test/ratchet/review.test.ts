import { chromium } from 'playwright-core';
import { describeWith, pathOf } from '../support/programs';
import { edit, project, run, times, visit } from './support';

const POLICY = `tool.builtin { allow: true; }
exec#npm { allow: true; }
file { editable: true; }
exec#ssh { allow: true; }
file#/.env { visible: false; justification: "it holds keys"; }
dir#/deploy { editable: ask; }
@default { network { allow: ask; } }
`;

function reviewed(more = {}, calls = []) {
  const place = project(POLICY, { '.env': '', ...more });
  place.record([
    ...times(
      60,
      edit('src/auth/a.txt'),
      edit('src/api/a.txt'),
      edit('tests/unit/a.txt'),
      run('npm test'),
      visit('docs.test'),
    ),
    ...calls,
    edit('README.md'),
  ]);
  return { ...place, review: (input, ...args) => place.umwelt(['ratchet', 'review', ...args], { input }) };
}

test('shows counts and evidence, applies what was accepted, and undoes it', () => {
  const { review, read } = reviewed({}, [edit('.env')]);
  const { status, stdout } = review('e\ns\nb\na\nwhat\ns\n');
  expect(status).toBe(0);
  expect(stdout).toMatch(/12 {2}policy.umw:2 {2}exec#npm\n.*\n +0 {2}policy.umw:4 {2}exec#ssh\n +1 {2}policy.umw:5/);
  expect(stdout).toMatch(/dir#\/tests {2}12 calls\n +Write tests\/unit\/a.txt/);
  expect(read('policy.umw')).toBe(
    POLICY.replace(
      'file { editable: true; }',
      'dir#/src, dir#/tests, file#/README.md { editable: true; }\nfile { visible: true; }',
    ),
  );
  expect(review('', '--undo').status).toBe(0);
  expect(read('policy.umw')).toBe(POLICY);
  expect(review('', '--undo')).toMatchObject({ status: 2, stderr: expect.stringContaining('nothing to undo') });
});

test.each(['a\nq\n', 'a\n', 's\ns\n'])('the answers %j change nothing', (input) => {
  const { review, read } = reviewed();
  expect(review(input).stdout).toContain('nothing was changed');
  expect(read('policy.umw')).toBe(POLICY);
});

test('undoing never loses a later edit', () => {
  const { review, read, write } = reviewed();
  expect(review('', '--yes').stdout).toContain('applied 2 changes');
  const edited = `${read('policy.umw')}// mine\n`;
  write({ 'policy.umw': edited });
  expect(review('', '--undo').status).toBe(2);
  expect(read('policy.umw')).toBe(edited);
});

describeWith(['chromium'], 'the page', () => {
  test('shows the tree, the changes and each proof, and keeps names as text', async () => {
    const odd = '<img src=x onerror="document.title=1">';
    const { review, path, read } = reviewed({ [`${odd}/</template><script>.txt`]: '' }, [edit(`${odd}/a`)]);
    expect(review('', '--html', '../review.html').status).toBe(0);
    expect(read('policy.umw')).toBe(POLICY);
    const browser = await chromium.launch({ executablePath: pathOf('chromium') });
    try {
      const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
      const [requests, errors] = [[], []];
      page.on('request', (request) => requests.push(request.url()));
      page.on('console', (message) => errors.push(message.text()));
      page.on('pageerror', (error) => errors.push(error.message));
      await page.goto(`file://${path('../review.html')}`);
      const row = (name) => page.locator(`[data-path="${name}"]`);
      const colours = (name) =>
        row(name)
          .locator('i')
          .evaluateAll((all) => all.map((each) => getComputedStyle(each).backgroundColor));
      expect(await row('package.json').locator('i').allTextContents()).toEqual(['editable', 'read-only']);
      expect([new Set(await colours('package.json')).size, new Set(await colours('README.md')).size]).toEqual([2, 1]);
      await row('.env').click();
      expect(await page.locator('#proof').innerText()).toMatch(/^\.env\s+Before.*policy\.umw:5.*it holds keys.*After/s);
      await row('package.json').click();
      if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT, fullPage: true });
      await page.getByLabel('only what changes').check();
      expect([await row('package.json').isVisible(), await row('README.md').isVisible()]).toEqual([true, false]);
      expect(await page.locator('article').first().innerText()).toContain(`Write ${odd}/a`);
      expect([await page.locator('img').count(), await page.locator('script').count(), await page.title()]).toEqual([
        0,
        1,
        'Policy review: work',
      ]);
      expect([requests.length, errors]).toEqual([1, []]);
    } finally {
      await browser.close();
    }
  }, 60_000);
});
