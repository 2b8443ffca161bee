function kept = pyport_note(site, value)
  % Keep the values that a traced copy of the user's code hands in. tracing.py makes that copy.
  %   pyport_note(0, limits)    start: how many sites, passes of each, small bytes, bytes in all
  %   pyport_note(site, value)  note one value
  %   pyport_note()             a cell of site, value, site, value..., in the order of noting
  % The user's files are in sight, and may be named like any function, so this calls few.
  persistent most small room passes tick count ticks sites values
  if nargin == 0
    [~, order] = builtin('sort', ticks);
    order = order(ticks(order) > 0);
    kept = [builtin('num2cell', sites(order)); values(order)](:)';
    values = {};
  elseif site == 0
    mlock();  % scripts start with `clear all`
    [count, most, small, room] = builtin('num2cell', value){:};
    % The first place of each site is for its latest value, once its passes are used up.
    sites = 1:count;
    passes = ticks = 0 * sites;
    values = builtin('cell', 1, count);
    tick = 0;
  else
    bytes = 8 * builtin('numel', value) + builtin('sizeof', value);  % sparse ones travel in full
    passes(site) += 1;
    if passes(site) <= most
      place = ++count;
      sites(place) = site;
      if bytes > room / 8 || (passes(site) > 1 && bytes > room / 1000)
        value = {};
      else
        room -= bytes;
      end
    elseif bytes <= small
      place = site;
    else
      return  % to hold on to a large array would make each pass of its loop copy it
    end
    ticks(place) = ++tick;
    values{place} = value;
  end
end
