import { defineConfig } from 'vite';

export default defineConfig({
  root: 'web/app',
  publicDir: '../../public',
  // Relative, so that the site works from any folder of any host.
  base: './',
  worker: { format: 'es' },
  build: { outDir: '../../dist/site', emptyOutDir: true },
});
