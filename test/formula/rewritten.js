// Built-in families as a user would write them.
import { defineFamily } from 'thetahat';

const POSITIVE = [0, Infinity];
const STANDARD = 'z = (x - location)/scale; ';
const LOCATION_SCALE = { location: 'real', scale: 'positive' };
const SHAPE_SCALE = { shape: 'positive', scale: 'positive' };

export const definitions = {
  normal: { parameters: { mean: 'real', sd: 'positive' }, logPdf: '-((x - mean)/sd)^2/2 - log(sd) - log(2*pi)/2' },
  lognormal: {
    parameters: { meanlog: 'real', sdlog: 'positive' },
    support: POSITIVE,
    logPdf: '-(log(x) - meanlog)^2/(2*sdlog^2) - log(x*sdlog*sqrt(2*pi))',
  },
  exponential: { parameters: { rate: 'positive' }, support: POSITIVE, logPdf: 'log(rate*exp(-rate*x))' },
  gamma: {
    parameters: { shape: 'positive', rate: 'positive' },
    support: POSITIVE,
    logPdf: 'shape*log(rate*x) - log(x) - rate*x - lgamma(shape)',
  },
  inverseGamma: {
    parameters: SHAPE_SCALE,
    support: POSITIVE,
    logPdf: 'shape*log(scale/x) - log(x) - scale/x - lgamma(shape)',
  },
  weibull: {
    parameters: SHAPE_SCALE,
    support: POSITIVE,
    logPdf: 'log(shape/scale) + (shape - 1)*log(x/scale) - (x/scale)^shape',
    logSurvival: '-(x/scale)^shape',
    quantile: 'scale*(-log1p(-p))^(1/shape)',
  },
  beta: {
    parameters: { alpha: 'positive', beta: 'positive' },
    support: [0, 1],
    logPdf: '(alpha - 1)*log(x) + (beta - 1)*log1p(-x) + lgamma(alpha + beta) - lgamma(alpha) - lgamma(beta)',
  },
  rayleigh: { parameters: { scale: 'positive' }, support: POSITIVE, logPdf: 'log(x/scale^2) - (x/scale)^2/2' },
  inverseGaussian: {
    parameters: { mean: 'positive', shape: 'positive' },
    support: POSITIVE,
    logPdf: 'log(shape/(2*pi))/2 - 1.5*log(x) - shape*((x - mean)/mean)^2/(2*x)',
  },
  logistic: { parameters: LOCATION_SCALE, logPdf: `${STANDARD}-z - 2*softplus(-z) - log(scale)` },
  logLogistic: {
    parameters: SHAPE_SCALE,
    support: POSITIVE,
    logPdf: 'z = shape*log(x/scale); log(shape/x) + z - 2*softplus(z)',
  },
  gumbel: { parameters: LOCATION_SCALE, logPdf: `${STANDARD}-z - exp(-z) - log(scale)` },
  cauchy: { parameters: LOCATION_SCALE, logPdf: `${STANDARD}-log1p(z^2) - log(pi*scale)` },
  laplace: { parameters: LOCATION_SCALE, logPdf: '-abs(x - location)/scale - log(2*scale)' },
  studentT: {
    parameters: { ...LOCATION_SCALE, df: 'positive' },
    logPdf: `${STANDARD}lgamma((df + 1)/2) - lgamma(df/2) - log(pi*df)/2 - log(scale) - (df + 1)/2*log1p(z^2/df)`,
  },
  gev: {
    parameters: { ...LOCATION_SCALE, shape: 'real' },
    logPdf: `${STANDARD}y = log1p(shape*z)/shape; -log(scale) - (1 + shape)*y - exp(-y)`,
  },
  bernoulli: { parameters: { p: 'unit' }, discrete: true, support: [0, 1], logPdf: 'x*log(p) + (1 - x)*log1p(-p)' },
  poisson: { parameters: { lambda: 'positive' }, discrete: true, logPdf: 'x*log(lambda) - lambda - lgamma(x + 1)' },
  zeroTruncatedPoisson: {
    parameters: { lambda: 'positive' },
    discrete: true,
    support: [1, Infinity],
    logPdf: 'x*log(lambda) - lambda - log(-expm1(-lambda)) - lgamma(x + 1)',
  },
  geometric: { parameters: { p: 'unit' }, discrete: true, logPdf: 'log(p) + x*log1p(-p)' },
  negativeBinomial: {
    parameters: { size: 'positive', mean: 'positive' },
    discrete: true,
    logPdf: 'lgamma(x + size) - lgamma(size) - lgamma(x + 1) - size*log1p(mean/size) - x*log1p(size/mean)',
  },
};

export const rewritten = Object.fromEntries(
  Object.entries(definitions).map(([name, definition]) => [name, defineFamily({ name, ...definition })]),
);
