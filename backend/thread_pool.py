"""The one thread pool of the process, as LLVM text: xDSL has no atomic instructions.

Worker `w` runs part `w` of every fork, so that its share of the weights stays in its own cache. The
caller runs part 0, and then each part that its worker has not claimed: it never waits for a thread
to wake. A worker starts when a fork first needs it, and inherits the caller's floating-point mode.
With no work it spins for about 100 µs, sleeps for a second, and ends.
"""

from string import Template

from rnnc.backend.fork import FORK_SYMBOL
from rnnc.targets import MAX_THREADS, Target

# Each worker has a mailbox on cache lines of its own. Mailbox 0 holds only the pool's lock.
_MAILBOX_BYTES = 256
_STATE_BYTES = MAX_THREADS * _MAILBOX_BYTES
_CONSTANTS = {
    # Offsets in a mailbox.
    "JOB": 0,
    "LIFE": 4,
    "TASK": 8,
    "CLOSURE": 16,
    "PARTS": 24,
    "PART": 32,
    "SEMAPHORE": 128,
    # Values of JOB.
    "IDLE": 0,
    "POSTED": 1,
    "CLAIMED": 2,
    # Values of LIFE.
    "ABSENT": 0,
    "AWAKE": 1,
    "ASLEEP": 2,
    "SPINS": 4096,
    "SPINS_BETWEEN_YIELDS": 128,
    "MAX_THREADS": MAX_THREADS,
    "MAILBOX_BYTES": _MAILBOX_BYTES,
    "STATE_BYTES": _STATE_BYTES,
    "FORK": FORK_SYMBOL,
}

