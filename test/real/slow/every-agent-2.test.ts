import { testEveryAgent } from '../every-agent.ts';

testEveryAgent('slow', 2);
