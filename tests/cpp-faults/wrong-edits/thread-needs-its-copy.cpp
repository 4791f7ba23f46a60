// A thread's argument can't be borrowed: it changes or ends while the thread may run, or the thread keeps its address.
#include <atomic>
#include <cstdio>
#include <future>
#include <thread>
#include <utility>
#include <vector>

using Row = std::vector<int>;
static std::atomic<bool> may_go, is_done;
static const Row* kept;

static void late(const Row& row) {
    while (!may_go.exchange(false)) std::this_thread::yield();
    std::printf("%d\n", row[0]);
    is_done = true;
}
static int first(const Row& row) { return row[0]; }
static bool is_kept(const Row& row) { return &row == kept; }
static void bump(const Row& row) { ++const_cast<Row&>(row)[0]; }
static void finish() {
    is_done = false, may_go = true;
    while (!is_done) std::this_thread::yield();
}

static void changed_before_the_join() {
    Row row(9, 1);
    std::thread t(late, row);
    row[0] = 2, may_go = true;
    t.join();
    std::printf("%d\n", row[0]);
}

static void changed_before_a_deferred_task() {
    Row row(9, 1);
    auto task = std::async(std::launch::deferred, first, row);
    row[0] = 2;
    std::printf("%d %d\n", task.get(), row[0]);
}

static void changed_between_starts() {
    Row row(9, 1);
    std::vector<std::thread> crew;
    for (int i = 0; i < 2; ++i) {
        ++row[0];
        if (i == 0) crew.emplace_back(late, row);
    }
    finish();
    for (auto& each : crew) each.join();
}

static void detached() {
    const Row row(9, 1);
    std::thread t(late, row);
    t.detach();
    std::printf("%d\n", row[0]);
}

static void detached_in_a_crew() {
    const Row row(9, 1);
    std::vector<std::thread> crew;
    crew.emplace_back(late, row).detach();
    std::printf("%d\n", row[0]);
}

static std::future<int> handed_back() {
    const Row row(9, 1);
    auto task = std::async(std::launch::deferred, first, row);
    std::printf("%d\n", row[0]);
    return task;
}

static void ends_first() {
    std::vector<std::thread> crew;
    {
        const Row row(9, 1);
        crew.emplace_back(late, row);
        std::printf("%d\n", row[0]);
    }
    finish();
    for (auto& each : crew) each.join();
}

static void changed_by_a_handler() {
    Row row(9, 1);
    std::thread t(late, row);
    try {
        throw 1;
    } catch (int) {
        row.assign(99, 2);
    }
    finish();
    t.join();
}

static void told_apart() {
    const Row row(9, 1);
    kept = &row;
    auto task = std::async(is_kept, row);
    std::printf("%d %d\n", task.get(), row[0]);
}

static void changed_by_the_thread() {
    Row row(9, 1);
    std::thread t(bump, row);
    t.join();
    std::printf("%d\n", row[0]);
}

int main() {
    changed_before_the_join(), changed_before_a_deferred_task(), changed_between_starts();
    detached(), finish(), detached_in_a_crew(), finish();
    std::printf("%d\n", handed_back().get());
    ends_first(), changed_by_a_handler(), told_apart(), changed_by_the_thread();
}
