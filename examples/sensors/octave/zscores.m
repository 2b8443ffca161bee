function [Z, spread] = zscores(readings)
  % Each sensor's readings, in standard deviations from its mean.
  spread = std(readings);
  Z = (readings - mean(readings)) ./ spread;
end
