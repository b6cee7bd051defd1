import workletUrl from './tap-worklet.ts?worker&url';

/** A node, and the number of channels that it gives. */
export interface Feed {
  node: AudioNode;
  channelCount: number;
}

export const prepareTaps = (context: AudioContext) => context.audioWorklet.addModule(workletUrl);

/** Passes on the feed's channels, unmixed, a block at a time. Returns the function that stops it. */
export function tap({ node, channelCount }: Feed, onBlock: (channels: Float32Array[]) => void): () => void {
  const listener = new AudioWorkletNode(node.context, 'tap', {
    numberOfOutputs: 0,
    channelCount,
    channelCountMode: 'explicit',
    channelInterpretation: 'discrete',
    processorOptions: { channelCount },
  });
  listener.port.onmessage = ({ data }) => onBlock(data);
  node.connect(listener);
  return () => {
    listener.port.onmessage = null;
    listener.port.postMessage('close');
  };
}
