/* ranks: 2. C++ exceptions unwind, match by type, nest, and come out of the library. */
#include <exception>
#include <future>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "check.h"

static int destroyed;
struct Counted {
    ~Counted() { destroyed++; }
};

static void throw_from_depth(int depth) {
    Counted counted;
    if (depth == 0) throw std::out_of_range("deep");
    throw_from_depth(depth - 1);
}

template <class Expected, class Action> static bool throws(Action action) {
    try {
        action();
    } catch (const Expected &) {
        return true;
    } catch (...) {
    }
    return false;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    CHECK(throws<std::logic_error>([] { throw_from_depth(9); }));
    CHECK(destroyed == 10);
    CHECK(!throws<std::runtime_error>([] { throw 7; }));
    CHECK(throws<std::out_of_range>([] { (void)std::vector<int>(1).at(1); }));
    CHECK(throws<std::invalid_argument>([] { (void)std::stoi("x"); }));
    static void *volatile kept;
    CHECK(throws<std::bad_alloc>([] { kept = operator new(0xfffffff0); }));
    CHECK(throws<std::system_error>([] { std::thread([] {}).join(); }));

    std::exception_ptr saved;
    try {
        try {
            throw std::runtime_error("inner");
        } catch (...) {
            std::throw_with_nested(std::logic_error("outer"));
        }
    } catch (const std::nested_exception &nested) {
        saved = nested.nested_ptr();
    }
    CHECK(throws<std::runtime_error>([&] { std::rethrow_exception(saved); }));

    std::mutex mutex;
    CHECK(throws<int>([&] {
        std::lock_guard<std::mutex> guard(mutex);
        throw 1;
    }));
    CHECK(mutex.try_lock());
    CHECK(std::async(std::launch::deferred, [] { return 5; }).get() == 5);
    return finish();
}
