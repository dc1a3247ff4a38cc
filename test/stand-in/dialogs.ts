import type { Dialog } from '../../src/demo/stand-in/agent.ts';
import type { Kind } from '../../src/demo/stand-in/behaviours.ts';
import { codexDialog } from '../../src/demo/stand-in/screens/codex.ts';
import { framed } from '../../src/demo/stand-in/screens/cursor.ts';
import { bg, bold, fg, hang, pad, repeat, wrap } from '../../src/demo/stand-in/screens/paint.ts';

/** Each agent's permission dialog for a command. The first option is highlighted when it opens. */
export const DIALOGS: Record<Kind, (command: string) => Dialog> = {
  claude: claudeDialog,
  codex: codexDialog,
  cursor: cursorDialog,
  grok: grokDialog,
};

function claudeDialog(command: string): Dialog {
  const grey = (text: string) => fg(248, text);
  return {
    command,
    options: [
      { label: 'Yes', effect: 'allow' },
      { label: 'Yes, and don’t ask again', effect: 'always' },
      { label: 'No', effect: 'deny' },
    ],
    draw({ selected, box }, width) {
      const dashes = fg(239, repeat('╌', width));
      const boxHasText = box.length > 0;
      return [
        fg(153, repeat('─', width)),
        ` ${bold(fg(153, 'Bash command'))}`,
        dashes,
        ...hang(' ', wrap(command, width - 2)),
        dashes,
        ' Do you want to proceed?',
        ...this.options.map(({ label }, index) =>
          index === selected && !boxHasText
            ? ` ${fg(153, '❯')} ${grey(`${index + 1}.`)} ${fg(153, label)}`
            : `   ${grey(`${index + 1}.`)} ${label}`,
        ),
        '',
        grey(
          boxHasText
            ? '  Send or clear your message to answer · ctrl+s to stash'
            : ' tab to amend · esc to cancel',
        ),
      ];
    },
  };
}

function cursorDialog(command: string): Dialog {
  return {
    command,
    options: [
      { label: 'Run (y) (enter)', effect: 'allow' },
      { label: 'Reject (esc or p)', effect: 'deny' },
      { label: 'Add to allowlist? (tab)', effect: 'always' },
    ],
    draw({ selected }, width) {
      const choices = this.options.map(({ label }, index) => ` ${index === selected ? '→' : ' '} ${label}`);
      return [
        ...framed('', [`$ ${command} in .`], width),
        ...framed('', [bold('Run this command?'), 'Not in allowlist', ...choices], width),
      ];
    },
  };
}

function grokDialog(command: string): Dialog {
  return {
    command,
    options: [
      { label: "Yes, and don't ask again for anything", effect: 'always' },
      { label: 'Yes, proceed', effect: 'allow' },
      { label: 'No, reject (type to add feedback)', effect: 'deny' },
    ],
    draw({ selected }, width) {
      const choices = this.options.map(
        ({ label }, index) =>
          `${index + 1} ${index === selected ? bold(`(●) ${label}`) : fg(242, `(○) ${label}`)}`,
      );
      const rows = ['', bold('Run a command'), ...wrap(command, width - 4), '', ...choices, ''];
      return rows.map((row) => bg(235, pad(`${fg(251, '┃')}  ${row}`, width)));
    },
  };
}
