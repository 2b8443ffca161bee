function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  % GRADIENTDESCENT  Fit a linear model by batch gradient descent.
  %   [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  %
  %   X          m x n, one example a row, with its column of ones
  %   y          m x 1 targets
  %   theta      n x 1 weights to start from
  %   alpha      learning rate
  %   J_history  num_iters x 1; element k is the cost after step k

  m = size(X, 1);
  J_history = zeros(num_iters, 1);
  for k = 1:num_iters
    theta = theta - alpha / m * (X' * (X * theta - y));
    J_history(k) = computeCost(X, y, theta);
  end
end

%!test  % all of theta moves at once, and the cost is taken after the step
%! [theta, J_history] = gradientDescent([1 1; 1 2], [1; 2], [0; 0], 0.1, 1);
%! assert(theta, [0.15; 0.25], 1e-15);
%! assert(J_history, 0.545625, 1e-15);

%!test  % reaches the least-squares line
%! X = [1 -1; 1 0; 1 2];
%! y = [1; 2; 2];
%! assert(gradientDescent(X, y, [0; 0], 0.5, 100), X \ y, 1e-12);

%!test  % no steps
%! [theta, J_history] = gradientDescent([1 1], 1, [3; 4], 0.1, 0);
%! assert(theta, [3; 4]);
%! assert(size(J_history), [0 1]);
