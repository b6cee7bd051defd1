import { type Audio, checkAudio, checkFitsMemory, silence } from './audio.js';
import { checkSettings } from './checks.js';
import type { Findings } from './findings.js';
import type { Model, SeparateOptions, Tracks } from './stream/model.js';
import { separateStream } from './stream/stream.js';

export type { SeparateOptions, Tracks };
export type Separation = Tracks & Findings & { model: Model };

const channelsOf = ({ sources, residual }: Tracks) =>
  [...sources, ...(residual ? [residual] : [])].flatMap(({ channels }) => channels);

/** Splits a recording from two or more microphones into one track per source. */
export async function separate(mix: Audio, settings: SeparateOptions = {}): Promise<Separation> {
  checkAudio(mix);
  checkSettings(settings);
  const { length } = mix.channels[0];
  const width = settings.images ? mix.channels.length : 1;
  const checkFits = (channelCount: number) =>
    checkFitsMemory(channelCount * length, 'The tracks', 'separateStream');
  checkFits(width);
  const { blocks, hasResidual, ...findings } = await separateStream(mix, settings);
  const blank = (channelCount: number) => ({
    channels: silence(channelCount, length),
    sampleRate: mix.sampleRate,
  });
  let tracks: Tracks | undefined;
  for await (const { start, ...block } of blocks) {
    if (block.sources[0].channels[0].length === length) return { ...findings, ...block };
    checkFits(channelsOf(block).length);
    tracks ??= {
      sources: block.sources.map(() => blank(width)),
      ...(hasResidual && { residual: blank(mix.channels.length) }),
    };
    const whole = channelsOf(tracks);
    for (const [c, channel] of channelsOf(block).entries()) whole[c].set(channel, start);
  }
  return { ...findings, ...(tracks as Tracks) };
}
