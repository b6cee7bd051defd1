import { expect, test } from 'vitest';
import { scene } from '../support/signals.js';
import { button, choose, tracksDrawn, useChromium, wavFile } from './studio.js';

const WORKER = /\/worker-.*\.js$/;
const open = useChromium();
const file = await wavFile('meeting.wav', scene({ kind: 'gains', seconds: 3 }).mix);

test('after one visit, everything works offline', async () => {
  let offline = false;
  const page = await open({ serviceWorkers: 'allow', refuse: () => offline });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  offline = true;
  await page.reload();
  await page.getByRole('button', { name: 'Podcast bleed' }).click();
  await tracksDrawn(page);
});

test('the security policy allows no other origin', async () => {
  const page = await open();
  const policy = await page.locator('meta[http-equiv=Content-Security-Policy]').getAttribute('content');
  expect(policy).toContain("default-src 'self';");
  expect(new Set(policy.split('; ').flatMap((rule) => rule.split(' ').slice(1)))).toEqual(
    new Set(["'self'", "'none'", "'wasm-unsafe-eval'"]),
  );
});

test.each([
  ['module', /\.wasm$/, 'could not be loaded'],
  ['worker', WORKER, 'The worker stopped'],
])('a %s that fails to load shows a message, and then recovers', async (_, pattern, message) => {
  let broken = true;
  const page = await open({ refuse: (path) => broken && pattern.test(path) });
  await choose(page, file);
  await page.getByRole('alert').getByText(message).waitFor();
  broken = false;
  await button(page, 'Try again').click();
  await tracksDrawn(page);
});

test('a worker that crashes in a run shows a message, and then recovers', async () => {
  let broken = true;
  const page = await open({ refuse: (path) => broken && path.endsWith('/health') });
  // Workers outlive the run, so each asks the server whether to crash.
  const crash = `addEventListener('message', ({ data }) => {
    const request = new XMLHttpRequest();
    request.open('GET', 'health', false);
    request.send();
    if (data.name === 'learn' && request.status === 503) throw new Error('crashed on purpose');
  });`;
  await page.route(WORKER, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: crash + (await response.text()) });
  });
  await choose(page, file);
  await page.getByRole('alert').getByText('The worker stopped').waitFor();
  broken = false;
  await button(page, 'Try again').click();
  await tracksDrawn(page);
});

test('a page whose script fails to load says so', async () => {
  let broken = true;
  const page = await open({ refuse: (path) => broken && path.endsWith('.js') });
  await page.getByText('Unbraid has not loaded').waitFor();
  broken = false;
  await page.getByRole('link', { name: 'load the page again' }).click();
  await page.getByText('Choose a recording').waitFor();
});
