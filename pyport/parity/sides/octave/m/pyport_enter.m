function guarded = pyport_enter(place)
  % Go to the folder and search path that `place` describes. With no argument, tidy up afterwards.
  % Changing either takes as long as fifty calls, so both stay as they are if that is safe.
  % place: home folder, folder to run in, whether Octave may stay there, and the setting.
  % The first call of a session gives the folder of stand-ins instead.
  persistent stubs plain_path made setting path_may_stay home folder folder_may_stay
  if nargin == 0
    here = builtin('pwd');
    if ~(builtin('strcmp', here, home) || (folder_may_stay && builtin('strcmp', here, folder)))
      builtin('cd', home);
    end
    if ~(path_may_stay && builtin('strcmp', builtin('path'), made))
      builtin('path', plain_path);
      made = plain_path;
      setting = [];
    end
    return
  elseif ischar(place)
    mlock();  % scripts start with `clear all`
    stubs = place;
    addpath([stubs '/last'], '-end');
    [plain_path, made] = deal(path());
    return
  end

  [home, folder, may_stay, wanted] = place{:};
  guarded = ~isempty(wanted{5});
  same_path = ~isempty(setting) && all(strcmp(wanted, setting));
  there = same_path && strcmp(pwd(), folder);
  folder_may_stay = may_stay && (there || ~hides_a_function(folder, plain_path));
  if ~same_path
    cd(home);
    if ~strcmp(made, plain_path)
      path(plain_path);
    end
    plain = all(cellfun('isempty', wanted));
    path_may_stay = plain || (may_stay && ~path_hides_a_function(wanted{1:2}, plain_path));
    apply(stubs, wanted{:});
    made = builtin('path');
    setting = wanted;
  end
  if ~there
    builtin('cd', folder);
  end
end

function apply(stubs, front, back, packages, globals_files, writable)
  % Each is a list, written as a path is. What is added last is searched first.
  for package = ostrsplit(packages, pathsep())
    try
      pkg('load', package{1});
    end  % one that is missing is named when a call needs it
  end
  if ~isempty(back)
    addpath(back, [stubs '/last'], '-end');
  end
  for file = ostrsplit(globals_files, pathsep())
    load_globals(file{1});
  end
  if ~isempty(writable)
    pyport_guard('allow', ostrsplit(writable, pathsep()));
    addpath([stubs '/guard']);
  end
  if ~isempty(front)
    addpath(front);
  end
end

function load_globals(varargin)
  % A variable that was saved as a global is loaded as one.
  try
    load(varargin{1});
  end
end

function hides = path_hides_a_function(front, back, library)
  % Wherever it is on the path, a file wins over a function that is built in.
  hides = any(cellfun(@(each) hides_a_function(each, library), ostrsplit(front, pathsep()))) ...
          || any(cellfun(@(each) hides_a_function(each, ''), ostrsplit(back, pathsep())));
end

function hides = hides_a_function(folder, library)
  % A user's load.m or length.m would break the harness, if it were still in sight after the batch.
  % The harness calls nothing from the rest of the library, such as its plots and statistics.
  basic = '[\\/](general|strings|set|miscellaneous|legacy|help|io|path|pkg|elfun|oct2py|m)[\\/][^\\/]*$';
  files = readdir(folder);
  hides = any(ismember(files, strcat('@', [pyport_classes(), {'cell', 'struct'}])));
  for file = files(endsWith(files, '.m'))(:)'
    hidden = '';
    if ~isempty(library)
      hidden = char(file_in_path(library, file{1}));
    end
    hides = hides || exist(file{1}(1:end - 2), 'builtin') || ~isempty(regexp(hidden, basic, 'once'));
  end
end
