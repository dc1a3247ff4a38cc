import { identify } from '../agents/identify.ts';
import type { Profile } from '../agents/profile.ts';
import type { Reading } from '../agents/reading.ts';
import { readsTerminal } from '../system/processes/processes.ts';
import { commandText, type ProcessInfo, type ProcessTable } from '../system/processes/table.ts';

/** Every agent hands its draft over as a text file, in the editor's last argument. Claude adds a line number. */
const DRAFT_FILE = /[^\s/]+\.(md|txt)(?=(:\d+)*["']?$)/;

/**
 * The editor in which a person is writing for an agent, among the agent's foreground processes. A windowed one,
 * such as `code --wait`, leaves the screen as it was, and most agents keep the terminal in raw mode meanwhile.
 */
export function editorAmong(
  table: ProcessTable,
  profiles: readonly Profile[],
  [agent, ...below]: ProcessInfo[],
): number | undefined {
  return below.find((each) => {
    const [file] = DRAFT_FILE.exec(commandText(table, each.pid)) ?? [];
    // A launcher passes its own arguments on, as in `gemini -i @brief.md`, and may add more for the agent.
    if (!file || !agent || commandText(table, agent.pid).includes(file)) return false;
    if (identify(table.commandLine(each.pid), profiles)) return false;
    // A tool or an MCP server reads from a pipe, or from nothing.
    return readsTerminal(each);
  })?.pid;
}

/** What is typed now would wait in the terminal, and be joined to the person's text when the editor closes. */
export function whileEditing(reading: Reading): Reading {
  const question = 'A person is writing in an external editor';
  return { ...reading, state: 'blocked', rule: 'editor-process', signs: [], question, dialog: undefined };
}
