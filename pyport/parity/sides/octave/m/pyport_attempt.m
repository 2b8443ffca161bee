function [outputs, problem, singular] = pyport_attempt(name, args, outputs, guarded)
  % One call, with nothing printed. `problem` is empty, or an error's identifier and message.
  problem = [];
  singular = 0;
  blank = outputs;
  warning('on', 'Octave:singular-matrix');  % the call before may have turned them off
  warning('on', 'Octave:nearly-singular-matrix');
  if guarded
    pyport_guard('on');
  end
  try
    printed = evalc('[outputs{:}] = feval(name, args{:});');
    % Octave 10 may leave a hole for an output that was not set, where Octave 7 raises.
    for i = 1:builtin('numel', outputs)
      if ~builtin('numel', {outputs{i}})
        error('Octave:undefined-function', 'element number %d undefined in return list', i);
      end
    end
    % Not lastwarn, which a later warning overwrites, in Octave 10 even one that is turned off.
    if strfind(printed, 'matrix singular to machine precision')
      singular = 1;
    end
  catch failure
    outputs = blank;
    problem = {failure.identifier, failure.message};
  end
  if guarded
    stopped = pyport_guard('off');
    if stopped  % even if the user's code caught the error
      outputs = blank;
      problem = {'pyport:guard', stopped};
    end
  end
end
