import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['wasm_tests/**/*.test.{js,ts}'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Each separation already uses every core.
    maxWorkers: 2,
  },
});
