# bbmle fits minus a log-likelihood that the user writes, and takes the Hessian by differences.
use("bbmle")
x <- read("x")
cost <- switch(workload$model,
  gompertz = function(shape, rate) -sum(log(rate) + shape * x - rate / shape * expm1(shape * x)),
  skewNormal = function(location, scale, shape) {
    z <- (x - location) / scale
    -sum(pnorm(shape * z, log.p = TRUE) - z * z / 2 - log(scale * sqrt(pi / 2)))
  }
)
report("bbmle", function() mle2(cost, workload$start, optimizer = "nlminb"), function(f) {
  list(params = unname(f@coef), se = unname(sqrt(diag(f@vcov))))
})
