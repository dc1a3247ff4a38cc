import { until } from './until.ts';

export type RunTmux = (...args: string[]) => Promise<string>;
export type Pane = ReturnType<typeof paneHandle>;

/** A pane as a person at the keyboard meets it. */
export function paneHandle(tmux: RunTmux, name: string, pane: string) {
  const screen = () => tmux('capture-pane', '-p', '-t', pane);
  const fact = (format: string) => tmux('display-message', '-p', '-t', pane, `#{${format}}`);
  const hex = (text: string) => [...Buffer.from(text)].map((byte) => byte.toString(16));

  return {
    name,
    pane,
    screen,
    /** One of tmux's format variables, such as `pane_in_mode` or `scroll_position`. */
    fact,
    type: (text: string) => tmux('send-keys', '-t', pane, '-H', ...hex(text)),
    /** Presses keys by tmux's names for them: `Enter`, `PageUp`, `C-u`. */
    press: (...keys: string[]) => tmux('send-keys', '-t', pane, ...keys),
    paste: (text: string) =>
      tmux('set-buffer', '-b', pane, '--', text, ';', 'paste-buffer', '-prd', '-b', pane, '-t', pane),
    copyMode: () => tmux('copy-mode', '-u', '-t', pane),
    resize: (width: number, height: number) =>
      tmux('resize-window', '-t', pane, '-x', String(width), '-y', String(height)),

    /** Resolves with the screen once it shows this. */
    shows: (sign: string | RegExp, timeoutMs?: number) =>
      until(
        async () => `${name} to show ${sign}. It shows:\n${await screen()}`,
        async () => {
          const text = await screen();
          return (typeof sign === 'string' ? text.includes(sign) : sign.test(text)) ? text : null;
        },
        timeoutMs,
      ),

    /** The pane as `readback explain --frame` reads it, but for the command lines. */
    async frame(argv: string) {
      const numeric = ['cursor_x', 'cursor_y', 'cursor_flag', 'alternate_on', 'pane_in_mode'];
      const formats = ['pane_width', 'pane_height', ...numeric, 'pane_current_command', 'pane_title'];
      const [width, height, ...values] = (await fact(formats.join('}\t#{'))).split('\t');
      const facts = {
        width: Number(width),
        height: Number(height),
        ...Object.fromEntries(numeric.map((key, index) => [key, Number(values[index])])),
        pane_current_command: values.at(-2),
        pane_title: values.at(-1),
      };
      return { ansi: `${await tmux('capture-pane', '-p', '-e', '-t', pane)}\n`, pane: facts, argv };
    },
  };
}
