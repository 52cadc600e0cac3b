use("fitdistrplus")
x <- read("x")
distr <- list(normal = "norm", gamma = "gamma", weibull = "weibull")[[workload$family]]
report("fitdistrplus", function() {
  bootdist(fitdist(x, distr), bootmethod = "nonparam", niter = workload$replicates)
}, function(result) unname(result$CI[workload$target, 2:3]))
