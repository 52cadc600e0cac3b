// Fits the endurance of 23 ball bearings, then measures by simulation how that estimator behaves.
import { fit, simulate, weibull } from 'thetahat';

// Millions of revolutions to failure (Lieblein and Zelen, 1956).
const endurance = [
  17.88, 28.92, 33.0, 41.52, 42.12, 45.6, 48.48, 51.84, 51.96, 54.12, 55.56, 67.8, 68.64, 68.64, 68.88, 84.12, 93.12,
  98.64, 105.12, 105.84, 127.92, 128.04, 173.4,
];
const round = (x) => Number(x.toPrecision(5));

const life = fit(weibull, endurance);
console.log(
  `Weibull fit to ${life.n} ball bearings: log-likelihood ${round(life.logLikelihood)}, AIC ${round(life.aic)}`,
);
const describe = (target) => {
  const { estimate, se } = life.derive(target);
  return { estimate: round(estimate), se: round(se), '95% interval': life.interval(target).map(round).join(' to ') };
};
console.table({ shape: describe('shape'), scale: describe('scale'), 'B10 life': describe({ quantile: 0.1 }) });

const replicates = 20_000;
const began = performance.now();
const study = simulate({ truth: life.distribution, n: [10, 23, 100, 1000], replicates, seed: 1 });
const seconds = (performance.now() - began) / 1000;
console.log(
  `\nThe same estimator on ${replicates} samples of each size from that fit (${seconds.toFixed(2)} s, WebAssembly SIMD)`,
);
console.table(
  study.rows.map((row) => ({
    n: row.n,
    target: row.target,
    bias: round(row.bias),
    MSE: round(row.mse),
    efficiency: round(row.efficiency),
    'Wald coverage': round(row.coverage),
    'distance from normal': Number(row.normalDistance.toFixed(3)),
  })),
);
for (const { target, rate } of study.convergence) console.log(`The RMSE of ${target} falls as n^-${rate.toFixed(2)}.`);
