import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { median, PROJECT, peer, report, scratch } from '../support.mjs';

const require = createRequire(import.meta.url);
const SIZES = [100, 1000, 10_000];
const TARGETS = { 100: { 'cedar-wasm': 10, casbin: 3 }, 1000: { 'cedar-wasm': 80, casbin: 25 } };
const [ROUNDS, PEER_ROUND_MS, OWN_REQUESTS] = [5, 200, 20_000];
const USERS = ['ana', 'bo', 'cy', 'di', 'ed'];
const ENDINGS = ['ts', 'md', 'json', 'py', 'pem', 'lock'];

/** Grants of folders, some for one user; denials of subfolders and of endings. A `*` crosses slashes. */
function rulesOf(count) {
  return Array.from({ length: count }, (_, n) => {
    if (n % 50 === 49) return { allows: false, suffix: `.${n === 49 ? 'pem' : `x${n}`}` };
    if (n % 5 === 4) return { allows: false, prefix: `packages/p${n - 1}/generated/` };
    return { allows: true, prefix: `packages/p${n}/`, user: n % 5 === 0 ? USERS[(n / 5) % USERS.length] : undefined };
  });
}

/** No two requests name the same path. */
function requestsFor(count) {
  let [state, serial] = [count, 0];
  const pick = (size) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % size;
  };
  return () => ({
    user: USERS[pick(USERS.length)],
    path: `packages/p${pick(count)}/${['src', 'test/unit', 'generated'][pick(3)]}/f${serial++}.${ENDINGS[pick(ENDINGS.length)]}`,
  });
}

const globOf = ({ prefix, suffix }) => (prefix ? `${prefix}*` : `*${suffix}`);

function umwelt(rules) {
  const lines = rules.map(({ allows, prefix, suffix, user }) => {
    const test = prefix ? `[path^="${prefix}"]` : `[path$="${suffix}"]`;
    return `${user ? `principal#${user} ` : ''}file${test} { editable: ${allows}; }`;
  });
  const { root, home } = scratch({ 'policy.umw': lines.join('\n') });
  Object.assign(process.env, { XDG_STATE_HOME: join(home, 'state'), XDG_CONFIG_HOME: join(home, 'config') });
  const policy = require(join(PROJECT, 'dist/index.js')).loadPolicy({ workspace: root });
  return {
    ask: ({ user, path }) =>
      policy.under({ principal: user }).ask({ type: 'file', id: `/${path}` }, 'editable').allowed,
    askPath: ({ user, path }) => policy.under({ principal: user }).askPath(path, 'editable').allowed,
  };
}

function cedar(rules) {
  // Node 20 aborts if it deoptimises a function while an inlined call to Wasm that returns an object is under way.
  setFlagsFromString('--no-turbo-inline-js-wasm-calls');
  const engine = require(join(peer('@cedar-policy/cedar-wasm'), 'nodejs/cedar_wasm.js'));
  const lines = rules.map((rule) => {
    const principal = rule.user ? `principal == User::"${rule.user}"` : 'principal';
    return `${rule.allows ? 'permit' : 'forbid'}(${principal}, action, resource) when { context.path like "${globOf(rule)}" };`;
  });
  const preparsedPolicySetId = String(rules.length);
  engine.preparsePolicySet(preparsedPolicySetId, { staticPolicies: lines.join('\n') });
  const [action, resource] = [
    { type: 'Action', id: 'edit' },
    { type: 'File', id: 'file' },
  ];
  return ({ user, path }) =>
    engine.statefulIsAuthorized({
      principal: { type: 'User', id: user },
      action,
      resource,
      context: { path },
      entities: [],
      preparsedPolicySetId,
    }).response.decision === 'allow';
}

async function casbin(rules) {
  const { newEnforcer, newModelFromString, StringAdapter } = require(peer('casbin'));
  const model = newModelFromString(`[request_definition]
r = sub, obj
[policy_definition]
p = sub, obj, eft
[policy_effect]
e = some(where (p.eft == allow)) && !some(where (p.eft == deny))
[matchers]
m = (p.sub == "*" || p.sub == r.sub) && like(r.obj, p.obj)`);
  const lines = rules.map((rule) => `p, ${rule.user ?? '*'}, ${globOf(rule)}, ${rule.allows ? 'allow' : 'deny'}`);
  const enforcer = await newEnforcer(model, new StringAdapter(lines.join('\n')));
  // Plain string tests, which are faster than its own glob and regex matchers.
  await enforcer.addFunction('like', (path, glob) =>
    glob[0] === '*' ? path.endsWith(glob.slice(1)) : path.startsWith(glob.slice(0, -1)),
  );
  return ({ user, path }) => enforcer.enforceSync(user, path);
}

/** Microseconds per request, and the answers. It stops early once `limitMs` has passed. */
function timed(engine, requests, limitMs = Number.POSITIVE_INFINITY) {
  const answers = [];
  const start = performance.now();
  for (const request of requests)
    if (answers.push(engine(request)) % 8 === 0 && performance.now() - start > limitMs) break;
  return { micros: ((performance.now() - start) * 1000) / answers.length, answers };
}

export default async function library() {
  const own = {};
  for (const size of SIZES) {
    const rules = rulesOf(size);
    const { ask, askPath } = umwelt(rules);
    const others = { 'cedar-wasm': cedar(rules), casbin: await casbin(rules), askPath };
    const next = requestsFor(size);
    const times = { ask: [], 'cedar-wasm': [], casbin: [], askPath: [] };
    // The first round warms every engine up. For ours, that is when most kinds of request are first seen.
    for (let round = 0; round <= ROUNDS; round++) {
      const requests = Array.from({ length: OWN_REQUESTS }, next);
      const ours = timed(ask, requests);
      if (new Set(ours.answers).size < 2) throw new Error('every request got the same answer');
      times.ask.push(ours.micros);
      for (const [name, engine] of Object.entries(others)) {
        const { micros, answers } = timed(engine, requests, PEER_ROUND_MS);
        const wrong = answers.findIndex((answer, index) => answer !== ours.answers[index]);
        if (wrong >= 0) throw new Error(`${name} answers ${JSON.stringify(requests[wrong])} differently`);
        times[name].push(micros);
      }
    }
    const warm = (name) => median(times[name].slice(1));
    const rulesText = `${size.toLocaleString('en')} rules`;
    own[size] = warm('ask');
    for (const name of ['cedar-wasm', 'casbin'])
      report(`ask, ${rulesText}`, own[size], name, warm(name), {
        atLeast: TARGETS[size]?.[name] ?? TARGETS[1000][name],
        unit: 'µs',
      });
    report(
      `ask, ${rulesText}, first ${OWN_REQUESTS.toLocaleString('en')} requests`,
      times.ask[0],
      'casbin',
      warm('casbin'),
      { atLeast: 1, unit: 'µs' },
    );
    report(`askPath, which reads the disk, ${rulesText}`, warm('askPath'), 'ask', own[size], { unit: 'µs' });
  }
  report('ask, 10,000 rules', own[10_000], 'ask at 100 rules', own[100], { atMost: 3, unit: 'µs' });
}
