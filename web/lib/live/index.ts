export { createLiveNode, type LiveNode, type LiveNodeOptions } from './node.js';
export type { LiveOptions } from './options.js';
export { createLiveSeparator, type LiveSeparator } from './separator.js';
