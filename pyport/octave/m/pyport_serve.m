function reply = pyport_serve(request)
  % Call one function on many cases, and reply with the outputs and errors of them all.
  % request: nonce, pulse file, folder, function name, then a row for each case holding its
  %          nargin and nargout, then every argument of every case.
  % reply:   nonce, which cases warned of a singular matrix, the numbers of the failed cases,
  %          then their errors, then every output of every case.
  values = pyport_decode(request);
  [nonce, pulse, folder, name, counts] = values{1:5};
  cases = mat2cell(values(6:end, 1), counts(:, 1));
  outputs = cell(size(cases));
  errors = outputs;
  warnings = outputs;
  warning('off', 'all');
  singular = {'Octave:singular-matrix', 'Octave:nearly-singular-matrix'};
  cellfun(@(id) warning('on', id), singular);
  home = pwd();
  search_path = path();
  % Bound here, because the user's folder may hold a file of the same name.
  [open_file, write_file, close_file, new_cell] = deal(@fopen, @fputs, @fclose, @cell);
  beat = @(file) [write_file(file, '.'), close_file(file)];
  numbers = 1:numel(cases);
  extra = [folder '/.pyport-path'];
  if exist(extra, 'file')
    addpath(fileread(extra), '-end');
  end
  cd(folder);
  for i = numbers
    beat(open_file(pulse, 'a'));  % opened anew each time, to outlive an fclose('all')
    lastwarn('');
    [outputs{i}, errors{i}] = pyport_attempt(name, cases{i}, new_cell(counts(i, 2), 1));
    [~, warnings{i}] = lastwarn();
  end
  beat(open_file(pulse, 'a'));
  cd(home);
  if ~strcmp(path(), search_path)
    path(search_path);
  end
  warned = strcmp(warnings, singular{1}) | strcmp(warnings, singular{2});
  failed = find(~cellfun('isempty', errors));
  reply = pyport_encode([{nonce; warned; failed}; errors(failed); vertcat(outputs{:})]);
end

function [outputs, problem] = pyport_attempt(name, args, outputs)
  problem = [];
  blank = outputs;
  try
    evalc('[outputs{:}] = feval(name, args{:});');
  catch failure
    outputs = blank;
    problem = {failure.identifier, failure.message};
  end
end
