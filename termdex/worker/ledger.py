"""The batches that the store has not confirmed yet.

Celery on Redis can lose a message or deliver it twice, so a message only names a batch. The papers wait here, and one
transaction removes them, counts them and keeps their failures.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, cast

import msgspec
from redis.client import Pipeline

from termdex.ingest.summary import COUNTS, Summary
from termdex.worker.broker import Broker

Kind = Literal["index", "retag"]
KINDS: tuple[Kind, ...] = ("index", "retag")

# A batch that nobody has touched for this many seconds is sent again.
LEASE = 20
RESULT_SECONDS = 24 * 3600

_ADD = """
local lane, id, items, size, lease = unpack(ARGV)
if redis.call('HSETNX', P..'batch:'..id, 'items', items) == 1 then
    redis.call('ZADD', P..'due:'..lane, now + lease, id)
    redis.call('HINCRBY', P..'lanes', lane, size)
end"""
# Celery gives the same message again when its process dies, so that message need not wait for the lease to end.
_CLAIM = """
local lane, id, message, lease = unpack(ARGV)
local due = redis.call('ZSCORE', P..'due:'..lane, id)
local items, holder, notes = unpack(redis.call('HMGET', P..'batch:'..id, 'items', 'holder', 'notes'))
if not due or (holder and holder ~= message and tonumber(due) > now) then return nil end
redis.call('ZADD', P..'due:'..lane, now + lease, id)
redis.call('HSET', P..'batch:'..id, 'holder', message)
return {redis.call('HINCRBY', P..'batch:'..id, 'turn', 1), items, notes or (holder and '{}') or ''}"""
_HOLD = """
local lane, id, turn, lease, notes, release = unpack(ARGV)
if redis.call('HGET', P..'batch:'..id, 'turn') ~= turn then return 0 end
redis.call('ZADD', P..'due:'..lane, 'XX', now + lease, id)
if notes ~= '' then redis.call('HSET', P..'batch:'..id, 'notes', notes) end
if release ~= '' then redis.call('HDEL', P..'batch:'..id, 'holder') end
return 1"""
_FINISH = """
local lane, id, job, size, summary, counts, seconds = unpack(ARGV, 1, 7)
if redis.call('ZREM', P..'due:'..lane, id) == 0 then return 0 end
redis.call('DEL', P..'batch:'..id, P..'trouble')
if redis.call('HINCRBY', P..'lanes', lane, -size) <= 0 then redis.call('HDEL', P..'lanes', lane) end
redis.call('HSET', P..'job:'..job, id, summary)
redis.call('EXPIRE', P..'job:'..job, seconds)
for name, count in pairs(cjson.decode(counts)) do redis.call('HINCRBY', P..'totals', name, count) end
for i = 8, #ARGV do redis.call('XADD', P..'failures', '*', 'failure', ARGV[i]) end
return 1"""
# While the messages outnumber the batches two to one, the workers are slow rather than the messages lost.
_OVERDUE = """
local lane, lease = unpack(ARGV)
if redis.call('LLEN', P..'celery:'..lane) >= 2 * redis.call('ZCARD', P..'due:'..lane) then return {} end
local ids = redis.call('ZRANGEBYSCORE', P..'due:'..lane, '-inf', now)
for _, id in ipairs(ids) do
    redis.call('ZADD', P..'due:'..lane, now + lease, id)
    if redis.call('HDEL', P..'batch:'..id, 'holder') == 1 then redis.call('HSETNX', P..'batch:'..id, 'notes', '{}') end
end
return ids"""
_MOVE = """
local old, new = unpack(ARGV)
local size = redis.call('HGET', P..'lanes', old)
if not size then return 0 end
for _, id in ipairs(redis.call('ZRANGE', P..'due:'..old, 0, -1)) do redis.call('ZADD', P..'due:'..new, now, id) end
redis.call('HINCRBY', P..'lanes', new, size)
redis.call('HDEL', P..'lanes', old)
redis.call('DEL', P..'due:'..old, P..'celery:'..old)
return tonumber(size)"""


class Lane(NamedTuple):
    """One queue. Only the workers that have its fingerprint listen to it."""

    kind: Kind
    fingerprint: str

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.fingerprint}"


class Claim(NamedTuple):
    """A worker's hold on a batch, until a later turn takes it over. It has `notes` once a worker has died on it."""

    lane: Lane
    batch: str
    turn: int
    items: str
    notes: str


