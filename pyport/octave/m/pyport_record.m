function pyport_record(name, args, outputs)
  % Add a sample of a function's calls to the log: the first few, then ever fewer, and any with
  % new sizes. With one argument, start on a new log of that name.
  persistent log state
  if nargin == 1
    mlock();  % scripts start with `clear all`
    log = name;
    state = struct();
    return
  end
  if ~isfield(state, name)
    state.(name) = struct('calls', 0, 'next', 1, 'kept', 0, 'elements', 0, 'shapes', {{}});
  end
  own = state.(name);
  own.calls = own.calls + 1;
  text = args(cellfun('isclass', args, 'char') & cellfun('size', args, 1) == 1);
  shapes = [sprintf('%d ', cellfun('size', args, 1), cellfun('prodofsize', args)), text{:}];
  due = own.calls >= own.next;
  if (due || ~any(strcmp(shapes, own.shapes))) && own.kept < 100 && own.elements < 1e7
    entry = pyport_encode([{name, own.calls, outputs}, args]);
    file = fopen(log, 'a');
    fwrite(file, [numel(entry); entry], 'double');
    fclose(file);
    own.shapes{end + 1} = shapes;
    own.kept = own.kept + 1;
    own.elements = own.elements + numel(entry);
  end
  if due
    own.next = own.calls + 1 + floor(max(own.calls - 20, 0) / 3);
  end
  state.(name) = own;
end
