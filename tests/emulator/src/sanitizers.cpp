// A race ends the test at once, and a clean exit does not wait for the idle fibers.
extern "C" const char* __tsan_default_options() { return "halt_on_error=1:atexit_sleep_ms=0"; }
