// As on a host that forbids compiling from bytes.
import { readFileSync } from 'node:fs';
import * as thetahat from 'thetahat';
import { check } from './check.js';

const module = new WebAssembly.Module(readFileSync(new URL(import.meta.resolve('thetahat/thetahat.wasm'))));
WebAssembly.Module = new Proxy(WebAssembly.Module, {
  construct() {
    throw new Error('Compiling is forbidden here.');
  },
});
thetahat.init(module);
console.log(await check(thetahat));
