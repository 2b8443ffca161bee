function pyport_drive(file, is_function, log, folders, seed)
  % Run a user's script with its calls recorded in `log`, and its random numbers repeatable.
  pyport_record(log);
  addpath(folders{:});
  for generator = {@rand, @randn, @rande, @randg, @randp}
    generator{1}('state', seed);
  end
  evalin('base', 'clear -variables');
  if is_function
    feval(file(1:end - 2));
  else
    source(fullfile(pwd(), file), 'base');
  end
end
