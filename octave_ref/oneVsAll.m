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

  m = size(X, 1);
  is_label = (y(:) == 1:num_labels);
  all_theta = minimiseLogistic([ones(m, 1) X], is_label, lambda)';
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
