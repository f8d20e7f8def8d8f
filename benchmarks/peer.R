# The same work in R: Rscript peer.R RULE FILE. It prints the number of cross-validation errors.
arguments <- commandArgs(trailingOnly = TRUE)
small <- arguments[1] == "manova"
frame <- if (small) read.csv(arguments[2]) else data.table::fread(arguments[2], data.table = FALSE)
is_class <- names(frame) %in% c("g", "Species")
g <- factor(frame[, is_class])
x <- as.matrix(frame[, !is_class])
if (small) print(summary(manova(x ~ g), test = "Wilks"))
rule <- if (arguments[1] == "quadratic") MASS::qda else MASS::lda
fit <- rule(x, g, prior = rep(1 / nlevels(g), nlevels(g)), CV = TRUE)
cat(sum(fit$class != g), "\n")
