import * as thetahat from 'thetahat';
import { plotFit } from 'thetahat/plot';
import { check } from './check.js';

document.body.append(plotFit(thetahat.fit(thetahat.normal, [1, 2, 4]), [1, 2, 4]));
check(thetahat).then((text) => (document.querySelector('output').textContent = text));
