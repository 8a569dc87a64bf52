; Runs the pieces of a parallel loop on OpenMP's threads. `$.` stands for the object's prefix.
;
; The pieces are fixed by the caller, and any team may run them. So nothing here changes a result.
;
; Stealing. A thread runs its own stretch of the pieces first, which keeps a call's data in the
; caches of the last one's. Then it takes what the others have not begun, from the far end.
;
; Backing off. OpenMP waits for every thread of a team, so one that has lost its core to another
; process stalls a loop for a time slice. The caller adds up by how much its waits outlast its own
; work. Past 0.75 ms of that debt, the team is halved for twice as long. If stalls keep taking more
; than a fifth of the time, each pause is four times the last, up to 64 stalls or a second.
;
; Calls from several threads share the state without a lock. A lost update only misjudges a team.
; All times are in nanoseconds.

; The function of a piece, its record, the count of pieces, the time that the caller has worked, and
; for each piece whether it is taken. There are at most `MAX_PIECES`.
%job = type { ptr, ptr, i64, i64, [4096 x i8] }

@$.cpus = internal global i64 1
@$.cpus_until = internal global i64 0
@$.halved = internal global i64 1
@$.halved_until = internal global i64 0
@$.debt = internal global i64 0
; The last pause, and the caller's work in teams since it began.
@$.pause = internal global i64 0
@$.worked = internal global i64 0

declare void @GOMP_parallel(ptr, ptr, i32, i32)
declare i32 @omp_get_thread_num()
declare i32 @omp_get_num_threads()
declare i32 @omp_get_num_procs()
declare i32 @omp_pause_resource_all(i32)
declare i32 @clock_gettime(i32, ptr)
declare i32 @__register_atfork(ptr, ptr, ptr, ptr)
; Where these are missing, nothing can be unloaded either.
declare extern_weak i32 @dladdr(ptr, ptr)
declare extern_weak ptr @dlopen(ptr, i32)

; Readies OpenMP for `dlclose` and `fork`, when the object is loaded.
define hidden void @$.start_threads() noinline optnone nounwind {
start:
  %info = alloca [4 x ptr]
  %can_unload = icmp ne ptr @dlopen, null
  br i1 %can_unload, label %find, label %guard
find:
  %found = call i32 @dladdr(ptr @omp_pause_resource_all, ptr %info)
  %is_found = icmp ne i32 %found, 0
  br i1 %is_found, label %pin, label %guard
pin:
  ; Its threads run its code after we have gone: RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE.
  %path = load ptr, ptr %info
  call ptr @dlopen(ptr %path, i32 4101)
  br label %guard
guard:
  ; A child would wait for threads that it has not inherited, so they end before a fork and start
  ; again when needed. They outlast this object, and so must the handler: it is libgomp's own
  ; function, which ignores its argument, and `pthread_atfork` would drop it at `dlclose`.
  call i32 @__register_atfork(ptr @omp_pause_resource_all, ptr null, ptr null, ptr null)
  ret void
}

; Calls `piece(record, number, thread)` for each number below `pieces`, on at most `allowed` threads.
define hidden void @$.parallel(ptr %piece, ptr %record, i64 %pieces, i64 %allowed) noinline optnone nounwind {
start:
  %job = alloca %job, align 64
  %record_at = getelementptr %job, ptr %job, i64 0, i32 1
  %pieces_at = getelementptr %job, ptr %job, i64 0, i32 2
  %own_at = getelementptr %job, ptr %job, i64 0, i32 3
  %taken = getelementptr %job, ptr %job, i64 0, i32 4
  store ptr %piece, ptr %job
  store ptr %record, ptr %record_at
  store i64 %pieces, ptr %pieces_at
  call void @llvm.memset.p0.i64(ptr %taken, i8 0, i64 %pieces, i1 false)
  %began = call i64 @$.now()
  %cpus_until = load atomic i64, ptr @$.cpus_until monotonic, align 8
  %is_stale = icmp sge i64 %began, %cpus_until
  br i1 %is_stale, label %count, label %choose
count:
  ; Each second, since a container can be resized.
  %in_a_second = add i64 %began, 1000000000
  %procs = call i32 @omp_get_num_procs()
  %wide_procs = sext i32 %procs to i64
  %usable = call i64 @$.within_quota(i64 %wide_procs)
  store atomic i64 %usable, ptr @$.cpus monotonic, align 8
  store atomic i64 %in_a_second, ptr @$.cpus_until monotonic, align 8
  br label %choose
choose:
  ; Not by the pieces: libgomp ends the threads that a smaller team leaves out.
  %cpus = load atomic i64, ptr @$.cpus monotonic, align 8
  %halved = load atomic i64, ptr @$.halved monotonic, align 8
  %halved_until = load atomic i64, ptr @$.halved_until monotonic, align 8
  %is_paused = icmp slt i64 %began, %halved_until
  %limit = select i1 %is_paused, i64 %halved, i64 %cpus
  %team = call i64 @llvm.smin.i64(i64 %allowed, i64 %limit)
  %is_alone = icmp sle i64 %team, 1
  br i1 %is_alone, label %alone, label %together
alone:
  call void @$.take_pieces(ptr %job, i64 0, i64 1)
  ret void
together:
  %narrow_team = trunc i64 %team to i32
  call void @GOMP_parallel(ptr @$.member, ptr %job, i32 %narrow_team, i32 0)
  %own = load i64, ptr %own_at
  call void @$.judge(i64 %team, i64 %began, i64 %own)
  ret void
}

