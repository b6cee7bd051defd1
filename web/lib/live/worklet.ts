// The processor behind `createLiveNode`. A worklet cannot fetch, so it is handed the compiled module.
import type { CoreSeparator } from '../engine/core.js';
import { coreSeparator } from './core.js';
import { type LiveSettings, PROCESSOR_NAME } from './options.js';

declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: typeof LiveProcessor): void;

class LiveProcessor extends AudioWorkletProcessor {
  #separator?: CoreSeparator;
  #channelCount: number;
  #open = true;

  constructor(options: { processorOptions: { module: WebAssembly.Module; settings: LiveSettings } }) {
    super();
    const { module, settings } = options.processorOptions;
    this.#channelCount = settings.channelCount;
    this.port.onmessage = () => {
      this.#open = false;
      this.#separator = undefined;
    };
    coreSeparator(module, settings).then(
      (separator) => {
        this.#separator = separator;
        this.port.postMessage({ delay: separator.delay() });
      },
      (error) => this.port.postMessage({ error: String(error) }),
    );
  }

  process([input]: Float32Array[][], outputs: Float32Array[][]): boolean {
    const tracks = outputs.flat();
    if (!this.#separator || (input.length > 0 && this.#separator.push(input, tracks))) return this.#open;
    // With nothing connected, or NaN from upstream, silence keeps the tracks in time.
    this.#separator.push(Array(this.#channelCount).fill(new Float32Array(tracks[0].length)), tracks);
    return this.#open;
  }
}

registerProcessor(PROCESSOR_NAME, LiveProcessor);
