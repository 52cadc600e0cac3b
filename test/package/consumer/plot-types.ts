import { fit, fitMixture, weibull } from 'thetahat';
import { plotFit, plotMixture, plotPath, plotProfile } from 'thetahat/plot';

const hours = [1, 2, 4];
const life = fit(weibull, hours, { trace: true });
document.body.append(plotFit(life, hours, { width: 300 }), plotProfile(life, 'shape'), plotPath(life));
document.body.append(plotMixture(fitMixture(hours, { components: 1 }), hours));

// @ts-expect-error A Weibull has no rate.
plotProfile(life, 'rate');
