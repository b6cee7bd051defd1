// Runs on the audio thread, and posts what it hears in blocks.
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(
  name: string,
  processor: new (options: AudioWorkletNodeOptions) => AudioWorkletProcessor,
): void;

const QUANTUM = 128;
const BLOCK = 16 * QUANTUM;

class Tap extends AudioWorkletProcessor {
  private block: Float32Array[];
  private filled = 0;
  private open = true;

  constructor({ processorOptions: { channelCount } }: AudioWorkletNodeOptions) {
    super();
    this.block = Array.from({ length: channelCount }, () => new Float32Array(BLOCK));
    this.port.onmessage = () => {
      this.open = false;
    };
  }

  process([input]: Float32Array[][]): boolean {
    for (const [channel, samples] of input.entries()) this.block[channel]?.set(samples, this.filled);
    this.filled += QUANTUM;
    if (this.filled === BLOCK) {
      this.port.postMessage(this.block);
      for (const channel of this.block) channel.fill(0);
      this.filled = 0;
    }
    return this.open;
  }
}

registerProcessor('tap', Tap);

export {};
