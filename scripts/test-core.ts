// GoogleTest on a native build of the core, under AddressSanitizer and UndefinedBehaviorSanitizer.
import { run } from './shell.js';
import { cmakeBuild } from './toolchain.js';

cmakeBuild('native');
run('build/native/core_tests', ['--gtest_brief=1', ...process.argv.slice(2)]);
