clear; close all; clc
readings = 20 + 3 * randn(24, 3);
Z = zscores(readings);
plot(Z); title('Three sensors');
pause;
for width = [4 6 8]
  F = frames(Z(:, 1), width, 24 / width);
end
[level, at] = peak(Z(:, 2), 2.5)
