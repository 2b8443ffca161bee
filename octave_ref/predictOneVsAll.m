function p = predictOneVsAll(all_theta, X)
  % PREDICTONEVSALL  The label whose classifier gives each example the largest score.
  %   p = predictOneVsAll(all_theta, X)
  %
  %   all_theta  num_labels x (n + 1), as from oneVsAll
  %   X          m x n, one example a row, without a column of ones
  %   p          m x 1 of labels 1..num_labels; the first wins a tie

  m = size(X, 1);
  % No sigmoid: it keeps the order of the scores, but rounds large ones to a tie at 1.
  scores = [ones(m, 1) X] * all_theta';
  [~, p] = max(scores, [], 2);
end

%!assert(predictOneVsAll([0 -1; 0 1], [-2; 3; 0]), [1; 2; 1])
%!assert(predictOneVsAll([40 0; 50 0], 0), 2)
%!assert(predictOneVsAll([NaN 0; 1 0], 0), 2)
%!assert(predictOneVsAll([1 2], [1; 2; 3]), [1; 1; 1])
