function answer = canDraw()
  % CANDRAW  Whether figures can be shown: there is a screen and a graphics toolkit.
  %   answer = canDraw()
  %
  %   The exercise scripts leave their figures out when there is not, as on a server.

  is_matlab = ~exist('OCTAVE_VERSION', 'builtin');
  answer = is_matlab || (have_window_system() && ~isempty(available_graphics_toolkits()));
end

%!assert(canDraw() <= have_window_system())
%!assert(canDraw() <= ~isempty(available_graphics_toolkits()))
