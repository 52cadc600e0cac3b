# mclust's me() starts from responsibilities, so one E step comes first.
use("mclust")
x <- drop(matrix(read("x"), workload$n))
G <- length(workload$start$weights)
d <- NCOL(x)
model <- if (d == 1) "V" else "VVV"
sigma <- aperm(workload$start$covariances)
variance <- if (d == 1) {
  list(sigmasq = c(sigma))
} else {
  list(sigma = sigma, cholsigma = array(apply(sigma, 3, chol), dim(sigma)))
}
start <- list(
  pro = workload$start$weights, mean = drop(t(workload$start$means)),
  variance = c(list(modelName = model, d = d, G = G), variance)
)
control <- emControl(tol = 0, itmax = workload$steps)

report("mclust", function() me(x, model, estep(x, model, start)$z, control = control), function(f) {
  p <- f$parameters
  sigma <- array(if (d == 1) p$variance$sigmasq else p$variance$sigma, c(d, d, G))
  list(weights = p$pro, means = t(matrix(p$mean, d)), covariances = aperm(sigma), logLikelihood = f$loglik)
})
