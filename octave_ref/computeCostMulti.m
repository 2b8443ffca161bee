function J = computeCostMulti(X, y, theta)
  % COMPUTECOSTMULTI  The course's name for computeCost with several features.
  %   J = computeCostMulti(X, y, theta)
  %
  %   The vectorised formula is the same for any number of features.

  J = computeCost(X, y, theta);
end

%!assert(computeCostMulti([1 1 0; 1 0 1], [1; 2], [1; 2; 3]), 2)
