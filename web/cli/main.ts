#!/usr/bin/env node
import { methods } from 'unbraid';

for (const { id, summary } of methods) console.log(`${id.padEnd(18)}${summary}`);
