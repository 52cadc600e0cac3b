# Rscript covariates.R > covariates.json: regressions by survreg, and a truncated one by optim.
library(survival)
set.seed(1)
load <- round(runif(60, 1, 3), 2)
life <- signif(rweibull(60, 2, exp(6 - 0.8 * load)), 4)
lower <- pmin(life, 120)
weights <- rep(0:3, 15)
kept <- weights > 0
regress <- function(y, ...) {
  f <- survreg(y ~ load[kept], weights = weights[kept], control = survreg.control(rel.tolerance = 1e-13), ...)
  list(params = unname(c(coef(f), 1 / f$scale)), se = unname(sqrt(diag(vcov(f))) * c(1, 1, 1 / f$scale)), logLikelihood = f$loglik[2])
}
grid <- floor(life / 50) * 50
seen <- life > 30
cost <- function(p) {
  scale <- exp(p[1] + p[2] * load[seen])
  -sum(dweibull(life[seen], p[3], scale, log = TRUE) - pweibull(30, p[3], scale, lower.tail = FALSE, log.p = TRUE))
}
truncated <- optim(c(6, -0.8, 2), cost, method = "BFGS", control = list(reltol = 1e-16, ndeps = rep(1e-6, 3)))
writeLines(jsonlite::toJSON(digits = NA, auto_unbox = TRUE, list(
  load = load, life = life, weights = weights,
  right = regress(Surv(lower, life <= 120)[kept]),
  interval = regress(Surv(ifelse(grid > 0, grid, NA), grid + 50, type = "interval2")[kept]),
  truncated = list(params = truncated$par, logLikelihood = -truncated$value)
)))
