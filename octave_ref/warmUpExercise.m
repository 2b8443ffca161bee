function A = warmUpExercise()
  % WARMUPEXERCISE  The 5 x 5 identity matrix.
  %   A = warmUpExercise()

  A = eye(5);
end

%!assert(size(warmUpExercise()), [5 5])
%!assert(warmUpExercise() * magic(5), magic(5))