define internal void @$.member(ptr %job) noinline optnone nounwind {
start:
  %narrow_thread = call i32 @omp_get_thread_num()
  %narrow_team = call i32 @omp_get_num_threads()
  %thread = zext i32 %narrow_thread to i64
  %team = zext i32 %narrow_team to i64
  %is_caller = icmp eq i64 %thread, 0
  br i1 %is_caller, label %timed, label %untimed
untimed:
  call void @$.take_pieces(ptr %job, i64 %thread, i64 %team)
  ret void
timed:
  %began = call i64 @$.now()
  call void @$.take_pieces(ptr %job, i64 0, i64 %team)
  %ended = call i64 @$.now()
  %own = sub i64 %ended, %began
  %own_at = getelementptr %job, ptr %job, i64 0, i32 3
  store i64 %own, ptr %own_at
  ret void
}

; Tries each piece once: upwards from `first` to `end`, and then downwards from below `first`.
define internal void @$.take_pieces(ptr %job, i64 %thread, i64 %team) noinline nounwind {
start:
  %record_at = getelementptr %job, ptr %job, i64 0, i32 1
  %pieces_at = getelementptr %job, ptr %job, i64 0, i32 2
  %piece = load ptr, ptr %job
  %record = load ptr, ptr %record_at
  %pieces = load i64, ptr %pieces_at
  %busy = call i64 @llvm.umin.i64(i64 %team, i64 %pieces)
  %scaled_first = mul i64 %thread, %pieces
  %scaled_end = add i64 %scaled_first, %pieces
  %first = udiv i64 %scaled_first, %busy
  %end = udiv i64 %scaled_end, %busy
  %is_spare = icmp uge i64 %thread, %busy
  br i1 %is_spare, label %done, label %look
look:
  %tries = phi i64 [ 0, %start ], [ %more, %next ]
  %more = add i64 %tries, 1
  %upwards = add i64 %first, %tries
  %downwards = sub i64 %end, %more
  %wrapped = add i64 %downwards, %pieces
  %is_own = icmp slt i64 %upwards, %end
  %wraps = icmp slt i64 %downwards, 0
  %other = select i1 %wraps, i64 %wrapped, i64 %downwards
  %number = select i1 %is_own, i64 %upwards, i64 %other
  %flag = getelementptr %job, ptr %job, i64 0, i32 4, i64 %number
  ; Looking first leaves the cache line shared.
  %seen = load atomic i8, ptr %flag monotonic, align 1
  %seems_free = icmp eq i8 %seen, 0
  br i1 %seems_free, label %claim, label %next
claim:
  %was = atomicrmw xchg ptr %flag, i8 1 monotonic
  %is_won = icmp eq i8 %was, 0
  br i1 %is_won, label %run, label %next
run:
  call void %piece(ptr %record, i64 %number, i64 %thread)
  br label %next
next:
  %is_last = icmp eq i64 %more, %pieces
  br i1 %is_last, label %done, label %look
done:
  ret void
}

; Backs off, if need be, after a loop on `team` threads in which the caller worked for `own`.
define internal void @$.judge(i64 %team, i64 %began, i64 %own) noinline optnone nounwind {
start:
  %ended = call i64 @$.now()
  %all = sub i64 %ended, %began
  %waited = sub i64 %all, %own
  ; A thread that was asleep may take 0.1 ms to wake.
  %fair = add i64 %own, 100000
  %excess = sub i64 %waited, %fair
  %old_debt = load atomic i64, ptr @$.debt monotonic, align 8
  %balance = add i64 %old_debt, %excess
  %debt = call i64 @llvm.smax.i64(i64 %balance, i64 0)
  %old_worked = load atomic i64, ptr @$.worked monotonic, align 8
  %worked = add i64 %old_worked, %own
  %has_stalled = icmp sgt i64 %debt, 750000
  br i1 %has_stalled, label %back_off, label %go_on
go_on:
  store atomic i64 %debt, ptr @$.debt monotonic, align 8
  store atomic i64 %worked, ptr @$.worked monotonic, align 8
  ret void
back_off:
  %shortest = shl i64 %debt, 1
  %tolerable = shl i64 %debt, 2
  %longest = shl i64 %debt, 6
  %last_pause = load atomic i64, ptr @$.pause monotonic, align 8
  %longer = shl i64 %last_pause, 2
  %recurs = icmp slt i64 %worked, %tolerable
  %wanted = select i1 %recurs, i64 %longer, i64 0
  %raised = call i64 @llvm.smax.i64(i64 %wanted, i64 %shortest)
  %bounded = call i64 @llvm.smin.i64(i64 %raised, i64 %longest)
  %pause = call i64 @llvm.smin.i64(i64 %bounded, i64 1000000000)
  %until = add i64 %ended, %pause
  %half = lshr i64 %team, 1
  store atomic i64 %half, ptr @$.halved monotonic, align 8
  store atomic i64 %until, ptr @$.halved_until monotonic, align 8
  store atomic i64 %pause, ptr @$.pause monotonic, align 8
  store atomic i64 0, ptr @$.debt monotonic, align 8
  store atomic i64 0, ptr @$.worked monotonic, align 8
  ret void
}

define internal i64 @$.now() noinline optnone nounwind {
start:
  %time = alloca [2 x i64]
  ; CLOCK_MONOTONIC.
  call i32 @clock_gettime(i32 1, ptr %time)
  %fraction_at = getelementptr i64, ptr %time, i64 1
  %seconds = load i64, ptr %time
  %fraction = load i64, ptr %fraction_at
  %whole = mul i64 %seconds, 1000000000
  %now = add i64 %whole, %fraction
  ret i64 %now
}
