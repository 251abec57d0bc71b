// Compiles each {name, wgsl, refusal, cause} line of stdin with Tint, on Dawn's null backend. Tint must
// accept a text with no refusal, and refuse the others, for the cause if one is given. Run scripts/tint.
import { createInterface } from 'node:readline';
import { create } from 'webgpu';

const MOST_REPORTS = 10;
// Dawn answers only when it next polls, so one text at a time would leave it mostly waiting.
const AT_ONCE = 64;
// naga accepts this. If Tint does too, the check has stopped checking.
const NOT_UNIFORM = `@fragment fn main(@location(0) x: f32) -> @location(0) vec4f {
  if x > 0.5 { return vec4(dpdx(x)); }
  return vec4(0.0);
}`;

// Dawn crashes if this is collected while the device is in use.
globalThis.gpu = create(['backend=null']);
const adapter = await globalThis.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: ['subgroups'] });

async function faultOf(code) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code });
  return (await device.popErrorScope())?.message;
}

if (!(await faultOf(NOT_UNIFORM))?.includes('uniform control flow')) {
  throw new Error('Tint accepted a derivative in non-uniform control flow');
}
let [texts, refused, differing] = [0, 0, 0];
async function compare({ name, wgsl, refusal, cause = '' }) {
  const fault = await faultOf(wgsl);
  const agrees = refusal ? fault && new RegExp(cause).test(fault) : !fault;
  texts += 1;
  refused += fault ? 1 : 0;
  if (!agrees && ++differing <= MOST_REPORTS) {
    console.error(`${name}\nTint: ${fault ?? 'accepted'}\ndrift: ${refusal ?? 'accepted'}`);
  }
}

const pending = [];
for await (const line of createInterface({ input: process.stdin })) {
  if (pending.push(compare(JSON.parse(line))) === AT_ONCE) await Promise.all(pending.splice(0));
}
await Promise.all(pending);
console.log(`Tint refused ${refused} of ${texts} texts, and drift differs on ${differing}`);
process.exit(texts > 0 && differing === 0 ? 0 : 1);
