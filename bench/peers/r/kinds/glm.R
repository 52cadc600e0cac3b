# A factor becomes a column for each level but the first, which is not timed.
x <- matrix(read("x"), workload$n)
if (!is.null(workload$levels)) x <- cbind(x, outer(read("level"), seq_len(workload$levels - 1), "=="))
y <- read("y")
design <- cbind(1, x)
family <- if (workload$response == "binomial") binomial() else poisson()
rfast <- if (workload$response == "binomial") glm_logistic else glm_poisson

report("glm.fit", function() glm.fit(design, y, family = family)$coefficients, as.vector)
report("Rfast", function() rfast(x, y)$be, as.vector)
use("fastglm")
for (method in 2:3) {
  report(paste0("fastglm-", method), function() fastglmPure(design, y, family, method = method)$coefficients, as.vector)
}
