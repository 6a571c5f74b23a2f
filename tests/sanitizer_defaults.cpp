// Linked into every program of a sanitized build. The environment's options go before these.

/// Students' code crashes, asks for too much memory and leaks on purpose, in our processes. A CPU
/// program's journal lies in the shadow's gap.
extern "C" const char* __asan_default_options() {
    return "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:handle_sigill=0:use_sigaltstack=0:"
           "allocator_may_return_null=1:detect_stack_use_after_return=0:quarantine_size_mb=32:"
           "protect_shadow_gap=0";
}

/// These, and drivers that are unloaded before the end, never free their tables.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:<unknown "
           "module>\nleak:libfontconfig\nleak:libglslang\nleak:libLLVM\nleak:libclang\n";
}

extern "C" const char* __ubsan_default_options() { return "print_stacktrace=1"; }

/// Mesa is not instrumented, so its own locks are not seen.
extern "C" const char* __tsan_default_suppressions() {
    return "race:swrast_dri\nrace:libgallium\nmutex:swrast_dri\nmutex:libgallium\n";
}

extern "C" const char* __tsan_default_options() {
    return "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:die_after_fork=0:"
           "allocator_may_return_null=1";
}

#ifdef __clang__
#if __has_feature(thread_sanitizer)
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>
#include <semaphore.h>

/// Found at the start: later, a student's constructor may hold the loader's lock.
static const auto kRealWait =
    reinterpret_cast<decltype(&sem_clockwait)>(::dlsym(RTLD_NEXT, "sem_clockwait"));

/// ThreadSanitizer knows the other waits for a semaphore, but not this one.
extern "C" int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* until) {
    const int status = kRealWait(semaphore, clock, until);
    if (status == 0) __tsan_acquire(semaphore);
    return status;
}
#endif
#endif
