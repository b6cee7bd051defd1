import { run } from '../scripts/shell.js';
import { cmakeBuild } from '../scripts/toolchain.js';

cmakeBuild('wasm', 'kernel_bench');
run('node', ['build/wasm/kernel_bench.cjs']);