class Ledger:
    """Every change is safe to repeat, since a reply can be lost when Redis restarts."""

    def __init__(self, broker: Broker) -> None:
        self.broker = broker

    def add(self, lane: Lane, batch: str, items: bytes, size: int) -> None:
        """Keep a batch, whose id is its job's id, a colon and a number."""
        self.broker.script(_ADD, lane.name, batch, items, size, LEASE)

    def claim(self, lane: Lane, batch: str, message: str) -> Claim | None:
        """Take the batch, unless it is done or in another worker's hands."""
        reply = self.broker.script(_CLAIM, lane.name, batch, message, LEASE)
        return Claim(lane, batch, *reply) if reply else None

    def hold(self, claim: Claim, notes: bytes = b"") -> bool:
        """Renew the lease, and leave notes for the next worker. False if the batch is no longer ours."""
        return bool(self.broker.script(_HOLD, claim.lane.name, claim.batch, claim.turn, LEASE, notes, ""))

    def release(self, claim: Claim, trouble: str) -> None:
        """Give back a batch that the store could not take. It is no worse off for the try."""
        self.broker.script(_HOLD, claim.lane.name, claim.batch, claim.turn, 0, "", "release")
        self.broker.call("SET", f"{self.broker.prefix}trouble", trouble, "EX", 6 * LEASE)

    def finish(self, claim: Claim, size: int, summary: Summary, failures: Sequence[bytes]) -> bool:
        """Record what became of a batch. False if another worker already has."""
        counts = {name: getattr(summary, name) for name in COUNTS}
        outcome = msgspec.json.encode(summary), msgspec.json.encode(counts)
        job = claim.batch.partition(":")[0]
        where = claim.lane.name, claim.batch, job
        return bool(self.broker.script(_FINISH, *where, size, *outcome, RESULT_SECONDS, *failures))

    def overdue(self, lane: Lane) -> list[str]:
        """The batches to send again. Each is given to one caller."""
        return list(self.broker.script(_OVERDUE, lane.name, LEASE))

    def move(self, old: Lane, new: Lane) -> int:
        """Hand a lane's batches to other workers. Returns how many papers they hold."""
        return int(self.broker.script(_MOVE, old.name, new.name))

    def outcomes(self, job: str, batches: Sequence[str]) -> dict[str, Summary | None]:
        """The summary of each batch that is done, and None for each that Redis has forgotten."""

        def ask(pipe: Pipeline) -> None:
            pipe.hgetall(f"{self.broker.prefix}job:{job}")
            for batch in batches:
                pipe.exists(f"{self.broker.prefix}batch:{batch}")

        done, *waiting = self.broker.together(ask)
        return {
            batch: msgspec.json.decode(done[batch], type=Summary) if batch in done else None
            for batch, waits in zip(batches, waiting, strict=True)
            if not waits
        }

    def batches(self, lane: Lane) -> int:
        return int(self.broker.call("ZCARD", f"{self.broker.prefix}due:{lane.name}"))

    def papers(self) -> dict[Lane, int]:
        """How many papers wait in each lane that has any."""
        sizes = self.broker.call("HGETALL", f"{self.broker.prefix}lanes")
        names = ((name.partition(":"), int(size)) for name, size in sorted(sizes.items()))
        return {Lane(cast(Kind, kind), fingerprint): size for (kind, _, fingerprint), size in names}

    def totals(self) -> dict[str, int]:
        """How many papers the workers have dealt with so far, by outcome."""
        return {name: int(count) for name, count in self.broker.call("HGETALL", f"{self.broker.prefix}totals").items()}

    def trouble(self) -> str:
        """Why the store is not taking batches; empty while it is."""
        return self.broker.call("GET", f"{self.broker.prefix}trouble") or ""
