import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { chromium } from 'playwright-core';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
  '.xml': 'application/xml',
};

// All that the package and the page may need: no eval, no inline script, no other origin.
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Serves each of `folders` under its key, and an empty page at the root, on a port of its own. */
export async function serve(folders, headers = { 'content-security-policy': POLICY }) {
  const requested = [];
  const server = createServer(async (request, response) => {
    requested.push(request.url);
    const [, key, ...rest] = new URL(request.url, 'http://localhost').pathname.split('/');
    const path = rest.join('/').replace(/(^|\/)$/, '$1index.html');
    try {
      const body = key ? await readFile(join(folders[key], path)) : '<title>Test</title>';
      const type = TYPES[extname(path)] ?? 'application/octet-stream';
      response.writeHead(200, { 'content-type': type, ...headers }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, requested, close: () => server.close() };
}

/** The program that an environment variable names, or else the one on the PATH. */
export function findProgram(variable, name) {
  return execFileSync('sh', ['-c', 'command -v "$0"', process.env[variable] ?? name])
    .toString()
    .trim();
}

/** Starts Chromium and a server for `folders`. */
export async function startBrowser(folders) {
  const browser = await chromium.launch({ executablePath: findProgram('CHROMIUM', 'chromium') });
  const server = await serve(folders);
  const baseURL = server.origin;
  return {
    origin: server.origin,
    version: browser.version(),
    /** `prepare` sees the page before it loads. */
    async open(path, { prepare, ...options } = {}) {
      const page = await browser.newPage({ baseURL, ...options });
      await prepare?.(page);
      await page.goto(path);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** What the package does about relaxed SIMD, by name. Each prepares a page. */
export const SIMD_BUILDS = {
  relaxed: undefined,
  plain: (page) => page.addInitScript(() => (WebAssembly.validate = () => false)),
};
