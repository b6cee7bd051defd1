import { type Audio, type AudioReader, readerOf, samplesOf } from '../audio.js';
import { badOption, checkSettings } from '../checks.js';
import type { Findings } from '../findings.js';
import { applyInBlocks, type Block } from './blocks.js';
import { excerptLength, isShort, learn, learnWhole } from './learn.js';
import { checkModel, type Model, newFaults, type SeparateOptions, tracksOf } from './model.js';
import { progressWithin } from './progress.js';

export type SeparationStream = Findings & {
  model: Model;
  hasResidual: boolean;
  /** The tracks from start to end, without overlap. They are worked out as they are taken, and can be taken once. */
  blocks: AsyncIterable<Block>;
};

/** The time to apply a model to a second of audio, over the time to learn from one. It only weighs the progress. */
const APPLYING_COST = 0.15;

async function* only(block: Block): AsyncGenerator<Block> {
  yield block;
}

/** A generator that is asked again ends at once, which would pass for an empty recording. */
function once(blocks: AsyncGenerator<Block>): AsyncIterable<Block> {
  let taken = false;
  return {
    [Symbol.asyncIterator]() {
      if (taken)
        throw badOption(
          'The blocks were already taken; to get them again, pass the model to separateStream.',
        );
      taken = true;
      return blocks;
    },
  };
}

/** Separates a recording of any length in bounded memory. It resolves when learning is done. */
export async function separateStream(
  input: Audio | AudioReader,
  settings: SeparateOptions = {},
): Promise<SeparationStream> {
  checkSettings(settings);
  const mix = readerOf(input);
  const { images, model: given, ...learning } = settings;
  const output = images ? 'images' : 'sources';
  const streamOf = (model: Model, blocks: AsyncGenerator<Block>) => ({
    ...model.findings,
    model,
    hasResidual: model.hasResidual,
    blocks: once(blocks),
  });

  if (given !== undefined) {
    const { threads, signal, onProgress, ...options } = learning;
    checkModel(given, mix, options);
    const warnings = [...given.findings.warnings, ...(await newFaults(given, mix, signal))];
    return { ...streamOf(given, applyInBlocks(mix, given, output, learning)), warnings };
  }
  if (!mix.overlap && isShort(mix, learning.method)) {
    const { model, ...planes } = await learnWhole(await samplesOf(input), learning, output);
    return streamOf(model, only({ ...tracksOf(planes, model), start: 0 }));
  }
  const share = 1 / (1 + APPLYING_COST * Math.max(1, mix.length / excerptLength(mix)));
  const model = await learn(mix, progressWithin(learning, 0, share));
  return streamOf(model, applyInBlocks(mix, model, output, progressWithin(learning, share, 1)));
}
