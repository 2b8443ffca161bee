function [J, grad] = costFunction(theta, X, y)
  % COSTFUNCTION  Cost and gradient of logistic regression with no penalty.
  %   [J, grad] = costFunction(theta, X, y)
  %
  %   The arguments are those of lrCostFunction.

  [J, grad] = lrCostFunction(theta, X, y, 0);
end

%!test
%! [J, grad] = costFunction([0; 0], [1 1; 1 3], [0; 1]);
%! assert(J, log(2), 1e-15);
%! assert(grad, [0; -0.5]);
