# evd profiles a GEV's quantile as a parameter of its own. bbmle profiles the parameters of any likelihood.
x <- read("x")
target <- workload$target
if (workload$family == "gev") {
  use("evd")
  report("evd", function() {
    # profile() prints its progress.
    capture.output(path <- profile(fgev(x, prob = 1 - target$quantile), which = "quantile", conf = 0.96))
    confint(path)
  }, as.vector)
} else {
  use("bbmle")
  density <- list(weibull = dweibull, gamma = dgamma)[[workload$family]]
  start <- unlist(workload$params, use.names = FALSE)
  loss <- function(a, b) -sum(density(x, a, b, log = TRUE))
  parameter <- if (is.list(target)) "b" else c("a", "b")[names(workload$params) == target]
  if (is.list(target)) {
    # The Weibull's quantile takes the place of its scale.
    hazard <- -log1p(-target$quantile)
    start[2] <- start[2] * hazard^(1 / start[1])
    loss <- function(a, b) -sum(dweibull(x, a, b / hazard^(1 / a), log = TRUE))
  }
  report("bbmle", function() {
    confint(profile(mle2(loss, list(a = start[1], b = start[2])), which = parameter))
  }, function(ends) unname(as.vector(ends)))
}
