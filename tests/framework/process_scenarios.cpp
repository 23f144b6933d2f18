// What can only be tested by how a process ends. The argument names a scenario, and status 0 is a pass.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <clprog/clprog.hpp>
#include <cstdlib>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <vector>

using namespace clprog;

namespace {

// The process id makes the source new to the driver's cache, so that its first launch has to generate code.
Program new_program() {
    return Program("__kernel void mark(__global int* out) { out[get_global_id(0)] = " + std::to_string(getpid()) +
                   "; }");
}

template <class Action>
bool refuses(Action action, const std::string& mention) {
    try {
        action();
    } catch (const DeviceError& error) {
        return std::string(error.what()).find(mention) != std::string::npos;
    }
    return false;
}

bool marks(const Kernel& mark) {
    std::vector<int> out(1);
    mark(Grid{1}, out);
    return out[0] != 0;
}

template <class Action>
bool holds_in_child(Action action) {
    const pid_t child = fork();
    if (child == 0) std::exit(action() ? EXIT_SUCCESS : EXIT_FAILURE);
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

// Constructed before the driver is loaded, and so destroyed after it.
struct Globals {
    std::optional<Program> program;
    PendingCall pending;

    ~Globals() {  // NOLINT(bugprone-exception-escape): that would fail the test, as it should
        if (program && !refuses([this] { marks(program->kernel("mark")); }, "exiting")) _exit(EXIT_FAILURE);
    }
} globals;

bool exit_with_work_queued() {
    globals.program = new_program();
    DeviceArray<int> out(globals.program->context(), 64);
    const Kernel mark = globals.program->declare("mark");
    mark(Grid{64}, out);
    globals.pending = mark.async(Grid{32}, keep);
    return true;
}

bool fork_after_use() {
    std::optional<Program> program = new_program();
    Kernel mark = program->declare("mark");
    const auto child = [&] {
        const bool refused = refuses([&] { marks(mark); }, "fork") && refuses([] { new_program(); }, "fork") &&
                             refuses([&] { program->context().finish(); }, "fork");
        mark = {};
        program.reset();
        return refused;
    };
    return marks(mark) && holds_in_child(child) && marks(mark);
}

bool fork_before_use() {
    return holds_in_child([] { return marks(new_program().declare("mark")); });
}

bool without_driver() {
    return refuses([] { (void)choose_device("opencl"); }, "pocl-opencl-icd");
}

bool without_home() { return marks(new_program().declare("mark")); }

bool without_cache() {
    constexpr int skipped_status = 77;
    if (std::ranges::any_of(devices(), &Device::is_cpu)) {
        std::cout << "skipped: this driver for the CPU needs no POCL_CACHE_DIR\n";
        std::exit(skipped_status);
    }
    return refuses([] { (void)choose_device("cpu"); }, "cannot write its cache \"/dev/null/cache\"");
}

// CTest fails it if the compiler prints anything.
bool probe_fails() {
    const Program program("struct Hidden; kernel void mark(global struct Hidden* out) { *(global int*)out = 1; }");
    return marks(program.declare("mark"));
}

}  // namespace

int main(int argc, char** argv) try {
    const std::map<std::string, bool (*)()> scenarios = {{"exit", exit_with_work_queued}, {"fork", fork_after_use},
                                                         {"early_fork", fork_before_use}, {"no_driver", without_driver},
                                                         {"no_home", without_home},       {"no_cache", without_cache},
                                                         {"quiet_probe", probe_fails}};
    return argc == 2 && scenarios.at(argv[1])() ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
