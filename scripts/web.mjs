// Serves a built browser example on this machine. Unless told `--serve`, it then opens check.html
// in headless Chromium and reports that page's verdict. Run scripts/web.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, extname, join } from 'node:path';
import { json } from 'node:stream/consumers';

const PATIENCE_MS = 600_000;
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };
const [site, mode] = process.argv.slice(2);

const server = createServer(async (request, response) => {
  if (request.method === 'POST') {
    server.emit('verdict', await json(request));
    return response.end();
  }
  const name = basename(request.url) || 'index.html';
  const body = await readFile(join(site, name)).catch(() => null);
  response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(name)] ?? 'text/plain' });
  response.end(body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const address = `http://127.0.0.1:${server.address().port}`;

if (mode === '--serve') {
  console.log(`Open ${address} in a browser that has WebGPU`);
} else {
  process.exit((await check()) ? 0 : 1);
}

async function check() {
  const profile = await mkdtemp(join(tmpdir(), 'drift-web-'));
  const browser = spawn(process.env.CHROMIUM ?? 'chromium', [
    '--headless', `--user-data-dir=${profile}`, '--no-first-run', '--enable-logging=stderr',
    '--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic',
    '--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', '--disable-gpu-watchdog',
    '--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-angle=swiftshader',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    `${address}/check.html`,
  ], { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  browser.stderr.on('data', (text) => (log += text));

  const exited = once(browser, 'exit');
  const { faults, picture } = await Promise.race([
    once(server, 'verdict').then(([verdict]) => verdict),
    exited.then(() => ({ faults: ['Chromium ended early'] })),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, { faults: ['the page gave no verdict'] })),
  ]);
  browser.kill();
  await exited;
  await rm(profile, { recursive: true, force: true, maxRetries: 10 });

  if (picture) await writeFile(join(site, 'check.png'), picture.split(',')[1], 'base64');
  if (faults.length > 0) console.error([log, ...faults].join('\n'));
  else console.log(`The browser drew the right pixels: ${join(site, 'check.png')}`);
  return faults.length === 0;
}
