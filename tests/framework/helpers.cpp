#include "helpers.hpp"

using namespace clprog;

Context new_context() { return Context(choose_device()); }

Program build(const std::string& source) { return Program(source, {.device = new_context()}); }

bool on_opencl() { return choose_device().properties().backend == "opencl"; }

bool on_pocl() { return choose_device().properties().platform == "Portable Computing Language"; }

bool on_simulator() { return choose_device().properties().platform == "Oclgrind"; }

void check_mentions(const std::string& text, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) CHECK_THAT(text, ContainsSubstring(std::string(part)));
}

void check_refusal(const char* statement, int line, const char* message,
                   std::initializer_list<std::string_view> parts) {
    INFO(statement << " at line " << line);
    const bool is_refused = message != nullptr;
    CHECK(is_refused);
    if (is_refused) check_mentions(message, parts);
}

ScaleKernel declare_scale(const Program& program) {
    return program.declare("scale", ArgScalar<float>(), ArgArray<float>());
}

AddKernel declare_add(const Program& program) {
    return program.declare("add", ArgArray<int, Access::Read>(), ArgScalar<int>(0), ArgArray<int, Access::Write>());
}
