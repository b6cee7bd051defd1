import { render } from 'preact';
import { App } from './shell/App.js';
import { sweepScratch } from './storage/scratch.js';

document.getElementById('load-failure')?.remove();
render(<App />, document.body);

// Private windows and plain HTTP refuse these two, and the page works without them.
sweepScratch().catch(console.warn);
if (import.meta.env.PROD) navigator.serviceWorker?.register('service-worker.js').catch(console.warn);
