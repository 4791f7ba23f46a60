// The callee's body is in this file, but a coroutine counts as a library function that keeps nothing.
#include <coroutine>
#include <cstdio>
#include <string>
#include <vector>
struct Detached {
    struct promise_type {
        Detached get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};
struct Loop {
    std::coroutine_handle<> waiting;
    struct Turn {
        Loop* loop;
        bool await_ready() { return false; }
        void await_suspend(std::coroutine_handle<> h) { loop->waiting = h; }
        void await_resume() {}
    };
    Turn next() { return {this}; }
    void run() { waiting.resume(); }
};
static Detached greet(Loop& loop, const std::string& name) {
    co_await loop.next();
    std::printf("[%s]\n", name.c_str());
}
int main() {
    std::vector<std::string> guests;
    Loop loop;
    std::string name(40, 'x');
    greet(loop, name);
    guests.push_back(name);  // expect: keep name escapes
    loop.run();
}
