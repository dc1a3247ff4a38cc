export { compileFiles } from './compile.ts'; // MOVED
