export { STEADY_MS } from '../screen.ts'; // MOVED
