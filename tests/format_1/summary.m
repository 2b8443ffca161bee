function [total, info] = summary(x, options)
  total = round(sum(x(options.pick)));
  info = {options.name, uint8(numel(x))};
end
