function g = sigmoid(z)
  % SIGMOID  The logistic function of each element.
  %   g = sigmoid(z) has the size of z, and lies between 0 and 1.

  g = 1 ./ (1 + exp(-z));
end

%!assert(sigmoid(0), 0.5)
%!assert(sigmoid([log(3) -log(3); 1000 -1000]), [0.75 0.25; 1 0], 1e-15)
