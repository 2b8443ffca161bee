function F = frames(signal, width, count)
  % Cut a signal into `count` frames of `width` samples, one to a column.
  F = reshape(signal, width, count);
end
