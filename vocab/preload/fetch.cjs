// Node's `fetch` ignores proxy variables. Every Node process in a sandbox with a host allow-list loads this first, so it
// does nothing until the first `fetch`, and it keeps to syntax that old versions of Node read.
const DISPATCHER = Symbol.for('undici.globalDispatcher.1');
const LOOPBACK = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:|\/|$)/;
const proxy = process.env.HTTPS_PROXY;

function connectThroughProxy({ protocol, hostname, port, servername }, done) {
  const secure = protocol === 'https:';
  const path = `${hostname.includes(':') ? `[${hostname}]` : hostname}:${port || (secure ? 443 : 80)}`;
  const request = require('node:http').request(proxy, { method: 'CONNECT', path, agent: false });
  request.on('error', done).on('connect', (response, socket) => {
    if (response.statusCode !== 200) {
      socket.destroy();
      return done(new Error(response.statusMessage));
    }
    if (!secure) return done(null, socket);
    const name = require('node:net').isIP(hostname) ? undefined : servername || hostname;
    const tls = require('node:tls').connect({ socket, host: hostname, servername: name, ALPNProtocols: ['http/1.1'] });
    tls.once('error', done).once('secureConnect', () => done(null, tls.off('error', done)));
  });
  request.end();
}

function useProxy() {
  // Touching `Response` makes Node load its HTTP client, which sets the dispatcher.
  const direct = Response && globalThis[DISPATCHER];
  // A mock or a proxy that the program chose itself stays.
  if (!/^(Agent|Dispatcher1Wrapper)$/.test(direct.constructor.name)) return;
  const http = require('node:http');
  if (http.setGlobalProxyFromEnv) return http.setGlobalProxyFromEnv();
  const tunnelled = new direct.constructor({ connect: connectThroughProxy });
  const dispatch = direct.dispatch;
  direct.dispatch = (options, handler) =>
    LOOPBACK.test(options.origin) ? dispatch.call(direct, options, handler) : tunnelled.dispatch(options, handler);
}

if (proxy && typeof fetch === 'function') {
  const plainFetch = fetch;
  let routed = false;
  globalThis.fetch = function fetch(input, init = undefined) {
    if (!routed) useProxy();
    routed = true;
    return plainFetch(input, init);
  };
}
