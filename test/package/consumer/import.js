import * as thetahat from 'thetahat';
import { check } from './check.js';

console.log(await check(thetahat));
