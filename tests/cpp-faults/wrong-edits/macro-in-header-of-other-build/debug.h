#define TRACE() std::puts(s.c_str())
