// Compiles each {name, wgsl} line of stdin with Tint, on Dawn's null backend. Run scripts/tint.
import { createInterface } from 'node:readline';
import { create } from 'webgpu';

const MOST_REPORTS = 10;
// naga accepts this. If Tint does too, the check has stopped checking.
const NOT_UNIFORM = `@fragment fn main(@location(0) x: f32) -> @location(0) vec4f {
  if x > 0.5 { return vec4(dpdx(x)); }
  return vec4(0.0);
}`;

// Dawn crashes if this is collected while the device is in use.
globalThis.gpu = create(['backend=null']);
const device = await (await globalThis.gpu.requestAdapter()).requestDevice();

async function faultOf(code) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code });
  return (await device.popErrorScope())?.message;
}

if (!(await faultOf(NOT_UNIFORM))?.includes('uniform control flow')) {
  throw new Error('Tint accepted a derivative in non-uniform control flow');
}
let [texts, refused] = [0, 0];
for await (const line of createInterface({ input: process.stdin })) {
  const { name, wgsl } = JSON.parse(line);
  const fault = await faultOf(wgsl);
  texts += 1;
  if (fault && ++refused <= MOST_REPORTS) console.error(`${name}: ${fault}`);
}
console.log(`Tint accepted ${texts - refused} of ${texts} texts`);
process.exit(texts > 0 && refused === 0 ? 0 : 1);
