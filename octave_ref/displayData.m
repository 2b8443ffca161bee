function [h, tiles] = displayData(X, example_width)
  % DISPLAYDATA  Show the rows of X as a grid of images, in the current figure.
  %   [h, tiles] = displayData(X, example_width)
  %
  %   X              m x n, one image a row, stored column by column
  %   example_width  pixels across an image; by default the images are square
  %   h              the handle of the picture; empty where there is no screen to draw on
  %   tiles          the picture as a matrix, each image scaled to a largest value of 1

  [m, n] = size(X);
  if m * n == 0
    error('displayData: X needs at least one image');
  end
  if nargin < 2
    example_width = round(sqrt(n));
  end
  if mod(n, example_width) ~= 0
    error('displayData: %d pixels do not make an image %d wide', n, example_width);
  end

  height = n / example_width;
  down = floor(sqrt(m));
  across = ceil(m / down);
  tiles = zeros(1 + down * (height + 1), 1 + across * (example_width + 1));
  for k = 1:m
    pixels = reshape(double(X(k, :)), height, example_width);
    top = 1 + floor((k - 1) / across) * (height + 1);
    left = 1 + mod(k - 1, across) * (example_width + 1);
    tiles(top + (1:height), left + (1:example_width)) = pixels / max([abs(pixels(:)); realmin]);
  end

  h = [];
  if canDraw()
    h = imagesc(tiles, [0 1]);
    colormap(flipud(gray()));
    axis('image', 'off');
  end
end

%!test  % an image is read column by column, inside a border
%! [~, tiles] = displayData(uint8([1 2 3 4]));
%! assert(tiles, [0 0 0 0; 0 1 3 0; 0 2 4 0; 0 0 0 0] / 4);
%! close('all');

%!test  % images fill a row first, and a blank one stays blank
%! [~, tiles] = displayData([5; 0; -2; 0], 1);
%! assert(tiles([2 4], [2 4]), [1 0; -1 0]);
%! close('all');

%!error <5 pixels> displayData(ones(1, 5))
%!error <at least one> displayData([])
