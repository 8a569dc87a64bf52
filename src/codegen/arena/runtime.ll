; The memory that temporaries keep from one call to the next. `$.` stands for the object's prefix.
;
; An arena is a table of blocks, each mapped when it is first needed and replaced when it is too
; small. A running function has its arena to itself. Idle ones wait in the pool, whose entries are
; null (no arena yet), 1 (in use), or an idle arena. One exchange takes an entry and one store
; gives it back, so there is no lock for a fork to leave held.

%block = type { ptr, i64 }
; Its entry of the pool, or null if that was full. The count of blocks is `layout::BLOCKS`.
%arena = type { ptr, [127 x %block] }

@$.pool = internal global [1024 x ptr] zeroinitializer, align 64

declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @munmap(ptr, i64)
declare i32 @madvise(ptr, i64, i32)

; The address `offset` into block `number` of the arena in `held`, with room for `bytes` in all.
; Null if there is no memory. If `held` is null, it gets an arena of `lane` first.
define hidden noalias ptr @$.reserve(ptr %held, i64 %lane, i64 %number, i64 %bytes, i64 %offset) noinline nounwind {
start:
  %own = load ptr, ptr %held
  %has_none = icmp eq ptr %own, null
  br i1 %has_none, label %take, label %look
take:
  %taken = call ptr @$.take(i64 %lane)
  store ptr %taken, ptr %held
  %got_none = icmp eq ptr %taken, null
  br i1 %got_none, label %fail, label %look
look:
  %arena = phi ptr [ %own, %start ], [ %taken, %take ]
  %block = getelementptr %arena, ptr %arena, i64 0, i32 1, i64 %number
  %size_at = getelementptr %block, ptr %block, i64 0, i32 1
  %size = load i64, ptr %size_at
  %needed = call i64 @llvm.umax.i64(i64 %bytes, i64 1)
  %fits = icmp ule i64 %needed, %size
  br i1 %fits, label %done, label %grow
grow:
  ; By half at least, so that sizes that creep up seldom cost new pages.
  %half = lshr i64 %size, 1
  %ahead = add i64 %size, %half
  %wanted = call i64 @llvm.umax.i64(i64 %needed, i64 %ahead)
  ; From 512 KiB on, in whole huge pages.
  %is_large = icmp uge i64 %wanted, 524288
  %spare = select i1 %is_large, i64 2097151, i64 4095
  %last = add i64 %wanted, -1
  %last_mapped = or i64 %last, %spare
  %length = add i64 %last_mapped, 1
  call void @$.unmap(ptr %block)
  ; PROT_READ | PROT_WRITE, and MAP_PRIVATE | MAP_ANONYMOUS.
  %pages = call ptr @mmap(ptr null, i64 %length, i32 3, i32 34, i32 -1, i64 0)
  %is_refused = icmp eq ptr %pages, inttoptr (i64 -1 to ptr)
  br i1 %is_refused, label %fail, label %keep
keep:
  store ptr %pages, ptr %block
  store i64 %length, ptr %size_at
  br i1 %is_large, label %advise, label %done
advise:
  ; MADV_HUGEPAGE.
  call i32 @madvise(ptr %pages, i64 %length, i32 14)
  br label %done
done:
  %base = load ptr, ptr %block
  %address = getelementptr i8, ptr %base, i64 %offset
  ret ptr %address
fail:
  ret ptr null
}

; The first arena that is not in use, from the cache line of `lane` on. So each thread of a parallel
; loop finds the memory that its own cache holds.
define internal ptr @$.take(i64 %lane) nounwind {
start:
  %first = shl i64 %lane, 3
  br label %probe
probe:
  %tries = phi i64 [ 0, %start ], [ %more, %next ]
  %position = add i64 %first, %tries
  %wrapped = and i64 %position, 1023
  %entry = getelementptr ptr, ptr @$.pool, i64 %wrapped
  %found = atomicrmw xchg ptr %entry, ptr inttoptr (i64 1 to ptr) acquire
  %state = ptrtoint ptr %found to i64
  switch i64 %state, label %done [ i64 0, label %create  i64 1, label %next ]
next:
  %more = add i64 %tries, 1
  %is_full = icmp eq i64 %more, 256
  br i1 %is_full, label %create, label %probe
create:
  %home = phi ptr [ %entry, %probe ], [ null, %next ]
  %new = call ptr @calloc(i64 1, i64 ptrtoint (ptr getelementptr (%arena, ptr null, i64 1) to i64))
  %is_refused = icmp eq ptr %new, null
  br i1 %is_refused, label %done, label %settle
settle:
  store ptr %home, ptr %new
  br label %done
done:
  %arena = phi ptr [ %found, %probe ], [ null, %create ], [ %new, %settle ]
  ret ptr %arena
}

; Makes `arena` idle.
define hidden void @$.release(ptr %arena) noinline nounwind {
start:
  %entry = load ptr, ptr %arena
  %has_none = icmp eq ptr %entry, null
  br i1 %has_none, label %destroy, label %keep
keep:
  store atomic ptr %arena, ptr %entry release, align 8
  ret void
destroy:
  call void @$.destroy(ptr %arena)
  ret void
}

; Gives all idle arenas back to the system. Other threads may still be running, as at `exit`.
define hidden void @$.clear() nounwind {
start:
  br label %look
look:
  %position = phi i64 [ 0, %start ], [ %following, %next ]
  %entry = getelementptr ptr, ptr @$.pool, i64 %position
  %found = atomicrmw xchg ptr %entry, ptr inttoptr (i64 1 to ptr) acquire
  %state = ptrtoint ptr %found to i64
  switch i64 %state, label %destroy [ i64 0, label %empty  i64 1, label %next ]
destroy:
  call void @$.destroy(ptr %found)
  br label %empty
empty:
  store atomic ptr null, ptr %entry release, align 8
  br label %next
next:
  %following = add i64 %position, 1
  %is_last = icmp eq i64 %following, 1024
  br i1 %is_last, label %done, label %look
done:
  ret void
}

define internal void @$.destroy(ptr %arena) noinline optnone nounwind {
start:
  br label %each
each:
  %number = phi i64 [ 0, %start ], [ %following, %each ]
  %block = getelementptr %arena, ptr %arena, i64 0, i32 1, i64 %number
  call void @$.unmap(ptr %block)
  %following = add i64 %number, 1
  %is_last = icmp eq i64 %following, 127
  br i1 %is_last, label %done, label %each
done:
  call void @free(ptr %arena)
  ret void
}

define internal void @$.unmap(ptr %block) noinline optnone nounwind {
start:
  %pages = load ptr, ptr %block
  %is_unmapped = icmp eq ptr %pages, null
  br i1 %is_unmapped, label %done, label %unmap
unmap:
  %size_at = getelementptr %block, ptr %block, i64 0, i32 1
  %size = load i64, ptr %size_at
  call i32 @munmap(ptr %pages, i64 %size)
  store %block zeroinitializer, ptr %block
  br label %done
done:
  ret void
}
