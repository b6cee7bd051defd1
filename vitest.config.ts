import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'slow' ? 'wasm_tests/**/*.slow.js' : 'wasm_tests/**/*.test.js'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Each separation already uses every core.
    maxWorkers: 2,
  },
}));
