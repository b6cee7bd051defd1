// Compiles the core from nothing, which takes minutes: `npm run test:git-install`.
import { rm } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { projectWith, tracksFromCommand, worstSdr } from '../support/installed.js';

test('an install from a git URL builds and separates', { timeout: 900_000 }, async () => {
  const project = await projectWith(() => `git+file://${process.cwd()}`);
  expect(worstSdr(await tracksFromCommand(project))).toBeGreaterThan(8);
  await rm(project, { recursive: true });
});
