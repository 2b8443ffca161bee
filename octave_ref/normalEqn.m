function theta = normalEqn(X, y)
  % NORMALEQN  Fit a linear model in closed form.
  %   theta = normalEqn(X, y)
  %
  %   X  m x n, one example a row, with its column of ones
  %   y  m x 1 targets
  %
  %   Where columns depend on each other, pinv picks the shortest theta that fits best.

  theta = pinv(X' * X) * X' * y;
end

%!assert(normalEqn([1 1; 1 2; 1 3], [3; 5; 7]), [1; 2], 1e-12)
%!assert(normalEqn([1 1; 1 1], [1; 3]), [1; 1], 1e-12)
