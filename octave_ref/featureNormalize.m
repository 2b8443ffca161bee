function [X_norm, mu, sigma] = featureNormalize(X)
  % FEATURENORMALIZE  Give each column mean 0 and standard deviation 1.
  %   [X_norm, mu, sigma] = featureNormalize(X)
  %
  %   X          m x n, one example a row, without a column of ones
  %   mu, sigma  1 x n; the standard deviation divides by m - 1
  %
  %   A constant column has no spread to divide by: it gives NaN or rounding noise.

  mu = mean(X, 1);
  sigma = std(X, 0, 1);
  X_norm = (X - mu) ./ sigma;
end

%!test
%! [X_norm, mu, sigma] = featureNormalize([1 10; 2 30; 3 50]);
%! assert(X_norm, [-1 -1; 0 0; 1 1]);
%! assert(mu, [2 30]);
%! assert(sigma, [1 20]);

%!test  % one row is one example, not one feature
%! [X_norm, mu, sigma] = featureNormalize([1 2 3]);
%! assert(X_norm, NaN(1, 3));
%! assert(mu, [1 2 3]);
%! assert(sigma, [0 0 0]);
