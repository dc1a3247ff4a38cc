export type { Forecast } from './plans.ts'; // MOVED
