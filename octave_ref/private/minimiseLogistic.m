function Theta = minimiseLogistic(X, Y, lambda)
  % MINIMISELOGISTIC  Column k of Theta minimises lrCostFunction for column k of Y.
  [m, n] = size(X);
  Theta = NaN(n, size(Y, 2));
  if ~all(isfinite([X(:); lambda]))
    return
  end
  penalty = [0; lambda * ones(n - 1, 1)];
  for k = 1:size(Y, 2)
    theta = zeros(n, 1);
    for iteration = 1:100
      h = 1 ./ (1 + exp(-X * theta));
      grad = X' * (h - Y(:, k)) + penalty .* theta;
      if max(abs(grad)) < 1e-10 * m
        break
      end
      W = sqrt(h .* (1 - h)) .* X;
      theta = theta - pinv(W' * W + diag(penalty)) * grad;
    end
    Theta(:, k) = theta;
  end
end
