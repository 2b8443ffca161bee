function J = computeCost(X, y, theta)
  % COMPUTECOST  Half the mean squared error of a linear model.
  %   J = computeCost(X, y, theta)
  %
  %   X      m x n, one example a row, with its column of ones
  %   y      m x 1 targets
  %   theta  n x 1 weights

  m = size(X, 1);
  residual = X * theta - y;
  J = (residual' * residual) / (2 * m);
end

%!assert(computeCost([1 1; 1 2], [1; 2], [0; 0]), 1.25)
%!assert(computeCost([1 1; 1 2], [1; 2], [0; 1]), 0)
%!assert(computeCost([1 2 3], 4, [1; 1; 1]), 2)
