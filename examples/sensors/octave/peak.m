function [level, at] = peak(signal, gain)
  % The loudest sample, in whole units, and where it is.
  [loudest, at] = max(abs(signal));
  level = round(gain * loudest);
end
