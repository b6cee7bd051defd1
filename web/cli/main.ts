#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { evaluateCommand } from './evaluate.js';
import { flagOf, methodsCommand } from './methods.js';
import { mixCommand } from './mix.js';
import { separateCommand } from './separate.js';
import { interruption, say } from './terminal.js';

const program = new Command('unbraid')
  .description('Splits a multichannel recording into one track per source.')
  .version(manifest.version);
for (const command of [separateCommand, evaluateCommand, mixCommand, methodsCommand])
  program.addCommand(command);

try {
  await program.parseAsync();
} catch (error) {
  const message = (error as Error).message.replace(/(?<=^The option )\w+/, flagOf);
  say(interruption.aborted ? 'Cancelled; nothing was written.' : message);
  process.exitCode = interruption.aborted ? interruption.reason : 1;
}
