// All that the command line knows of methods and their options comes from the method table.
import { Command, Option } from 'commander';
import { type MethodInfo, methods, type OptionInfo } from 'unbraid';
import { printJson, printTable } from './terminal.js';

export const flagOf = (name: string) =>
  `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** Text that is no number goes to the library as it is, which names the fault. */
export const numberOrText = (text: string): number | string =>
  text.trim() && !Number.isNaN(Number(text)) ? Number(text) : text;

function valuesOf(option: OptionInfo): string {
  const values = option.kind === 'choice' ? option.choices.join(', ') : `${option.min} to ${option.max}`;
  return option.default === undefined ? values : `${values}; default ${option.default}`;
}

/** A flag for every option of any method. */
export function methodFlags(): Option[] {
  const all = methods.flatMap(({ id, options }) => options.map((option) => ({ id, option })));
  return [...new Set(all.map(({ option }) => option.name))].map((name) => {
    const users = all.filter(({ option }) => option.name === name);
    const { option } = users[0];
    const shared = users.every((user) => valuesOf(user.option) === valuesOf(option));
    const notes = [shared ? valuesOf(option) : 'differs by method'];
    if (users.length <= methods.length / 2) notes.push(`for ${users.map(({ id }) => id).join(', ')}`);
    const flag = new Option(
      `${flagOf(name)} <${option.kind === 'choice' ? 'name' : 'n'}>`,
      `${option.summary} (${notes.join('; ')})`,
    );
    return flag
      .argParser(option.kind === 'choice' ? String : numberOrText)
      .helpGroup('Options of the methods (see "unbraid methods <id>"):');
  });
}

function describe({ id, summary, needsMicrophonePerSource, options }: MethodInfo): void {
  console.log(
    `${id}: ${summary}.${needsMicrophonePerSource ? ' It needs a microphone for each source.' : ''}\n`,
  );
  printTable(options.map((option) => [flagOf(option.name), `${option.summary} (${valuesOf(option)})`]));
}

export const methodsCommand = new Command('methods')
  .description('List the methods, or the options of one')
  .argument('[id]', 'The method to describe')
  .option('--json', 'Print the method table as JSON')
  .action((id: string | undefined, { json }: { json?: true }) => {
    const method = methods.find((row) => row.id === id);
    if (id !== undefined && !method)
      throw new Error(`There is no method "${id}"; "unbraid methods" lists them.`);
    if (json) printJson(method ?? methods);
    else if (method) describe(method);
    else printTable(methods.map((row) => [row.id, row.summary]));
  });
