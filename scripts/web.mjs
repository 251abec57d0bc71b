// Serves the built pages on this machine. Unless told `--serve`, it then opens the tests, or with
// `--bench` the benchmark, in headless Chromium and reports their verdicts. Run scripts/web.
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
  await (mode === '--bench' ? bench() : check());
  process.exit(0);
}

async function check() {
  await open('tests.html');
  console.log("The runtime's tests passed in the browser");
  await open('check.html');
  console.log(`The browser drew the right pixels: ${join(site, 'check.png')}`);
}

async function bench() {
  const [background, budgeted] = [await open('bench.html'), await open('bench.html#budgeted')];
  const round = (figure) => Math.round(figure * 1e4) / 1e4;
  const worst = (times) => round(Math.max(...times));
  const median = (times) => round(times.toSorted((a, b) => a - b)[times.length >> 1]);
  for (const [name, { frames }] of Object.entries({ background, budgeted })) {
    console.error(`${name}, ms: ${frames.map(Math.round).join(' ')}`);
  }
  console.log(JSON.stringify({
    adapter: background.adapter,
    worst_frame_vs_budget: round(worst(background.frames) / worst(budgeted.frames)),
    skipped_draws: background.skipped,
    max_pixel_error: background.pixel_error,
    worst_frame_ms: { background: worst(background.frames), budgeted: worst(budgeted.frames) },
    median_frame_ms: median(background.frames),
    worst_finished_frame_vs_budget: round(worst(background.finished) / worst(budgeted.finished)),
    median_finished_frame_ms: median(background.finished),
  }));
}

/** Opens `page` in a new Chromium with empty caches, and returns its verdict. A fault ends the run. */
async function open(page) {
  const profile = await mkdtemp(join(tmpdir(), 'drift-web-'));
  const browser = spawn(process.env.CHROMIUM ?? 'chromium', [
    '--headless', `--user-data-dir=${profile}`, '--no-first-run', '--enable-logging=stderr',
    '--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic',
    '--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', '--disable-gpu-watchdog',
    '--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-angle=swiftshader',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    `${address}/${page}`,
  ], { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  browser.stderr.on('data', (text) => (log += text));

  const exited = once(browser, 'exit');
  const verdict = await Promise.race([
    once(server, 'verdict').then(([verdict]) => verdict),
    exited.then(() => ({ faults: ['Chromium ended early'] })),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, { faults: ['the page gave no verdict'] })),
  ]);
  browser.kill();
  await exited;
  await rm(profile, { recursive: true, force: true, maxRetries: 10 });

  const { faults, picture } = verdict;
  if (picture) await writeFile(join(site, 'check.png'), picture.split(',')[1], 'base64');
  if (faults.length > 0) {
    console.error([log, `${page} failed:`, ...faults].join('\n'));
    process.exit(1);
  }
  return verdict;
}
