function h = plotData(x, y)
  % PLOTDATA  Scatter profit y against population x, in the current figure.
  %   h = plotData(x, y)
  %
  %   h  the handle of the points; empty where there is no screen to draw on

  if ~isvector(x) || ~isvector(y) || numel(x) ~= numel(y)
    error('plotData: x and y must be vectors of the same length');
  end

  h = [];
  if canDraw()
    h = plot(x, y, 'rx');
    xlabel('Population of the city (10,000s)');
    ylabel('Profit ($10,000s)');
  end
end

%!test  % draws the points where it can, and is harmless where it cannot
%! if canDraw()
%!   window = figure('visible', 'off');
%!   assert(get(plotData([1; 2], [3; 4]), 'ydata'), [3 4]);
%!   close(window);
%! else
%!   assert(plotData([1; 2], [3; 4]), []);
%! end

%!error <same length> plotData([1 2], [1 2 3])
%!error <vectors> plotData(ones(2), ones(2))
