function [theta, J_history] = gradientDescentMulti(X, y, theta, alpha, num_iters)
  % GRADIENTDESCENTMULTI  The course's name for gradientDescent with several features.
  %   [theta, J_history] = gradientDescentMulti(X, y, theta, alpha, num_iters)
  %
  %   The vectorised step is the same for any number of features.

  [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters);
end

%!test
%! [theta, J_history] = gradientDescentMulti([1 1 0; 1 0 1], [2; 4], [0; 0; 0], 0.5, 1);
%! assert(theta, [1.5; 0.5; 1]);
%! assert(J_history, 0.5625);
