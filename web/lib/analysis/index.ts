export {
  type EvaluateOptions,
  type Evaluation,
  evaluate,
  type Scores,
  type SourceScores,
  type Variant,
} from './evaluate.js';
export { type Mixed, mix, type Point, type Scene } from './mix.js';
export { type Recoverability, type RecoverabilityOptions, recoverability } from './recoverability.js';
export { type Sparsity, type SparsityOptions, sparsity } from './sparsity.js';
export { type Spectrogram, type SpectrogramOptions, spectrogram } from './spectrogram.js';
