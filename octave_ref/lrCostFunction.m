function [J, grad] = lrCostFunction(theta, X, y, lambda)
  % LRCOSTFUNCTION  Cost and gradient of regularised logistic regression.
  %   [J, grad] = lrCostFunction(theta, X, y, lambda)
  %
  %   theta   n x 1 weights; the first is the bias, which is not penalised
  %   X       m x n, one example a row, with its column of ones
  %   y       m x 1 of 0 and 1
  %   lambda  strength of the penalty
  %
  %   This is the textbook formula. Above a score of about 37, h rounds to 1 and J is Inf or NaN.

  m = size(X, 1);
  h = sigmoid(X * theta);
  penalised = [0; theta(2:end)];
  cross_entropy = -y' * log(h) - (1 - y)' * log(1 - h);
  J = cross_entropy / m + lambda / (2 * m) * (penalised' * penalised);
  grad = X' * (h - y) / m + lambda / m * penalised;
end

%!test  % the course's case
%! X = [ones(5, 1) reshape(1:15, 5, 3) / 10];
%! [J, grad] = lrCostFunction([-2; -1; 1; 2], X, [1; 0; 1; 0; 1] == 1, 3);
%! assert(J, 2.534819396, 5e-10);
%! assert(grad, [0.146561368; -0.548558412; 0.724722272; 1.398002956], 5e-10);

%!test  % the bias is not penalised
%! [J, grad] = lrCostFunction(log(3), [1; 1], [1; 1], 100);
%! assert([J grad], [-log(0.75) -0.25], 1e-15);