_POOL = Template("""
target datalayout = ""
target triple = "$TRIPLE"

@pool_state = internal global [$STATE_BYTES x i8] zeroinitializer, align 128

declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_detach(ptr)
declare i32 @sem_init(ptr, i32, i32)
declare i32 @sem_post(ptr)
declare i32 @sem_timedwait(ptr, ptr)
declare i32 @clock_gettime(i32, ptr)
declare i32 @sched_yield()

define void @${FORK}_reset() nounwind {
  call void @llvm.memset.p0.i64(ptr @pool_state, i8 0, i64 $STATE_BYTES, i1 false)
  ret void
}

define void @$FORK(ptr %task, ptr %closure, i64 %parts) nounwind {
entry:
  %workers = sub i64 %parts, 1
  %last_worker = sub i64 %parts, 2
  %most = sub i64 $MAX_THREADS, 1
  %can_share = icmp ult i64 %last_worker, %most
  br i1 %can_share, label %lock, label %in_turn
lock:
  %was_busy = atomicrmw xchg ptr @pool_state, i32 1 acquire
  %is_ours = icmp eq i32 %was_busy, 0
  br i1 %is_ours, label %post, label %in_turn
post:
  %to = phi i64 [1, %lock], [%to.next, %post]
  call void @post(i64 %to, ptr %task, ptr %closure, i64 %parts)
  %to.next = add i64 %to, 1
  %all_posted = icmp eq i64 %to, %workers
  br i1 %all_posted, label %own_part, label %post
own_part:
  call void %task(ptr %closure, i64 0, i64 %parts)
  br label %join
join:
  %from = phi i64 [1, %own_part], [%from.next, %join]
  call void @join(i64 %from)
  %from.next = add i64 %from, 1
  %all_joined = icmp eq i64 %from, %workers
  br i1 %all_joined, label %unlock, label %join
unlock:
  store atomic i32 0, ptr @pool_state release, align 4
  br label %end
in_turn:
  %part = phi i64 [0, %entry], [0, %lock], [%part.next, %in_turn]
  call void %task(ptr %closure, i64 %part, i64 %parts)
  %part.next = add i64 %part, 1
  %more = icmp slt i64 %part.next, %parts
  br i1 %more, label %in_turn, label %end
end:
  ret void
}

; Put a part in its worker's mailbox, and see that the worker will look there.
define internal void @post(i64 %part, ptr %task, ptr %closure, i64 %parts) {
entry:
  %thread = alloca ptr
  %mailbox = getelementptr [$MAILBOX_BYTES x i8], ptr @pool_state, i64 %part
  %life = getelementptr i8, ptr %mailbox, i64 $LIFE
  %semaphore = getelementptr i8, ptr %mailbox, i64 $SEMAPHORE
  %task.address = getelementptr i8, ptr %mailbox, i64 $TASK
  %closure.address = getelementptr i8, ptr %mailbox, i64 $CLOSURE
  %parts.address = getelementptr i8, ptr %mailbox, i64 $PARTS
  %part.address = getelementptr i8, ptr %mailbox, i64 $PART
  %seen = load atomic i32, ptr %life monotonic, align 4
  store ptr %task, ptr %task.address
  store ptr %closure, ptr %closure.address
  store i64 %parts, ptr %parts.address
  store i64 %part, ptr %part.address
  store atomic i32 $POSTED, ptr %mailbox release, align 4
  %is_awake = icmp eq i32 %seen, $AWAKE
  br i1 %is_awake, label %end, label %rouse
rouse:
  %was = atomicrmw xchg ptr %life, i32 $AWAKE acq_rel
  switch i32 %was, label %end [i32 $ASLEEP, label %wake  i32 $ABSENT, label %start]
wake:
  call i32 @sem_post(ptr %semaphore)
  br label %end
start:
  call i32 @sem_init(ptr %semaphore, i32 0, i32 0)
  %error = call i32 @pthread_create(ptr %thread, ptr null, ptr @work, ptr %mailbox)
  %has_started = icmp eq i32 %error, 0
  br i1 %has_started, label %detach, label %do_without
detach:
  %handle = load ptr, ptr %thread
  call i32 @pthread_detach(ptr %handle)
  br label %end
do_without:
  store atomic i32 $ABSENT, ptr %life monotonic, align 4
  br label %end
end:
  ret void
}

; Run the part in a mailbox, unless there is none or another thread has it.
define internal i1 @try_to_run(ptr %mailbox) {
entry:
  %job = load atomic i32, ptr %mailbox monotonic, align 4
  %is_posted = icmp eq i32 %job, $POSTED
  br i1 %is_posted, label %claim, label %nothing
claim:
  %exchange = cmpxchg ptr %mailbox, i32 $POSTED, i32 $CLAIMED acquire monotonic
  %is_ours = extractvalue {i32, i1} %exchange, 1
  br i1 %is_ours, label %run, label %nothing
run:
  %task.address = getelementptr i8, ptr %mailbox, i64 $TASK
  %closure.address = getelementptr i8, ptr %mailbox, i64 $CLOSURE
  %parts.address = getelementptr i8, ptr %mailbox, i64 $PARTS
  %part.address = getelementptr i8, ptr %mailbox, i64 $PART
  %task = load ptr, ptr %task.address
  %closure = load ptr, ptr %closure.address
  %parts = load i64, ptr %parts.address
  %part = load i64, ptr %part.address
  call void %task(ptr %closure, i64 %part, i64 %parts)
  store atomic i32 $IDLE, ptr %mailbox release, align 4
  ret i1 true
nothing:
  ret i1 false
}

; Return when a part is done. A long wait yields the core, which the worker may need.
define internal void @join(i64 %part) {
entry:
  %mailbox = getelementptr [$MAILBOX_BYTES x i8], ptr @pool_state, i64 %part
  call i1 @try_to_run(ptr %mailbox)
  br label %look
look:
  %spins = phi i64 [0, %entry], [%spins.next, %spin], [%spins.next, %yield]
  %job = load atomic i32, ptr %mailbox acquire, align 4
  %is_done = icmp eq i32 %job, $IDLE
  br i1 %is_done, label %end, label %spin
spin:
  $PAUSE
  %spins.next = add i64 %spins, 1
  %is_long = icmp ugt i64 %spins, $SPINS
  br i1 %is_long, label %yield, label %look
yield:
  call i32 @sched_yield()
  br label %look
end:
  ret void
}

; A worker's life. A part that it misses as it falls asleep is run by the caller.
define internal ptr @work(ptr %mailbox) nounwind {
entry:
  %deadline = alloca [2 x i64]
  %life = getelementptr i8, ptr %mailbox, i64 $LIFE
  %semaphore = getelementptr i8, ptr %mailbox, i64 $SEMAPHORE
  br label %look
look:
  %spins = phi i64 [0, %entry], [0, %look], [0, %awake],
                   [%spins.next, %now_and_then], [%spins.next, %yield]
  %has_run = call i1 @try_to_run(ptr %mailbox)
  br i1 %has_run, label %look, label %spin
spin:
  $PAUSE
  %spins.next = add i64 %spins, 1
  %is_long = icmp ugt i64 %spins, $SPINS
  br i1 %is_long, label %sleep, label %now_and_then
now_and_then:
  %phase = urem i64 %spins.next, $SPINS_BETWEEN_YIELDS
  %is_due = icmp eq i64 %phase, 0
  br i1 %is_due, label %yield, label %look
yield:
  ; If the caller shares this core, spinning only holds up the next fork.
  call i32 @sched_yield()
  br label %look
sleep:
  call i32 @clock_gettime(i32 0, ptr %deadline)
  %now = load i64, ptr %deadline
  %then = add i64 %now, 1
  store i64 %then, ptr %deadline
  store atomic i32 $ASLEEP, ptr %life release, align 4
  %error = call i32 @sem_timedwait(ptr %semaphore, ptr %deadline)
  %was_woken = icmp eq i32 %error, 0
  br i1 %was_woken, label %awake, label %retire
retire:
  %exchange = cmpxchg ptr %life, i32 $ASLEEP, i32 $ABSENT acq_rel monotonic
  %is_unwanted = extractvalue {i32, i1} %exchange, 1
  br i1 %is_unwanted, label %end, label %awake
awake:
  store atomic i32 $AWAKE, ptr %life monotonic, align 4
  br label %look
end:
  ret ptr null
}
""")


def llvm_text(target: Target) -> str:
    return _POOL.substitute(_CONSTANTS, TRIPLE=target.triple, PAUSE=target.architecture.spin_wait)
