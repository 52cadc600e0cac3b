import { fit, gamma, simulate, weibull, type Study } from 'thetahat';

const life = fit(weibull, [1, 2, 4]);
export const shape: number = life.params.shape;
export const ends: [number, number] = life.interval({ quantile: 0.1 });
export const study: Study = simulate({ truth: gamma({ shape: 2, rate: 1 }), n: 10, replicates: 100 });

// @ts-expect-error A Weibull has no rate.
export const rate = life.params.rate;
// @ts-expect-error A distribution needs all its parameters.
gamma({ shape: 2 });
