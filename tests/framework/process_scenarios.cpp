// What can only be tested by how a process ends. The argument names a scenario, and status 0 is a pass.
#include <sys/wait.h>
#include <unistd.h>

#include <clprog/clprog.hpp>
#include <cstdlib>
#include <iostream>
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

    ~Globals() {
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

}  // namespace

int main(int argc, char** argv) try {
    const std::string scenario = argc == 2 ? argv[1] : "";
    const bool passed = (scenario == "exit" && exit_with_work_queued()) || (scenario == "fork" && fork_after_use()) ||
                        (scenario == "early_fork" && fork_before_use()) ||
                        (scenario == "no_driver" && without_driver());
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
