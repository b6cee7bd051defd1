import type { Platform, Port } from './protocol.js';

function portOf<Outgoing, Incoming>(
  target: Pick<Worker, 'postMessage' | 'onmessage'>,
): Port<Outgoing, Incoming> {
  return {
    post: (message, transfer = []) => target.postMessage(message, transfer),
    listen: (handler) => {
      target.onmessage = ({ data }) => handler(data);
    },
  };
}

export const platform: Platform = {
  cores: () => navigator.hardwareConcurrency,

  async compileCore(url) {
    const response = await fetch(url ?? new URL('./core.wasm', import.meta.url));
    if (!response.ok) throw new Error(`${response.url} answered with status ${response.status}`);
    return WebAssembly.compile(await response.arrayBuffer());
  },

  spawnWorker(url) {
    // Bundlers recognise only this literal form.
    const worker = url
      ? new Worker(url, { type: 'module' })
      : new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    return {
      ...portOf(worker),
      onCrash: (handler) => {
        worker.onerror = (event) => handler(new Error(event.message ?? 'its script could not be loaded'));
      },
      setBusy: () => {},
      terminate: () => worker.terminate(),
    };
  },

  parentPort: () => portOf(self as unknown as Worker),
};
