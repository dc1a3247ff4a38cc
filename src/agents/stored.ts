export type { CompiledFiles } from './format/compile.ts'; // MOVED
export { fromStored } from './profiles.ts'; // MOVED
