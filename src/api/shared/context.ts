export { createContext } from '../../machines/context.ts'; // MOVED
