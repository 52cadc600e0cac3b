# Each fitter takes x and gives the free parameters in our order.
params <- workload$params
with_sd <- function(p) c(p[1], sqrt(p[2]))

RFAST <- list(
  normal = function(x) with_sd(normal.mle(x)$param),
  lognormal = function(x) with_sd(lognorm.mle(x)$param),
  exponential = function(x) 1 / expmle(x)$lambda,
  gamma = function(x) gammamle(x)$param,
  inverseGamma = function(x) gammamle(1 / x)$param,
  beta = function(x) beta.mle(x)$param,
  weibull = function(x) weibull.mle(x)$param,
  rayleigh = function(x) sqrt(rayleigh.mle(x)$sigma),
  logistic = function(x) logistic.mle(x)$param,
  logLogistic = function(x) loglogistic.mle(x)$param[2:1],
  cauchy = function(x) cauchy.mle(x)$param,
  laplace = function(x) laplace.mle(x)$param,
  gumbel = function(x) gumbel.mle(x)$param,
  pareto = function(x) pareto.mle(x)$param,
  inverseGaussian = function(x) invgauss.mle(x)$param,
  vonMises = function(x) {
    p <- vm.mle(x)$param
    c(p[1] - 2 * pi * (p[1] > pi), p[2])
  },
  bernoulli = function(x) binom.mle(x, N = 1)$prob,
  poisson = function(x) poisson.mle(x)$lambda,
  geometric = function(x) geom.mle(x)$prob,
  negativeBinomial = function(x) negbin.mle(x, type = if (length(x) > 1000) 2 else 1)$param[2:3],
  zeroTruncatedPoisson = function(x) ztp.mle(x)$lambda,
  zeroInflatedPoisson = function(x) zip.mle(x)$param,
  "binomial trials" = function(x) binom.mle(x, N = params$trials)$prob,
  "betaBinomial trials" = function(x) betabinom.mle(x, params$trials)$param,
  "studentT df" = function(x) with_sd(tmle(x, v = params$df)$param) # tmle cannot estimate df
)
# Without fnscale, fgev is wildly wrong at n = 1e6: it prefers its fixed penalty of 1e6 for invalid parameters.
EVD <- list(
  gumbel = function(x) fgev(x, shape = 0, std.err = FALSE, control = list(fnscale = length(x)))$estimate,
  gev = function(x) fgev(x, std.err = FALSE, control = list(fnscale = length(x)))$estimate,
  "generalizedPareto location" = function(x) {
    fpot(x, params$location, std.err = FALSE, control = list(fnscale = length(x)))$estimate
  }
)
FITDIST <- list(
  normal = "norm", lognormal = "lnorm", gamma = "gamma", beta = "beta", weibull = "weibull",
  logistic = "logis", cauchy = "cauchy", poisson = "pois", negativeBinomial = "nbinom"
)

# The family, then any fixed parameters. None of these packages takes a truncation.
model <- paste(c(workload$family, workload$fixed, if (!is.null(workload$truncation)) "truncated"), collapse = " ")
x <- read("x")
weights <- if (isTRUE(workload$weighted)) read("weights")

report_fit <- function(peer, package, fitter) {
  if (is.null(fitter)) return()
  use(package)
  report(peer, if (is.null(weights)) function() fitter(x) else function() fitter(rep.int(x, weights)))
}

report_fit("Rfast", "Rfast", RFAST[[model]])
report_fit("evd", "evd", EVD[[model]])
# These two take seconds on large samples, where one row is enough to show that they are never the fastest.
small <- workload$n <= 100
if (model == "studentT" && small) report_fit("MASS", "MASS", function(x) fitdistr(x, "t")$estimate)
distr <- FITDIST[[model]]
if (!is.null(distr) && (small || distr == "gamma")) {
  report_fit("fitdistrplus", "fitdistrplus", function(x) mledist(x, distr, calcvcov = FALSE)$estimate)
}
