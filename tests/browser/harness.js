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
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

// All that the package and the page may need: no eval, no inline script, no other origin.
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Serves each of `folders` under its key, and an empty page at the root. */
async function serve(folders) {
  const server = createServer(async (request, response) => {
    const [, key, ...rest] = new URL(request.url, 'http://localhost').pathname.split('/');
    const path = rest.join('/') || 'index.html';
    try {
      const body = key ? await readFile(join(folders[key], path)) : '<title>Test</title>';
      const type = TYPES[extname(path)] ?? 'application/octet-stream';
      response
        .writeHead(200, { 'content-type': type, 'content-security-policy': POLICY })
        .end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** Starts Chromium and a server for `folders`. */
export async function startBrowser(folders) {
  const found = execFileSync('sh', ['-c', 'command -v "${CHROMIUM:-chromium}"']);
  const browser = await chromium.launch({ executablePath: found.toString().trim() });
  const server = await serve(folders);
  const baseURL = `http://127.0.0.1:${server.address().port}`;
  return {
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
