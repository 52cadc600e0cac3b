# Rscript glm-details.R > ../glm-details.json: every family and link with a factor, weights and an offset, and for
# each the residuals, predictions, sandwich, profile interval and test of a nested model.
set.seed(7)
control <- glm.control(epsilon = 1e-14, maxit = 500)
n <- 30
LINKS <- list(
  gaussian = c("identity", "log", "inverse"), gamma = c("inverse", "log", "identity"),
  binomial = c("logit", "probit", "cloglog", "log", "identity"), poisson = c("log", "identity"),
  negativeBinomial = c("log", "identity")
)

# The stopping rule watches the deviance, which settles long before the coefficients do: restart.
settle <- function(design, y, family, weights, offset, start) {
  for (i in 1:100) {
    start <- glm.fit(design, y, weights, start, offset = offset, family = family, control = control)$coefficients
  }
  glm(y ~ design - 1, family, weights = weights, offset = offset, start = start, control = control)
}

make_case <- function(name, link, intercept = TRUE) {
  x <- data.frame(dose = round(runif(n), 2), group = rep(c("b", "a", "C"), length.out = n))
  trials <- sample(8:20, n, TRUE)
  w <- sample(1:3, n, TRUE)
  mean <- (0.3 + 0.2 * x$dose + 0.1 * (x$group == "b")) * (if (name == "binomial") 1 else 30)
  y <- switch(name,
    gaussian = round(rnorm(n, mean, 2), 2), gamma = round(rgamma(n, 8, 8 / mean), 2),
    binomial = rbinom(n, trials, mean), poisson = rpois(n, mean), negativeBinomial = rnbinom(n, 5, mu = mean)
  )
  g <- make.link(link)$linkfun
  offset <- signif((g(mean * runif(n, 0.95, 1.05)) - g(mean)), 2)
  model <- if (intercept) ~ dose + group else ~ dose + group - 1
  design <- model.matrix(model, transform(x, group = factor(group, c("C", "a", "b"))))
  response <- if (name == "binomial") cbind(y, trials - y) else y
  family_at <- function(size) {
    do.call(
      switch(name, gamma = Gamma, negativeBinomial = MASS::negative.binomial, get(name)),
      c(if (name == "negativeBinomial") list(size), list(link))
    )
  }
  fit_columns <- function(columns) {
    part <- design[, columns, drop = FALSE]
    fit <- list(coefficients = qr.solve(part, g(mean)), size = 5)
    for (i in seq_len(if (name == "negativeBinomial") 15 else 1)) {
      size <- fit$size
      fit <- settle(part, response, family_at(size), w, offset, fit$coefficients)
      if (name == "negativeBinomial") fit$size <- MASS::theta.ml(y, fitted(fit), weights = w, limit = 100, eps = 1e-11)
    }
    fit
  }
  fit <- fit_columns(colnames(design))
  family <- family_at(fit$size)
  dispersion <- if (name %in% c("gaussian", "gamma")) summary(fit)$dispersion else 1
  bread <- unname(summary(fit)$cov.unscaled)
  meat <- crossprod(design * fit$weights * fit$residuals)
  dose <- colnames(design) == "dose"
  excess <- function(value) {
    shift <- offset + value * x$dose
    start <- qr.solve(design[, !dose], fit$linear.predictors - shift)
    (deviance(settle(design[, !dose], response, family, w, shift, start)) - deviance(fit)) / dispersion - qchisq(0.9, 1)
  }
  estimate <- coef(fit)[dose]
  se <- sqrt(dispersion * bread[dose, dose])
  ends <- sapply(c(-1, 1), function(side) uniroot(excess, estimate + side * c(1, 2.5) * se, tol = 1e-11 * se)$root)
  smaller <- fit_columns(!dose)
  statistic <- if (name == "negativeBinomial") 2 * (logLik(fit) - logLik(smaller)) else deviance(smaller) - deviance(fit)
  predicted <- predict(fit, type = "response", se.fit = TRUE, dispersion = dispersion)
  types <- c("deviance", "pearson", "response", "working")
  list(
    id = paste0(name, "-", link, if (!intercept) "-no-intercept"),
    spec = c(
      list(family = name, link = link, y = y, x = as.list(x), weights = w, offset = offset, intercept = intercept),
      if (name == "binomial") list(trials = trials)
    ),
    expect = c(
      list(
        names = sub("(Intercept)", "intercept", colnames(design), fixed = TRUE), coefficients = unname(coef(fit)),
        covariance = dispersion * bread, sandwich = sqrt(diag(bread %*% meat %*% bread)), dispersion = dispersion,
        deviance = deviance(fit), aic = AIC(fit) + 2 * (name == "negativeBinomial"),
        residuals = sapply(types, function(type) unname(residuals(fit, type))[1:4], simplify = FALSE),
        fitted = unname(predicted$fit[1:4]), fittedSe = unname(predicted$se.fit[1:4]),
        profile = ends, statistic = as.numeric(statistic) / dispersion
      ),
      if (name == "negativeBinomial") list(size = c(fit$size), sizeSe = attr(fit$size, "SE"))
    )
  )
}

cases <- c(
  unlist(lapply(names(LINKS), function(name) lapply(LINKS[[name]], make_case, name = name)), recursive = FALSE),
  list(make_case("poisson", "log", FALSE), make_case("gaussian", "identity", FALSE))
)
lines <- sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = I(13))
cat("[\n", paste(lines, collapse = ",\n"), "\n]\n", sep = "")
