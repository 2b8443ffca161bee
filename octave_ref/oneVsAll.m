function all_theta = oneVsAll(X, y, num_labels, lambda)
  % ONEVSALL  Train one regularised logistic classifier for each label.
  %   all_theta = oneVsAll(X, y, num_labels, lambda)
  %
  %   X          m x n, one example a row, without a column of ones
  %   y          m x 1 of labels 1..num_labels
  %   lambda     strength of the penalty
  %   all_theta  num_labels x (n + 1); row k minimises lrCostFunction for y == k
  %
  %   Training runs to the optimum, so the result does not depend on the optimiser.

  is_label = (y(:) == 1:num_labels);  % m x num_labels
  if size(is_label, 1) ~= size(X, 1) || ~all(any(is_label, 2))
    error('oneVsAll: y must hold one label of 1..%d for each row of X', num_labels);
  elseif lambda < 0
    error('oneVsAll: lambda must not be negative');
  end

  if all(isfinite(X(:))) && isfinite(lambda)
    all_theta = minimiseLogistic(double(X), is_label, lambda);
  else
    all_theta = NaN(num_labels, size(X, 2) + 1);
  end
end

%!shared X, y
%! X = [sin(1:12)' cos(2:2:24)'];
%! y = [1 2 3 1 2 3 3 2 1 1 1 2]';

%!test  % each row is where the gradient of its cost vanishes
%! all_theta = oneVsAll(X, y, 3, 0.1);
%! assert(size(all_theta), [3 3]);
%! for k = 1:3
%!   [~, grad] = lrCostFunction(all_theta(k, :)', [ones(12, 1) X], y == k, 0.1);
%!   assert(grad, zeros(3, 1), 1e-8);
%! end

%!test  % a huge penalty leaves only the bias, at the log-odds of each label
%! all_theta = oneVsAll(X, y, 3, 1e12);
%! assert(all_theta, [log([5/7; 4/8; 3/9]) zeros(3, 2)], 1e-6);

%!assert(predictOneVsAll(oneVsAll([-2; -1; 1; 2], [1; 1; 2; 2], 2, 1), [-3; 3]), [1; 2])
%!assert(oneVsAll([1; NaN], [1; 2], 2, 1), NaN(2, 2))
%!error <one label of 1..2> oneVsAll([1; 2], [0; 1], 2, 1)
%!error <lambda must not be negative> oneVsAll([1; 2], [1; 2], 2, -1)
