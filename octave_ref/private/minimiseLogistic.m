function all_theta = minimiseLogistic(X, is_label, lambda)
  % MINIMISELOGISTIC  The solver behind oneVsAll.
  %   all_theta = minimiseLogistic(X, is_label, lambda)
  %
  %   Row k of all_theta minimises lrCostFunction for [ones(m, 1) X] and column k of is_label.
  %
  %   The method is conjugate gradients, preconditioned by a Hessian that is renewed every few
  %   steps. On a small problem it is renewed at every step, which is Newton's method. Costs here
  %   are sums over the examples, not means.

  [m, n] = size(X);
  if n > m
    % The best weights lie in the span of the examples, so m coordinates are enough.
    [basis, coordinates] = qr(X', 0);
    noise = n * eps * max(abs(coordinates), [], 1);
    coordinates(abs(coordinates) < noise) = 0;  % or it would tell equal examples apart
    reduced = minimiseLogistic(coordinates', is_label, lambda);
    all_theta = [reduced(:, 1), reduced(:, 2:end) * basis'];
    return
  end

  % Solve for columns that lie within -1..1. Zeros stay zeros where they can, as the BLAS skips
  % them. A constant column adds nothing to the bias; an infinite scale keeps its weight at 0.
  low = min(X, [], 1);
  high = max(X, [], 1);
  centre = min(max(0, low), high);
  scale = max(high - low, sqrt(lambda));
  scale(high == low) = Inf;
  A = [ones(m, 1), (X - centre) ./ scale]';  % one example a column suits the BLAS
  penalty = [0, (sqrt(lambda) ./ scale) .^ 2]';
  gram = A * A';

  all_theta = zeros(size(is_label, 2), n + 1);
  for k = 1:size(is_label, 2)
    theta = conjugateGradients(A, gram, double(is_label(:, k)), penalty);
    weights = theta(2:end, 1)' ./ scale;
    all_theta(k, :) = [theta(1) - weights * centre', weights];
  end
end

function theta = conjugateGradients(A, gram, y, penalty)
  [n, m] = size(A);
  exact_rows = min(m, max([2 * n, floor(m / 8), 500]));
  % As many steps as cost about the same as the Hessian that precedes them.
  steps = floor((exact_rows + n) * n / (12 * m)) + 1 + 2 * (exact_rows < m);

  theta = [log((sum(y) + 0.5) / (m - sum(y) + 0.5)); zeros(n - 1, 1)];
  z = theta(1) * ones(m, 1);
  h = 1 ./ (1 + exp(-z));
  for step = 0:(100 * steps - 1)
    grad = A * (h - y) + penalty .* theta;
    if step == 7 * steps
      exact_rows = m;  % a problem that takes this long needs the true Hessian
    end
    if mod(step, steps) == 0
      R = hessianFactor(A, gram, h .* (1 - h), penalty, exact_rows);
      newton = R \ (R' \ grad);
      direction = -newton;
    else
      newton = R \ (R' \ grad);
      direction = max(0, newton' * (grad - last_grad) / gain) * direction - newton;
    end
    gain = grad' * newton;  % about how much the cost can still fall
    if gain < 1e-16 * m
      return
    end
    z_rate = A' * direction;
    [t, h] = lineSearch(z, h, z_rate, grad' * direction, penalty' * direction .^ 2);
    theta = theta + t * direction;
    z = z + t * z_rate;
    last_grad = grad;
  end
  warning('oneVsAll:notConverged', 'oneVsAll: stopped short of the optimum; try a larger lambda');
end

function R = hessianFactor(A, gram, weights, penalty, exact_rows)
  % The Cholesky factor of about A * diag(weights) * A' + diag(penalty). Examples far from the
  % decision boundary weigh next to nothing, so they share one average weight.
  if all(weights == weights(1))
    H = weights(1) * gram;
  else
    [weights, order] = sort(weights, 'descend');
    shared = sum(weights(exact_rows + 1:end)) / numel(weights);
    B = A(:, order(1:exact_rows)) .* sqrt(max(weights(1:exact_rows) - shared, 0))';
    H = B * B' + shared * gram;
  end
  % Dependent columns make H singular, so raise its diagonal until it has a factor.
  H = H + diag(penalty + 1e-20);
  for damping = 10 .^ (-14:2:0)
    [R, failed] = chol(H + diag(damping * diag(H)));
    if ~failed
      return
    end
  end
end

function [t, new_h] = lineSearch(z, h, z_rate, descent, stiffness)
  % The step length that about minimises the cost along a line: Newton's method on the slope, kept
  % in a bracket. descent is the slope at t = 0, and stiffness the curvature of the penalty.
  short = 0;
  long = Inf;
  next = double(descent < 0);
  for attempt = 1:60
    t = next;
    new_h = 1 ./ (1 + exp(-z - t * z_rate));
    slope = descent + z_rate' * (new_h - h) + t * stiffness;
    bend = (new_h .* (1 - new_h))' * z_rate .^ 2 + stiffness;
    if t == 0 || abs(slope) <= 0.25 * min(-descent, t * bend)
      return
    elseif slope < 0
      short = t;
    else
      long = t;
    end
    next = min(t - slope / bend, 4 * t);
    if ~(short < next && next < long)
      next = (short + long) / 2;
    end
  end
end
