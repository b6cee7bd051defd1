export { fromAudioBuffer, toAudioBuffer } from './audio-buffer.js';
export type { AudioInput } from './bytes.js';
export type { WavSink } from './encode.js';
export { type AudioFile, openAudio, type ReadOptions, readAudio } from './open.js';
export type { BitDepth } from './pcm.js';
export { createWavWriter, peakOf, type WavOptions, type WavWriter, writeWav } from './write.js';
