#include "opencl/type_probe.hpp"

#include <clprog/source.hpp>
#include <cstdint>

namespace clprog::opencl {
namespace {

struct Candidate {
    std::string name;
    const char* extension;  // that the type needs, or null
};

std::vector<Candidate> built_in_types() {
    std::vector<Candidate> types;
    for (const std::string scalar :
         {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}) {
        for (const char* lanes : {"", "2", "3", "4", "8", "16"}) {
            const char* extension = scalar == "double" ? "cl_khr_fp64" : nullptr;
            if (scalar == "half" && *lanes != '\0') extension = "cl_khr_fp16";
            types.push_back({scalar + lanes, extension});
        }
    }
    return types;
}

// An expression for the index of the candidate that a type is; past the end if it is none.
//
// The built-in is not OpenCL C, but it comes with Clang, on which the drivers' compilers are built. The portable tests
// (vec_step, casts) do not compile for a struct, and so would cost a build for each type.
std::string index_of(const std::string& type_name, const std::vector<Candidate>& candidates) {
    std::string text;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const std::string line = "__builtin_types_compatible_p(" + type_name + ", " + candidates[i].name + ") ? " +
                                 std::to_string(i) + " :\n";
        const char* extension = candidates[i].extension;
        text += extension != nullptr ? "#ifdef " + std::string(extension) + '\n' + line + "#endif\n" : line;
    }
    return text + std::to_string(candidates.size());
}

std::string probe_kernel(std::span<const std::string> type_names, const std::vector<Candidate>& candidates) {
    std::string text;
    for (const char* extension : {"cl_khr_fp16", "cl_khr_fp64"}) {
        text.append("#ifdef ").append(extension).append("\n#pragma OPENCL EXTENSION ");
        text.append(extension).append(" : enable\n#endif\n");
    }
    text += "__kernel void clprog_probe(__global ulong* clprog_answers) {\n";
    for (const std::string& name : type_names) {
        text.append("*clprog_answers++ = sizeof(").append(name).append(");\n");
        text.append("*clprog_answers++ =\n").append(index_of(name, candidates)).append(";\n");
    }
    return text + "}\n";
}

}  // namespace

std::vector<DataType> probe_types(backend::Queue& queue, const std::string& source, const std::string& options,
                                  std::span<const std::string> type_names) {
    struct Answer {
        std::uint64_t size;
        std::uint64_t candidate;
    };

    const std::vector<Candidate> candidates = built_in_types();
    const std::string probe = named_source("type probe", probe_kernel(type_names, candidates));
    const auto module = queue.build(source + probe, options + " -w");
    const auto kernel = module->create_kernel("clprog_probe");
    std::vector<Answer> answers(type_names.size());
    const auto buffer = queue.allocate(answers.size() * sizeof(Answer));
    kernel->set_buffer(0, buffer.get());
    queue.launch(*kernel, {.local = {1, 1, 1}});
    queue.read(*buffer, 0, answers.data(), answers.size() * sizeof(Answer), backend::Wait::Yes);

    std::vector<DataType> types;
    types.reserve(answers.size());
    for (const Answer& answer : answers) {
        types.push_back(answer.candidate < candidates.size() ? *DataType::named(candidates[answer.candidate].name)
                                                             : DataType{DataType::Kind::Struct, 1, answer.size});
    }
    return types;
}

}  // namespace clprog::opencl
