"""What a worker can do in Redis. Each action is atomic, and goes by Redis's clock alone.

The key `crawl` names the run under way, and goes when that ends, so that the next begins afresh.
The keys of a run are `crawl:run:PART`:

state      hash: its start and settings, whether it is over, its counters, and which parts exist
workers    sorted set: until when each counts as alive
pages      hash: each request that is not done with, by its number
queue      sorted set: the numbers that await a worker, by priority
suspects   the same, for pages that a worker held when it died
leases     hash: who holds each number that was taken, as "worker attempt"
deaths     hash: how many workers died holding each number
marks      hash: the fingerprints seen, and what lists over several pages have claimed

Redis takes a key that it has evicted for an empty one, which would pass for a finished crawl.
So each action first checks that the parts which the last one left are still there.
"""

SCRIPT = """
local action, crawl, run, worker, lease = ARGV[1], ARGV[2], ARGV[3], ARGV[4], tonumber(ARGV[5])
local call, clock = redis.call, redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local PARTS = {'state', 'workers', 'pages', 'queue', 'suspects', 'leases', 'deaths', 'marks'}
local DAY = 86400
local actions, answer = {}, {freed = 0}

local function key(part) return crawl .. ':' .. run .. ':' .. part end
local function queued() return call('ZCARD', key 'queue') + call('ZCARD', key 'suspects') end
local function count(name, by) return call('HINCRBY', key 'state', name, by) end
local function is_current() return call('GET', crawl) == run end
local function is_over() return call('HEXISTS', key 'state', 'over') == 1 end

local function existing_parts()
  local found = {}
  for _, part in ipairs(PARTS) do
    if call('EXISTS', key(part)) == 1 then table.insert(found, part) end
  end
  return table.concat(found, ' ')
end

local function lost_part()
  if call('EXISTS', key 'state') == 0 then return 'state' end
  if is_over() then return end
  for part in (call('HGET', key 'state', 'parts') or ''):gmatch('%S+') do
    if call('EXISTS', key(part)) == 0 then return part end
  end
end

-- The rest cannot be resumed. Without it the other workers fail too, and the next starts afresh.
local function discard()
  for _, part in ipairs(PARTS) do call('DEL', key(part)) end
  if is_current() then call('DEL', crawl) end
end

local function release(holder, has_died)
  local leases, freed = call('HGETALL', key 'leases'), 0
  for at = 1, #leases, 2 do
    local page = leases[at]
    if leases[at + 1]:match('%S+') == holder then
      if has_died then call('HINCRBY', key 'deaths', page, 1) end
      local is_suspect = call('HEXISTS', key 'deaths', page) == 1
      call('ZADD', key(is_suspect and 'suspects' or 'queue'), '-inf', page)
      call('HDEL', key 'leases', page)
      freed = freed + 1
    end
  end
  call('ZREM', key 'workers', holder)
  return freed
end

local function finish()
  call('HSET', key 'state', 'over', 1)
  if not is_current() then return end
  if call('HGET', key 'state', 'once') == 'true' then
    call('SET', crawl, 'ended', 'EX', 600)
  else
    call('DEL', crawl)
  end
end

function actions.join()
  return {age = now - call('HGET', key 'state', 'began'), workers = call('ZCARD', key 'workers')}
end

function actions.beat() end

function actions.add(links)
  local repeats = 0
  for _, link in ipairs(links) do
    if not link.mark or call('HSETNX', key 'marks', link.mark, '{}') == 1 then
      local page = string.format('%012d', count('numbers', 1))  -- ties go in the order found
      call('HSET', key 'pages', page, link.request)
      call('ZADD', key 'queue', -link.priority, page)
    else
      repeats = repeats + 1
    end
  end
  return repeats
end

function actions.take(given)
  -- With one suspect at a time, a deadly page does not take the same others along again.
  local page = not given.has_suspect and call('ZPOPMIN', key 'suspects')[1]
  if not page and given.held * call('ZCARD', key 'workers') < call('HLEN', key 'pages') then
    page = call('ZPOPMIN', key 'queue')[1]
  end
  if not page then return end
  local attempt = count('attempts', 1)
  call('HSET', key 'leases', page, worker .. ' ' .. attempt)
  local deaths = tonumber(call('HGET', key 'deaths', page) or 0)
  local request = call('HGET', key 'pages', page)
  return {page = page, attempt = attempt, deaths = deaths, request = request}
end

function actions.settle(given)
  for _, done in ipairs(given.leases) do
    if call('HGET', key 'leases', done.page) == worker .. ' ' .. done.attempt then
      for _, part in ipairs {'leases', 'pages', 'deaths'} do call('HDEL', key(part), done.page) end
    end
  end
  for _, host in ipairs(given.hosts) do call('HSET', key 'marks', 'host:' .. host, '{}') end
  count('pages', given.pages)
  count('lists', given.lists)
end

function actions.finish_if_done()
  if call('HLEN', key 'pages') == 0 then finish() end
end

function actions.mark(given)
  local old = call('HGET', key 'marks', given.name)
  old = old and cjson.decode(old)
  -- What an earlier attempt at the same page marked, it did not live to deliver.
  if old and not (old.page and old.page == given.page and old.attempt < given.attempt) then
    return old.value or ''
  end
  if given.value then
    local mark = {page = given.page, attempt = given.attempt, value = given.value}
    call('HSET', key 'marks', given.name, cjson.encode(mark))
  end
end

function actions.rank(page)
  call('HSETNX', key 'marks', 'rank:' .. page, count('ranks', 1))
  return tonumber(call('HGET', key 'marks', 'rank:' .. page))
end

-- A host's times belong to no one crawl, and expire once they hold nobody back.
local function hold(host, field, ms)
  local times = 'topk:host:' .. host
  call('HSET', times, field, math.max(tonumber(call('HGET', times, field) or 0), now + ms))
  call('PEXPIRE', times, math.max(call('PTTL', times), ms + 120000))
end

function actions.hold(given) hold(given.host, given.field, given.ms) end

function actions.turn(given)
  local times = call('HMGET', 'topk:host:' .. given.host, 'closed', 'next', 'last')
  if tonumber(times[1] or 0) > now then return -1 end
  local wait = math.max(tonumber(times[2] or 0), (times[3] or 0) + given.delay) - now
  if wait > 0 then return wait end
  hold(given.host, 'last', 0)
  hold(given.host, 'next', given.least)
  return 0
end

function actions.leave(given)
  release(worker, given.has_failed)
  local others = call('ZCARD', key 'workers')
  if others == 0 and (given.is_final or call('HLEN', key 'pages') == 0) then finish() end
  answer.is_last_out = others == 0 and is_over()
  return others
end

local given = cjson.decode(ARGV[6])
if action == 'join' then
  run = call('GET', crawl) or worker
  if run == 'ended' then return cjson.encode {over = true} end
  if run ~= worker and lost_part() then
    discard()
    run, answer.has_discarded = worker, true
  end
  local settings = call('HGET', key 'state', 'settings')
  if settings and settings ~= given.settings and call('ZCOUNT', key 'workers', now, '+inf') > 0 then
    return cjson.encode {other_settings = settings}
  end
  call('HSET', key 'state', 'settings', given.settings)
  call('HSETNX', key 'state', 'began', now)
  call('HSET', key 'state', 'once', tostring(given.is_once))
elseif lost_part() then
  discard()
  return cjson.encode {gone = true}
elseif count('steps', 0) < tonumber(ARGV[7]) then
  return cjson.encode {is_behind = true}  -- as after a restart from an older snapshot
end
if not is_over() then call('SET', crawl, run, 'NX') end

call('ZADD', key 'workers', now + lease, worker)
for _, silent in ipairs(call('ZRANGEBYSCORE', key 'workers', '-inf', now)) do
  answer.freed = answer.freed + release(silent, true)
end
if action ~= 'add' or not is_over() then answer.result = actions[action](given) end

local state = call('HMGET', key 'state', 'pages', 'lists')
answer.run, answer.queued, answer.over = run, queued(), is_over()
answer.pages, answer.lists = tonumber(state[1] or 0), tonumber(state[2] or 0)
answer.steps = count('steps', 1)
call('HSET', key 'state', 'parts', existing_parts())
for _, part in ipairs(PARTS) do call('EXPIRE', key(part), answer.is_last_out and 0 or DAY) end
if is_current() then call('EXPIRE', crawl, DAY) end
return cjson.encode(answer)
"""
