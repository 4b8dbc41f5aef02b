-- Gets the given paths in turn, and exits at the first response that lacks the expected text.
local requests, sent, expected = {}, 0, nil

function init(args)
  expected = args[1]
  for index = 2, #args do
    requests[#requests + 1] = wrk.format('GET', args[index])
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function response(status, _, body)
  if status ~= 200 or not body:find(expected, 1, true) then
    io.stderr:write(status, ' ', body:sub(1, 500), '\n')
    os.exit(1)
  end
end
