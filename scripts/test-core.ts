import { run } from './shell.js';
import { cmakeBuild } from './toolchain.js';

cmakeBuild('build/native', 'native');
run('build/native/core_tests', ['--gtest_brief=1', ...process.argv.slice(2)]);
