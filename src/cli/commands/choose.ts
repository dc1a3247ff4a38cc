import { withApi } from '../../api/api.ts';
import { choiceInWords } from '../../delivery/actions/choice.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { print, printJson } from '../output.ts';

export async function chooseCommand(
  target: string,
  number: number,
  options: GlobalOptions & { dialog?: string },
): Promise<void> {
  const choice = await withApi(apiOptions(options), (api) => api.chooseFor(target, number, options.dialog));
  if (options.json) printJson(choice);
  else print(`${choice.agent}: ${choiceInWords(choice)}`);
}
