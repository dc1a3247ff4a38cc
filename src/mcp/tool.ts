import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { type Api, type ApiOptions, withApi } from '../api/api.ts';
import { isFailure, messageOf } from '../system/errors.ts';

/** Clients commonly give up on a call after a minute. */
const MAX_WAIT_SECONDS = 45;

/** Clients cut a long result short, so a long text goes out in parts of this many characters. */
export const PART_LENGTH = 8000;
const PART = new RegExp(`.{1,${PART_LENGTH}}`, 'gsu');

export const READ_ONLY: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
/** Open to the world: the agent that it types into may be outside the caller's sandbox, or on another host. */
export const SENDS_MAIL: ToolAnnotations = {
  readOnlyHint: false,
  destructiveHint: false,
  openWorldHint: true,
};
/** It adds no mail, but may finish a send that was begun: a dead sender's, or as a courier. */
export const SETTLES_MAIL: ToolAnnotations = { ...SENDS_MAIL, idempotentHint: true };
/** It writes to the ledger, and to no pane. */
export const MARKS_READ: ToolAnnotations = { ...SETTLES_MAIL, openWorldHint: false };

export function secondsToWait(byDefault: number): z.ZodDefault<z.ZodNumber> {
  return z.number().min(0).max(MAX_WAIT_SECONDS).default(byDefault);
}

export function partsOf(text: string): string[] {
  return text.match(PART) ?? [''];
}

/** What happened in words, and the same objects that the CLI prints with `--json`. */
export interface ToolResult {
  summary: string;
  [field: string]: unknown;
}

interface Tool<Input extends z.ZodRawShape> {
  name: string;
  description: string;
  input: Input;
  annotations: ToolAnnotations;
  withoutConfig?: boolean;
  /** `signal` aborts when the client cancels the call or hangs up. */
  run(api: Api, input: z.infer<z.ZodObject<Input>>, signal: AbortSignal): Promise<ToolResult>;
}

export type Register = (server: McpServer, options: ApiOptions, hangUp: AbortSignal) => void;

/** Each call opens the API anew, as a command does, so an idle server holds nothing. */
export function tool<Input extends z.ZodRawShape>(definition: Tool<Input>): Register {
  const { name, description, input, annotations, withoutConfig, run } = definition;
  // Strict, so that a misspelt option is refused and not dropped.
  const inputSchema: z.ZodType = z.strictObject(input);
  return (server, options, hangUp) => {
    server.registerTool(name, { description, inputSchema, annotations }, (parsed, call) => {
      const signal = AbortSignal.any([call.signal, hangUp]);
      const work = (api: Api) => run(api, parsed as z.infer<z.ZodObject<Input>>, signal);
      const thread = z.string().safeParse(call._meta?.threadId).data;
      return withApi({ ...options, withoutConfig, thread }, work).then(resultOf, errorOf);
    });
  };
}

/** Some clients show a model only the text, and some only the structured content. Both open with the summary. */
function resultOf({ summary, ...fields }: ToolResult): CallToolResult {
  return {
    content: [{ type: 'text', text: `${summary}\n${JSON.stringify(fields)}` }],
    structuredContent: { summary, ...fields },
  };
}

function errorOf(error: unknown): CallToolResult {
  const detail = messageOf(error);
  return {
    isError: true,
    content: [{ type: 'text', text: detail }],
    structuredContent: { error: isFailure(error) ? error.code : 'error', detail },
  };
}
