import { type Audio, checkAudio } from '../audio.js';

/** The channels share their memory with the buffer. */
export function fromAudioBuffer(buffer: AudioBuffer): Audio {
  const channels = Array.from({ length: buffer.numberOfChannels }, (_, c) => buffer.getChannelData(c));
  return { channels, sampleRate: buffer.sampleRate };
}

/** A copy to play through Web Audio. */
export function toAudioBuffer(audio: Audio): AudioBuffer {
  checkAudio(audio);
  const { channels, sampleRate } = audio;
  const buffer = new AudioBuffer({
    numberOfChannels: channels.length,
    length: channels[0].length,
    sampleRate,
  });
  for (const [c, channel] of channels.entries()) buffer.getChannelData(c).set(channel);
  return buffer;
}
