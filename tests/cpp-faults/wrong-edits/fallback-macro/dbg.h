#define TRACE() show(s)
