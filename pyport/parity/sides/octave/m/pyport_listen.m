function nothing = pyport_listen()
  % Serve batch after batch, through two named pipes. A request starts with whether to look for
  % changed files first, as Octave does at each prompt. That takes as long as fifty calls.
  % The pipes are opened anew each time, to outlive an fclose('all').
  requests = make_absolute_filename('../requests');
  replies = make_absolute_filename('../replies');
  while true
    pipe = fopen(requests, 'r');
    request = fread(pipe, Inf, 'double');
    fclose(pipe);
    if request(1)
      rehash();
    end
    reply = pyport_serve(request(2:end));
    pipe = fopen(replies, 'w');
    fwrite(pipe, reply, 'double');
    fclose(pipe);
  end
end
