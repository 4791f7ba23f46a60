template <class B> struct Wrap : B { void show(std::string) { std::puts("wrapped"); } };
