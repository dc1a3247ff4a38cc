/** tmux's facts about a pane, under tmux's own names. A fact that is not known is null. */
export interface PaneFacts {
  width: number | null;
  height: number | null;
  cursor_x: number | null;
  cursor_y: number | null;
  cursor_flag: number | null;
  alternate_on: number | null;
  pane_in_mode: number | null;
  pane_title: string | null;
  pane_current_command: string | null;
}

/** Everything that the classifier may know about a pane at one moment. */
export interface Frame {
  /** The output of `capture-pane -p -e`. A style can carry over from one line to the next. */
  ansi: string;
  pane: PaneFacts;
  /** The command lines of the pane's foreground processes, one a line, parents first. */
  argv: string;
  /** Set where a person said what runs behind the foreground process. */
  tracked?: Tracked | undefined;
}

export interface Tracked {
  kind: string;
  /** The window that a nested tmux showed then, where its status line told. */
  innerWindow: string | null;
}
