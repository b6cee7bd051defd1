import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { defineConfig, type Plugin } from 'vite';

const SITE = join(import.meta.dirname, 'dist/site');

/** Vite lists the packages that it bundles itself. These come inside the library, or through the styles. */
const LICENCES = {
  Unbraid: 'LICENSE',
  'Within the library': 'dist/lib/LICENSES.txt',
  Figtree: 'node_modules/@fontsource-variable/figtree/LICENSE',
};

const licences: Plugin = {
  name: 'licences',
  writeBundle() {
    for (const [name, file] of Object.entries(LICENCES)) {
      appendFileSync(
        join(SITE, 'licences.txt'),
        `\n## ${name}\n\n${readFileSync(join(import.meta.dirname, file))}`,
      );
    }
  },
};

/** Gives the service worker the list of the site's files, and a version that changes with any of them. */
const offline: Plugin = {
  name: 'offline',
  writeBundle() {
    const files = readdirSync(SITE, { recursive: true, encoding: 'utf8' })
      .filter((file) => statSync(join(SITE, file)).isFile())
      .sort();
    const version = files
      .reduce((hash, file) => hash.update(readFileSync(join(SITE, file))), createHash('sha256'))
      .digest('hex');
    const urls = ['./', ...files.map((file) => file.replaceAll(sep, '/'))];
    const code = readFileSync(join(import.meta.dirname, 'web/app/service-worker.js'), 'utf8');
    writeFileSync(
      join(SITE, 'service-worker.js'),
      `const FILES = ${JSON.stringify(urls)};\nconst VERSION = '${version}';\n${code}`,
    );
  },
};

export default defineConfig({
  root: 'web/app',
  publicDir: '../../public',
  // Relative, so that the site works from any folder of any host.
  base: './',
  plugins: [licences, offline],
  worker: { format: 'es' },
  build: {
    outDir: SITE,
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    license: { fileName: 'licences.txt' },
  },
});
