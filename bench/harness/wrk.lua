-- Sends each line of a file once: a path to get, or a JSON body to post. After the last response it
-- prints the seconds since the first request. It exits at the first error.
local ffi = require('ffi')
ffi.cdef('struct timeval { long sec; int usec; }; int gettimeofday(struct timeval *, void *);')

local function now()
  local time = ffi.new('struct timeval')
  ffi.C.gettimeofday(time, nil)
  return tonumber(time.sec) + time.usec / 1e6
end

local requests, allowed, sent, answered, startedAt = {}, 0, 0, 0, nil

function init(args)
  for line in io.lines(args[1]) do
    local isPath = line:sub(1, 1) == '/'
    requests[#requests + 1] = isPath and wrk.format('GET', line, { Host = wrk.headers.Host })
      or wrk.format('POST', nil, nil, line)
  end
end

-- wrk cannot stop after a count, so a connection with nothing left to send is put to sleep.
function delay()
  startedAt = startedAt or now()
  allowed = allowed + 1
  return allowed <= #requests and 0 or 3600000
end

-- wrk calls this once for a request that it never sends. Wrapping around sends that one last.
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function response(status, _, body)
  if status ~= 200 or body:find('"errors"', 1, true) then
    io.stderr:write(status, ' ', body:sub(1, 500), '\n')
    os.exit(1)
  end
  answered = answered + 1
  if answered == #requests then
    print(now() - startedAt)
    os.exit(0)
  end
end

function done()
  io.stderr:write('Only ', answered, ' of ', #requests, ' requests were answered.\n')
  os.exit(1)
end
