import * as z from 'zod';
import { BUILT_IN } from '../../src/agents/built-in.ts';
import { configSchema } from '../../src/system/config/schema.ts';
import { commandReference } from './commands.ts';
import { keyReference } from './keys.ts';
import { code, fill, type Slots, tableOf, templateOf } from './markdown.ts';
import { mcpReference } from './mcp.ts';
import { planReference } from './plan-files.ts';
import { profileReference } from './profiles.ts';
import { keyRows, type Schema } from './schema.ts';
import { fieldsOf, functionsOf, interfacesOf } from './source.ts';
import { WORD_TABLES } from './words.ts';

/** An agent that the tests run as a real program. */
interface Tested {
  kind: string;
  version: string;
}

const DECLARATIONS: Slots = { fields: fieldsOf, functions: functionsOf, interfaces: interfacesOf };

/** What makes each page of docs/reference/. `npm run reference` writes them, and endings.md from its recordings. */
export function referencePages(tested: Tested[]): Record<string, () => string | Promise<string>> {
  return {
    agents: () => fill(templateOf('agents'), { agents: () => agentTable(tested) }),
    commands: commandReference,
    config: () => fill(templateOf('config'), { keys: configTable }),
    json: () => fill(templateOf('json'), DECLARATIONS),
    keys: keyReference,
    library: () => fill(templateOf('library'), DECLARATIONS),
    mcp: mcpReference,
    'plan-files': planReference,
    profiles: profileReference,
    states: () => fill(templateOf('states'), WORD_TABLES),
  };
}

function configTable(): string {
  const schema = z.toJSONSchema(configSchema(['KIND']), { io: 'input', unrepresentable: 'any' });
  return tableOf(['key', 'value', 'sets'], keyRows(schema as Schema));
}

function agentTable(tested: Tested[]): string {
  const rows = BUILT_IN.map(({ kind, label, input }) => [
    label,
    code(kind),
    tested.flatMap((each) => (each.kind === kind ? each.version : [])).join(', ') || 'never run',
    input.queueKey,
    code(input.ifBusy),
    Object.entries(input.maxPaste)
      .map(([unit, most]) => `${most?.toLocaleString('en')} ${unit}`)
      .join(),
  ]);
  return tableOf(
    ['agent', 'kind', 'version tested', 'queue key', '`--if-busy` default', 'longest text'],
    rows,
  );
}
