/** Ctrl-C, `kill`, and a closed terminal: the signals on which readback cleans up before it ends. */
export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
