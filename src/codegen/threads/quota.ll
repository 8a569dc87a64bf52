; The CPU quota of this process's container, which libgomp does not know.
;
; Each line of /proc/self/cgroup is `number:controllers:path`, with no controllers in version 2.
; Any group on the path may set a quota. Trying the root too covers a container that sees only its
; own group.

@$.groups = private constant [18 x i8] c"/proc/self/cgroup\00"
@$.reading = private constant [3 x i8] c"re\00"
@$.v2_line = private constant [4 x i8] c"::/\00"
@$.v2_file = private constant [25 x i8] c"/sys/fs/cgroup%s/cpu.max\00"
@$.v1_line = private constant [6 x i8] c":cpu:\00"
@$.v1_shared_line = private constant [6 x i8] c":cpu,\00"
@$.v1_quota = private constant [38 x i8] c"/sys/fs/cgroup/cpu%s/cpu.cfs_quota_us\00"
@$.v1_period = private constant [39 x i8] c"/sys/fs/cgroup/cpu%s/cpu.cfs_period_us\00"
@$.first_word = private constant [4 x i8] c"%ld\00"
@$.second_word = private constant [8 x i8] c"%*s %ld\00"
@$.newline = private constant [2 x i8] c"\0A\00"

declare ptr @fopen(ptr, ptr)
declare ptr @fgets(ptr, i32, ptr)
declare i32 @fscanf(ptr, ptr, ...)
declare i32 @fclose(ptr)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i64 @strcspn(ptr, ptr)
declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)
declare ptr @strstr(ptr, ptr)

; `cpus`, or the whole CPUs of the least quota if those are fewer. That may be none.
define internal i64 @$.within_quota(i64 %cpus) noinline optnone nounwind {
start:
  %line = alloca [1024 x i8]
  %least = alloca i64
  store i64 %cpus, ptr %least
  %file = call ptr @fopen(ptr @$.groups, ptr @$.reading)
  %is_missing = icmp eq ptr %file, null
  br i1 %is_missing, label %done, label %read
read:
  %got = call ptr @fgets(ptr %line, i32 1024, ptr %file)
  %has_ended = icmp eq ptr %got, null
  br i1 %has_ended, label %close, label %sort
sort:
  %length = call i64 @strcspn(ptr %line, ptr @$.newline)
  %end = getelementptr i8, ptr %line, i64 %length
  store i8 0, ptr %end
  %path = call ptr @strchr(ptr %line, i32 47)
  %v2 = call ptr @strstr(ptr %line, ptr @$.v2_line)
  %v1 = call ptr @strstr(ptr %line, ptr @$.v1_line)
  %v1_shared = call ptr @strstr(ptr %line, ptr @$.v1_shared_line)
  %has_path = icmp ne ptr %path, null
  %is_v2 = icmp ne ptr %v2, null
  %is_v1 = icmp ne ptr %v1, %v1_shared
  %is_either = or i1 %is_v1, %is_v2
  %matters = and i1 %is_either, %has_path
  %quota_file = select i1 %is_v2, ptr @$.v2_file, ptr @$.v1_quota
  %period_file = select i1 %is_v2, ptr @$.v2_file, ptr @$.v1_period
  %period_word = select i1 %is_v2, ptr @$.second_word, ptr @$.first_word
  br i1 %matters, label %group, label %read
group:
  %quota = call i64 @$.read_number(ptr %quota_file, ptr %path, ptr @$.first_word)
  %is_limited = icmp sgt i64 %quota, 0
  br i1 %is_limited, label %limit, label %parent
limit:
  %read_period = call i64 @$.read_number(ptr %period_file, ptr %path, ptr %period_word)
  %period = call i64 @llvm.smax.i64(i64 %read_period, i64 1)
  %whole = udiv i64 %quota, %period
  %so_far = load i64, ptr %least
  %lower = call i64 @llvm.smin.i64(i64 %so_far, i64 %whole)
  store i64 %lower, ptr %least
  br label %parent
parent:
  %slash = call ptr @strrchr(ptr %path, i32 47)
  %is_root = icmp eq ptr %slash, null
  br i1 %is_root, label %read, label %climb
climb:
  store i8 0, ptr %slash
  br label %group
close:
  call i32 @fclose(ptr %file)
  br label %done
done:
  %result = load i64, ptr %least
  ret i64 %result
}

; The number that `format` reads from the file that `pattern` names for `group`, or else 0.
define internal i64 @$.read_number(ptr %pattern, ptr %group, ptr %format) noinline optnone nounwind {
start:
  %name = alloca [1088 x i8]
  %number = alloca i64
  store i64 0, ptr %number
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %name, i64 1088, ptr %pattern, ptr %group)
  %file = call ptr @fopen(ptr %name, ptr @$.reading)
  %is_missing = icmp eq ptr %file, null
  br i1 %is_missing, label %done, label %read
read:
  call i32 (ptr, ptr, ...) @fscanf(ptr %file, ptr %format, ptr %number)
  call i32 @fclose(ptr %file)
  br label %done
done:
  %result = load i64, ptr %number
  ret i64 %result
}
